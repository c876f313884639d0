# Add these to Prometheus' configuration. Its service account must list and watch pods.
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: afterblow
    scrape_interval: 15s
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - {role: pod, label: app.kubernetes.io/part-of=afterblow}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep}
      - {source_labels: [__meta_kubernetes_pod_phase], regex: Running, action: keep}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
