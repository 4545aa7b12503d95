# Soaks seeds 0 to 499 over all the built-in scenes, with and without the lab. Pod N takes the
# hundred seeds from N00. Give the images your registry and tag, and then:
#
#   kubectl apply --filename packaging/soak-job.yaml
#   kubectl logs --selector job-name=topple-soak --all-containers --prefix --tail -1

apiVersion: batch/v1
kind: Job
metadata:
  name: topple-soak
spec:
  completionMode: Indexed
  completions: 5
  parallelism: 5
  backoffLimitPerIndex: 0  # a seed would only fail again; the other pods go on
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
      containers:
        - name: game
          image: topple-server
          command: [topple-soak, --all-scenes, --seeds=100, --jobs=2]
          args: ["--seed=$(JOB_COMPLETION_INDEX)00"]
          resources:
            requests: {cpu: "2", memory: 1Gi}
        - name: lab
          image: topple-server
          command: [topple-soak, --all-scenes, --seeds=100, --jobs=2, --lab]
          args: ["--seed=$(JOB_COMPLETION_INDEX)00"]
          resources:
            requests: {cpu: "2", memory: 2Gi}
