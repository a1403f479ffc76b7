# Runs a sync. Create the Secret mysql-cdc first, with the keys source-password and target-password. See docs/service.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: mysql-cdc
data:
  sync.yaml: |
    source: mysql://cdc@db
    target: postgresql://etl@dw/shop
    tables:
      - shop.*
    http: 0.0.0.0:8080
    options:
      waitForSource: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mysql-cdc
spec:
  # A second sync of the same name would take over from the first, so only one runs at a time.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: mysql-cdc}
  template:
    metadata:
      labels: {app: mysql-cdc}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sync
          # Your build of the Dockerfile beside this file.
          image: registry.example.com/mysql-cdc:1
          args: [sync, --config, /etc/mysql-cdc/sync.yaml]
          env:
            - {name: SOURCE_PASSWORD_FILE, value: /etc/mysql-cdc-secret/source-password}
            - {name: TARGET_PASSWORD_FILE, value: /etc/mysql-cdc-secret/target-password}
          ports:
            - {name: http, containerPort: 8080}
          # /health fails while the sync waits for a server or is stuck on a row. A restart would not help with either,
          # so the other two probes only ask whether the process answers.
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          startupProbe:
            httpGet: {path: /, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/mysql-cdc, readOnly: true}
            # Mounted without subPath, so that a changed Secret reaches the running pod.
            - {name: passwords, mountPath: /etc/mysql-cdc-secret, readOnly: true}
            - {name: temporary, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: mysql-cdc}
        - name: passwords
          secret: {secretName: mysql-cdc, defaultMode: 0440}
        - name: temporary
          emptyDir: {}
