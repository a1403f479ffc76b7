apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mysql-cdc-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: camel-mysql-cdc
    camel.apache.org/kamelet.group: MySQL
spec:
  definition:
    title: MySQL CDC Source
    description: Copies MySQL tables in parallel chunks, and follows their changes in the binlog.
    type: object
    required: [name, host, username, tables]
    # An option without a default here keeps the component's, which camel.component.mysql-cdc.* can set.
    properties:
      name:
        title: Name
        description: Identifies the capture and its checkpoint.
        type: string
      host:
        title: Host
        description: The source's host.
        type: string
      port:
        title: Port
        description: The source's port.
        type: integer
      username:
        title: Username
        description: The account, which needs SELECT, REPLICATION SLAVE and REPLICATION CLIENT.
        type: string
      password:
        title: Password
        description: The account's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      passwordSupplier:
        title: Password Supplier
        description: "A Supplier, as #bean:name, that gives the password at each connect. It replaces password."
        type: string
      jdbcProperties:
        title: JDBC Properties
        description: Further Connector/J settings, such as connectTimeout=20000;tcpKeepAlive=true.
        type: string
      sslMode:
        title: SSL Mode
        description: How the JDBC and binlog connections use TLS.
        type: string
        enum: [DISABLED, PREFERRED, REQUIRED, VERIFY_CA, VERIFY_IDENTITY]
      sslCaFile:
        title: SSL CA File
        description: A PEM file of the certificate authorities that the VERIFY modes trust.
        type: string
      sslContextParameters:
        title: SSL Context Parameters
        description: "SSLContextParameters, as #bean:name, in place of sslCaFile."
        type: string
      serverId:
        title: Server Id
        description: The replica id of the binlog connection, unique among the source's replicas. Random if unset.
        type: integer
      tables:
        title: Tables
        description: The tables to capture, as a list of database.table with optional wildcards.
        type: string
      excludeTables:
        title: Exclude Tables
        description: Tables to leave out, in the same form as tables.
        type: string
      includeColumns:
        title: Include Columns
        description: >-
          A list of database.table.column. For the tables that it names, only these columns and the key are delivered.
        type: string
      excludeColumns:
        title: Exclude Columns
        description: A list of database.table.column whose values never leave the component. Key columns are refused.
        type: string
      maskColumns:
        title: Mask Columns
        description: >-
          A list of database.table.column whose values are replaced by their HMAC-SHA256 in hex. Key columns are
          refused.
        type: string
      maskSecret:
        title: Mask Secret
        description: The secret key of maskColumns.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      rowFilters:
        title: Row Filters
        description: The rows to deliver, such as shop.orders WHERE tenant_id = 7. Semicolons separate entries.
        type: string
      waitForSource:
        title: Wait For Source
        description: >-
          Let the route start while the source is down or a named table is missing. The capture is not ready until they
          are there.
        type: boolean
      snapshotMode:
        title: Snapshot Mode
        description: >-
          When to copy tables: once (initial), once and then stop the route (initialOnly), only on request (noData), or
          also after the binlog is purged (whenNeeded).
        type: string
        enum: [initial, initialOnly, noData, whenNeeded]
      startPosition:
        title: Start Position
        description: >-
          With noData and no checkpoint, where to start: file:offset, a GTID set, or an instant such as
          2026-03-01T14:00:00Z. The binlog's end if unset.
        type: string
      snapshotLocking:
        title: Snapshot Locking
        description: >-
          What the copy may lock briefly: nothing (none), a busy table without a key (auto), or all tables, to copy them
          as of one moment (tables).
        type: string
        enum: [auto, none, tables]
      lockTimeout:
        title: Lock Timeout
        description: The longest wait for a table lock, during which writers may wait too.
        type: string
      snapshotWorkers:
        title: Snapshot Workers
        description: The number of threads and connections that copy, 1 to 256.
        type: integer
      chunksPerTable:
        title: Chunks Per Table
        description: >-
          The number of chunks for each table, 1 to 256. If unset, it depends on the table's size, and idle workers
          split long chunks.
        type: integer
      pageSize:
        title: Page Size
        description: The maximum rows per query. Pages are smaller for wide rows, slow routes and a nearby source.
        type: integer
      maxRowsPerSecond:
        title: Max Rows Per Second
        description: Limits how fast the copy reads; 0 is no limit.
        type: integer
      maxSourceThreadsRunning:
        title: Max Source Threads Running
        description: The copy pauses while more threads than this run on the source; 0 is no limit.
        type: integer
      streamWorkers:
        title: Stream Workers
        description: >-
          The number of threads that run the route for changes, 1 to 256. One keeps commit order; more keep only each
          key's order.
        type: integer
      batchSize:
        title: Batch Size
        description: The maximum events per exchange. Above 1, the body is a list.
        type: integer
      batchBy:
        title: Batch By
        description: >-
          What a batch holds: changes of one table, or whole source transactions across tables. With transaction, every
          body is a list.
        type: string
        enum: [table, transaction]
      batchTimeout:
        title: Batch Timeout
        description: How long a change may wait for its batch to fill.
        type: string
      outputFormat:
        title: Output Format
        description: >-
          The body: the row as a map, the event as JSON, or Debezium's envelope as JSON, without or with its schema.
          If unset, it is json, or map with a target.
        type: string
        enum: [map, json, debezium, debeziumWithSchema]
      invalidDates:
        title: Invalid Dates
        description: Whether zero and impossible dates come as the server's text or as null.
        type: string
        enum: [text, "null"]
      includeDdl:
        title: Include DDL
        description: Also deliver schema changes, with the statement as the body.
        type: boolean
      includeMarkers:
        title: Include Markers
        description: Also deliver TABLE_COPIED and SNAPSHOT_COMPLETED, after the route has finished the rows.
        type: boolean
      includeCascades:
        title: Include Cascades
        description: >-
          Deliver CASCADE events for the rows that foreign keys change, where the binlog lacks them. Off by default in
          Debezium's formats.
        type: boolean
      onRouteFailure:
        title: On Route Failure
        description: >-
          What to do when an exchange fails: retry with pauses of up to 30 s, stop the route, or skip the event.
        type: string
        enum: [retry, stop, skip]
      onUnloggedChange:
        title: On Unlogged Change
        description: >-
          What to do when rows change without full row events: stop the capture, copy the table again, or log a warning.
        type: string
        enum: [fail, resnapshot, warn]
      targetUrl:
        title: Target URL
        description: >-
          The JDBC URL of a MySQL, MariaDB or PostgreSQL database to keep equal. The sink must be mysql-cdc-target-sink.
        type: string
      targetUsername:
        title: Target Username
        description: The account for targetUrl.
        type: string
      targetPassword:
        title: Target Password
        description: The password for targetUrl.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      targetPasswordSupplier:
        title: Target Password Supplier
        description: "A Supplier, as #bean:name, that gives the password for targetUrl at each connect. It replaces targetPassword."
        type: string
      targetDataSource:
        title: Target Data Source
        description: "A connection pool, as #bean:name, in place of targetUrl."
        type: string
      targetNames:
        title: Target Names
        description: Other names for tables on the target, as a list such as crm.people AS dw.customers.
        type: string
      targetCase:
        title: Target Case
        description: Whether names on the target keep their letter case, or are made lower case.
        type: string
        enum: [keep, lower]
      targetTypes:
        title: Target Types
        description: Other types for columns on PostgreSQL, as a list such as TINYINT(1) AS boolean.
        type: string
      datetimeZone:
        title: Datetime Zone
        description: The time zone in which a DATETIME is read for a timestamptz column.
        type: string
      onExistingRows:
        title: On Existing Rows
        description: What to do with a target table that has rows at the first start.
        type: string
        enum: [fail, replace, repair]
      onUnfitValue:
        title: On Unfit Value
        description: What to do with a value that the target cannot hold.
        type: string
        enum: [fail, adjust]
      reverse:
        title: Reverse
        description: Go back after a cut-over to MySQL or MariaDB. The target's changes then flow to the source.
        type: boolean
      checkpointDirectory:
        title: Checkpoint Directory
        description: >-
          The directory for checkpoint files. If no store is set, it is mysql-cdc-checkpoints. In a pod it must be on a
          persistent volume.
        type: string
      checkpointDataSource:
        title: Checkpoint Data Source
        description: >-
          A DataSource, as #bean:name. Keeps the checkpoint in a table of that database instead.
        type: string
      checkpointTable:
        title: Checkpoint Table
        description: The checkpoint's table in checkpointDataSource. It is created if missing, and never captured.
        type: string
      checkpointRepository:
        title: Checkpoint Repository
        description: >-
          A StateRepository, as #bean:name. Keeps the checkpoint there instead. A second instance then goes unnoticed.
        type: string
      checkpointInterval:
        title: Checkpoint Interval
        description: How often progress is stored.
        type: string
      scheme:
        title: Scheme
        description: The component's name. Leave it as it is.
        type: string
        default: mysql-cdc
  dataTypes:
    out:
      default: json
      types:
        json:
          format: application-json
          description: The body as outputFormat makes it.
          mediaType: application/json
        cloudevents:
          format: "mysql-cdc:application-cloudevents"
          description: The same body, with the headers of a CloudEvent.
          headers:
            CamelCloudEventID:
              title: CloudEvent ID
              description: The event id.
              type: string
            CamelCloudEventType:
              title: CloudEvent Type
              description: io.github.camelcdc.mysql. and the operation in lower case, or batch.
              type: string
            CamelCloudEventSource:
              title: CloudEvent Source
              description: "mysql-cdc: and the capture's name."
              type: string
            CamelCloudEventSubject:
              title: CloudEvent Subject
              description: The table, as database.table.
              type: string
            CamelCloudEventTime:
              title: CloudEvent Time
              description: The commit time, or when the row was read.
              type: string
  dependencies:
    - camel:kamelet
    - mvn:io.github.camelcdc:camel-mysql-cdc:0.1.0-SNAPSHOT
  template:
    beans:
      # Secrets stay out of the URI, where some of their characters would have a meaning.
      - name: secrets
        type: "#class:io.github.camelcdc.mysql.MySqlCdcConfiguration"
        properties:
          password: "{{password:kamelet-default}}"
          targetPassword: "{{targetPassword:kamelet-default}}"
          maskSecret: "{{maskSecret:kamelet-default}}"
    from:
      # Camel K 2.10 refuses a scheme outside its own catalogue, unless it is a placeholder.
      uri: "{{scheme}}:{{name}}"
      # The component reads kamelet-default as unset.
      parameters:
        host: "{{host}}"
        port: "{{?port}}"
        username: "{{username}}"
        password: "#bean:{{secrets}}"
        passwordSupplier: "{{?passwordSupplier}}"
        jdbcProperties: "RAW({{jdbcProperties:kamelet-default}})"
        sslMode: "{{?sslMode}}"
        sslCaFile: "{{?sslCaFile}}"
        sslContextParameters: "{{?sslContextParameters}}"
        serverId: "{{?serverId}}"
        tables: "{{tables}}"
        excludeTables: "{{?excludeTables}}"
        includeColumns: "{{?includeColumns}}"
        excludeColumns: "{{?excludeColumns}}"
        maskColumns: "{{?maskColumns}}"
        rowFilters: "RAW({{rowFilters:kamelet-default}})"
        waitForSource: "{{?waitForSource}}"
        snapshotMode: "{{?snapshotMode}}"
        startPosition: "{{?startPosition}}"
        snapshotLocking: "{{?snapshotLocking}}"
        lockTimeout: "{{?lockTimeout}}"
        snapshotWorkers: "{{?snapshotWorkers}}"
        chunksPerTable: "{{?chunksPerTable}}"
        pageSize: "{{?pageSize}}"
        maxRowsPerSecond: "{{?maxRowsPerSecond}}"
        maxSourceThreadsRunning: "{{?maxSourceThreadsRunning}}"
        streamWorkers: "{{?streamWorkers}}"
        batchSize: "{{?batchSize}}"
        batchBy: "{{?batchBy}}"
        batchTimeout: "{{?batchTimeout}}"
        outputFormat: "{{outputFormat:kamelet-default}}"
        invalidDates: "{{?invalidDates}}"
        includeDdl: "{{?includeDdl}}"
        includeMarkers: "{{?includeMarkers}}"
        includeCascades: "{{?includeCascades}}"
        onRouteFailure: "{{?onRouteFailure}}"
        onUnloggedChange: "{{?onUnloggedChange}}"
        targetUrl: "RAW({{targetUrl:kamelet-default}})"
        targetUsername: "RAW({{targetUsername:kamelet-default}})"
        targetPasswordSupplier: "{{?targetPasswordSupplier}}"
        targetDataSource: "{{?targetDataSource}}"
        targetNames: "RAW({{targetNames:kamelet-default}})"
        targetCase: "{{?targetCase}}"
        targetTypes: "RAW({{targetTypes:kamelet-default}})"
        datetimeZone: "RAW({{datetimeZone:kamelet-default}})"
        onExistingRows: "{{?onExistingRows}}"
        onUnfitValue: "{{?onUnfitValue}}"
        reverse: "{{?reverse}}"
        checkpointDirectory: "{{?checkpointDirectory}}"
        checkpointDataSource: "{{?checkpointDataSource}}"
        checkpointTable: "{{?checkpointTable}}"
        checkpointRepository: "{{?checkpointRepository}}"
        checkpointInterval: "{{?checkpointInterval}}"
      steps:
        - setProperty:
            name: CamelMySqlCdcCapture
            constant: "{{name}}"
        - to: kamelet:sink
