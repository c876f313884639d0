# Scrapes the Fleet's pods and the lobby, for the Prometheus Operator. Without that, use
# prometheus.yaml.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: afterblow
spec:
  selector:
    matchLabels: {app.kubernetes.io/part-of: afterblow}
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      relabelings:
        - {targetLabel: job, replacement: afterblow}
