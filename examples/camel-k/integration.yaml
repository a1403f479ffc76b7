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
          # Keeps the row out of the log. Remove this step when you put in your own sink.
          - setBody:
              simple: "${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} ${header.CamelMySqlCdcEventId}"
          - to: log:shop
