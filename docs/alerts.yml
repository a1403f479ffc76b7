# Prometheus alert rules for the meters of camel-mysql-cdc. List this file under rule_files.
# A capture may have a standby in the same job, so each rule looks at all of the job's instances together.
groups:
  - name: mysql-cdc
    rules:
      - alert: MySqlCdcLagging
        expr: max by (job, capture) (camel_mysql_cdc_lag_seconds) > 300
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Capture {{ $labels.capture }} is {{ $value | humanizeDuration }} behind its source."

      # Set the threshold to about half of the server's binlog retention.
      - alert: MySqlCdcBinlogHeadroomLow
        expr: max by (job, capture) (camel_mysql_cdc_binlog_headroom_seconds) < 12 * 3600
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The binlog that capture {{ $labels.capture }} needs may be purged in {{ $value | humanizeDuration }}. Raise the retention."

      - alert: MySqlCdcEventStuck
        expr: max by (job, capture) (camel_mysql_cdc_failing_events) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The route of capture {{ $labels.capture }} keeps failing an event. See failingEvents in its status."

      # Most repairs end by themselves, so this waits for longer than a table's copy should take.
      - alert: MySqlCdcTableNeedsRepair
        expr: max by (job, capture) (camel_mysql_cdc_tables_needing_repair) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "The target of capture {{ $labels.capture }} may differ from the source. See needsRepair in its status."

      - alert: MySqlCdcNotReady
        expr: min by (job, capture) (camel_mysql_cdc_ready) == 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "Capture {{ $labels.capture }} is disconnected, stuck or has failed. See lastError in its status."
