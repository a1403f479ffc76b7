apiVersion: camel.apache.org/v1
kind: Pipe
metadata:
  name: shop
  annotations:
    trait.camel.apache.org/environment.vars: '["MYSQL_PASSWORD=secret:shop-mysql/password"]'
    trait.camel.apache.org/mount.volumes: '["shop-checkpoints:/checkpoints"]'
    trait.camel.apache.org/camel.properties: >-
      ["camel.kamelet.mysql-cdc-source.password={{env:MYSQL_PASSWORD}}",
      "camel.kamelet.mysql-cdc-source.checkpointDirectory=/checkpoints"]
    # The old pod must give up the checkpoint before the new one starts.
    trait.camel.apache.org/deployment.strategy: Recreate
spec:
  replicas: 1
  source:
    ref:
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      name: mysql-cdc-source
    properties:
      name: shop
      host: mysql
      port: 3306
      username: cdc
      tables: shop.*
  steps:
    # Keeps the row out of the log. Remove this step when you put in your own sink.
    - uri: "language:simple:${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} ${header.CamelMySqlCdcEventId}"
  sink:
    uri: log:shop
