apiVersion: camel.apache.org/v1
kind: Pipe
metadata:
  name: shop-to-postgres
  annotations:
    trait.camel.apache.org/environment.vars: >-
      ["MYSQL_PASSWORD=secret:shop-mysql/password", "TARGET_PASSWORD=secret:shop-postgres/password"]
    trait.camel.apache.org/camel.properties: >-
      ["camel.kamelet.mysql-cdc-source.password={{env:MYSQL_PASSWORD}}",
      "camel.kamelet.mysql-cdc-source.targetUrl=jdbc:postgresql://postgres:5432/postgres",
      "camel.kamelet.mysql-cdc-source.targetPassword={{env:TARGET_PASSWORD}}"]
    # The target holds the checkpoint, so the pod needs no volume. The old pod must give it up first.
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
      targetUsername: sync
  sink:
    ref:
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      name: mysql-cdc-target-sink
    properties:
      name: shop
