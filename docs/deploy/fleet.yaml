apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: afterblow
spec:
  # Packed would apply the priorities only within a node. The pod's affinity,
  # below, packs the nodes all the same.
  scheduling: Distributed
  # A rolling update stalls for good once more pods are Allocated than the
  # autoscaler wants. Recreate replaces the Ready pods at once, and cuts no match.
  strategy:
    type: Recreate
  # The emptiest pod goes first, or a steady load makes and deletes pods for ever.
  priorities:
    - {type: Counter, key: matches, order: Descending}
  # Marks the Allocated GameServers that an update or a scale-down has left
  # over. The allocation passes them by, so they finish their matches and go.
  allocationOverflow:
    labels:
      afterblow-retired: "true"
  template:
    spec:
      ports:
        - name: game
          protocol: UDP
          containerPort: 7777
        # Not encrypted, so it gets no port on the node. The lobby passes it on.
        - name: websocket
          portPolicy: None
          protocol: TCP
          containerPort: 7778
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # The server drains on SIGTERM, so its node may be upgraded or compacted.
      eviction:
        safe: Always
      # Keep both capacities for matches equal to AFTERBLOW_MATCHES.
      lists:
        matches:
          capacity: 8
      counters:
        matches:
          capacity: 8
        players:
          capacity: 128
      template:
        metadata:
          labels: {app.kubernetes.io/part-of: afterblow}
        spec:
          # Longer than the drain, and within the ten minutes that the cluster
          # autoscaler waits.
          terminationGracePeriodSeconds: 600
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchLabels: {agones.dev/role: gameserver}
          # Or the lobby's Services would add variables that begin AFTERBLOW_.
          enableServiceLinks: false
          containers:
            - name: server
              image: registry.example.com/afterblow-demo:1
              env:
                - {name: AFTERBLOW_MATCHES, value: "8"}
                - {name: AFTERBLOW_MAX_PLAYERS, value: "16"}
                - {name: AFTERBLOW_DRAIN_TIMEOUT, value: 9m30s}
                - {name: AFTERBLOW_TICKET_KEY_FILE, value: /etc/afterblow/ticket.key}
                - {name: AFTERBLOW_WEBSOCKET, value: ":7778"}
                - {name: AFTERBLOW_ORIGIN, value: "https://play.example.com"}
                - {name: AFTERBLOW_METRICS, value: ":9090"}
              ports:
                - {name: metrics, containerPort: 9090}
              # No CPU limit: a throttled process misses ticks.
              resources:
                requests: {cpu: "1", memory: 512Mi}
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
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: afterblow
spec:
  fleetName: afterblow
  # Counts places for matches, not GameServers: 16 stay free, of at most 800.
  policy:
    type: Counter
    counter:
      key: matches
      bufferSize: 16
      minCapacity: 16
      maxCapacity: 800
  # After an update, new matches wait for this and for one pod to start.
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 3
