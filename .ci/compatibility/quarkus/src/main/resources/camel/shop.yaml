- route:
    from:
      uri: kamelet:mysql-cdc-source
      parameters:
        name: shop
        host: 127.0.0.1
        port: "{{env:MYSQL_PORT}}"
        username: cdc
        tables: shop.*
      steps:
        - process:
            ref: receiver
