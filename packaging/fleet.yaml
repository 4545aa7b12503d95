# Worlds on demand, under Agones. Give the image your registry and tag, and then:
#
#   kubectl apply --filename packaging/fleet.yaml

apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: topple
spec:
  # The autoscaler sets the number of replicas.
  template:
    spec:
      ports:
        - name: game
          containerPort: 7447
          protocol: UDP
      counters:
        players: {}  # the server sets its count and its capacity
      health:
        initialDelaySeconds: 30  # for a large scene to load
      template:
        spec:
          containers:
            - name: topple
              image: topple-server
              # By default the physics has a thread for each of the node's CPUs, up to 8.
              args: [--scene=castle, --threads=2]
              envFrom:
                # It may hold TOPPLE_PASSWORD and TOPPLE_ADMIN_PASSWORD.
                - secretRef: {name: topple, optional: true}
              resources:
                # A limit on the CPU would make ticks late.
                requests: {cpu: "2", memory: 512Mi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: topple
spec:
  fleetName: topple
  policy:
    type: Buffer
    buffer:
      bufferSize: 2  # worlds that are ready and empty
      maxReplicas: 20
