apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-cdc
spec:
  # Any number will do. Pods beyond the number of parts stand by.
  replicas: 3
  selector:
    matchLabels:
      app: shop-cdc
  template:
    metadata:
      labels:
        app: shop-cdc
    spec:
      serviceAccountName: shop-cdc
      containers:
        - name: capture
          # An image of your own that runs io.github.camelcdc.examples.kubernetes.Main with the arguments below.
          image: registry.example.com/shop-cdc:1
          args: [kubernetes.url=local]
          envFrom:
            - configMapRef: {name: shop-cdc}
            - secretRef: {name: shop-cdc}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: POD_APP
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: probes, containerPort: 8080}
          startupProbe:
            httpGet: {path: /alive, port: probes}
            periodSeconds: 2
            failureThreshold: 60
          # A pod keeps its leases for as long as it is ready, so this probe decides how soon a frozen one is replaced.
          readinessProbe:
            httpGet: {path: /alive, port: probes}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /alive, port: probes}
            periodSeconds: 20
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            allowPrivilegeEscalation: false
