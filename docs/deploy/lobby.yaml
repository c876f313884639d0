apiVersion: v1
kind: ServiceAccount
metadata:
  name: afterblow-lobby
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: afterblow-lobby
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
  # To notice a pod that has died, and after a restart to find the running matches.
  - apiGroups: [agones.dev]
    resources: [gameservers]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: afterblow-lobby
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: afterblow-lobby}
subjects:
  - {kind: ServiceAccount, name: afterblow-lobby}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: afterblow-lobby
spec:
  # The queue is in memory, so there is one lobby at a time. Players and results
  # wait for the next, which inherits the running matches.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {app.kubernetes.io/name: afterblow-lobby}
  template:
    metadata:
      labels: {app.kubernetes.io/name: afterblow-lobby, app.kubernetes.io/part-of: afterblow}
    spec:
      serviceAccountName: afterblow-lobby
      # Or the Services below would add variables that begin AFTERBLOW_.
      enableServiceLinks: false
      containers:
        - name: lobby
          image: registry.example.com/afterblow-demo:1
          args: [lobby]
          env:
            - {name: AFTERBLOW_HTTP, value: ":7780"}
            - {name: AFTERBLOW_ORIGIN, value: "https://play.example.com"}
            - {name: AFTERBLOW_FLEET, value: afterblow}
            - {name: AFTERBLOW_REPORTS, value: ":7781"}
            - {name: AFTERBLOW_REPORT_URL, value: "http://afterblow-reports:7781"}
            - {name: AFTERBLOW_TICKET_KEY_FILE, value: /etc/afterblow/ticket.key}
            - {name: AFTERBLOW_METRICS, value: ":9090"}
            - name: AFTERBLOW_PASSWORD
              valueFrom: {secretKeyRef: {name: afterblow-lobby, key: password}}
          ports:
            - {name: http, containerPort: 7780}
            - {name: reports, containerPort: 7781}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: ticket-key, mountPath: /etc/afterblow, readOnly: true}
      volumes:
        - name: ticket-key
          secret: {secretName: afterblow-ticket-key}
---
# For players. Put an Ingress with TLS, that passes WebSockets, before this one.
apiVersion: v1
kind: Service
metadata:
  name: afterblow-lobby
spec:
  selector: {app.kubernetes.io/name: afterblow-lobby}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# For the Fleet's results. Keep it inside the cluster.
apiVersion: v1
kind: Service
metadata:
  name: afterblow-reports
spec:
  selector: {app.kubernetes.io/name: afterblow-lobby}
  ports:
    - {name: reports, port: 7781, targetPort: reports}
