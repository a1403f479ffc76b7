apiVersion: camel.apache.org/v1
kind: Integration
metadata:
  name: shop
spec:
  replicas: 1
  traits:
    environment:
      vars: ["MYSQL_PASSWORD=secret:shop-mysql/password"]
    mount:
      volumes: ["shop-checkpoints:/checkpoints"]
    deployment:
      # The old pod must give up the checkpoint before the new one starts.
      strategy: Recreate
  flows:
    - from:
        uri: kamelet:mysql-cdc-source
        parameters:
          name: shop
          host: mysql
          port: 3306
          username: cdc
          password: "RAW({{env:MYSQL_PASSWORD}})"
          tables: shop.*
          checkpointDirectory: /checkpoints
        steps:
          - to: log:shop
