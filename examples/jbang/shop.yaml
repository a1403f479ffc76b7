# camel run shop.yaml --dep=io.github.camelcdc:camel-mysql-cdc:0.1.0-SNAPSHOT
- route:
    from:
      uri: mysql-cdc:shop
      parameters:
        host: "{{env:MYSQL_HOST:127.0.0.1}}"
        port: "{{env:MYSQL_PORT:3306}}"
        username: cdc
        password: "RAW({{env:MYSQL_PASSWORD}})"
        tables: shop.*
      steps:
        - log: "${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} ${header.CamelMySqlCdcEventId}"
