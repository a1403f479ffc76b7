# Keeps the checkpoint when the pod is replaced. Without it, each new pod would copy the tables again.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop-checkpoints
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
