# Servers of the bundled game under Agones; docs/monitoring.md explains.
# Set `image` to where you pushed the image, then: kubectl apply -f deploy/fleet.yaml
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: bulkhead
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 27910
      # A server that has had no game for about half a minute is replaced.
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 6
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "27980"
        spec:
          securityContext:
            runAsNonRoot: true
            fsGroup: 10000
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: server
              image: registry.example.com/bulkhead-server:0.1.0
              # The HTTP port is open to the cluster. Only the ports above are opened on the node.
              args: ["+set", "sv_http_ip", "0.0.0.0", "+set", "sv_http_port", "27980", "+set", "sv_sleep_with_bots", "1"]
              ports:
                - name: metrics
                  containerPort: 27980
              resources:
                requests:
                  cpu: 100m
                  memory: 128Mi
                # Above sv_game_memory, so that a mod that leaks meets the sandbox's limit first.
                limits:
                  memory: 1Gi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: home
                  mountPath: /var/lib/bulkhead
          volumes:
            - name: home
              emptyDir: {}
---
# Keeps two empty servers ready, however many have players.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: bulkhead
spec:
  fleetName: bulkhead
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 10
