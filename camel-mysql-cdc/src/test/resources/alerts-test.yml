# Cases for "promtool test rules", which AlertRulesTest runs.
rule_files:
  - ../../../../docs/alerts.yml
tests:
  # A short spike is no alarm, and a standby does not hide the leader.
  - interval: 1m
    input_series:
      - series: 'camel_mysql_cdc_lag_seconds{job="app", instance="a", capture="shop"}'
        values: '900x5 0x4 600x15'
      - series: 'camel_mysql_cdc_lag_seconds{job="app", instance="b", capture="shop"}'
        values: '0x30'
      - series: 'camel_mysql_cdc_lag_seconds{job="app", instance="a", capture="crm"}'
        values: '299x30'
    alert_rule_test:
      - { alertname: MySqlCdcLagging, eval_time: 5m, exp_alerts: [] }
      - { alertname: MySqlCdcLagging, eval_time: 20m, exp_alerts: [] }
      - alertname: MySqlCdcLagging
        eval_time: 22m
        exp_alerts:
          - exp_labels: { job: app, capture: shop, severity: warning }
            exp_annotations:
              summary: "Capture shop is 10m 0s behind its source."

  # An unknown headroom, an unlimited one and that of a former leader are no alarm.
  - interval: 1m
    input_series:
      - series: 'camel_mysql_cdc_binlog_headroom_seconds{job="app", instance="a", capture="shop"}'
        values: '86400x9 7200x10'
      - series: 'camel_mysql_cdc_binlog_headroom_seconds{job="app", instance="b", capture="shop"}'
        values: 'NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN'
      - series: 'camel_mysql_cdc_binlog_headroom_seconds{job="app", instance="a", capture="unknown"}'
        values: 'NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN'
      - series: 'camel_mysql_cdc_binlog_headroom_seconds{job="app", instance="a", capture="unlimited"}'
        values: 'Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf'
      - series: 'camel_mysql_cdc_binlog_headroom_seconds{job="app", instance="a", capture="moved"}'
        values: '60x20'
      - series: 'camel_mysql_cdc_binlog_headroom_seconds{job="app", instance="b", capture="moved"}'
        values: '86400x20'
    alert_rule_test:
      - { alertname: MySqlCdcBinlogHeadroomLow, eval_time: 9m, exp_alerts: [] }
      - { alertname: MySqlCdcBinlogHeadroomLow, eval_time: 14m, exp_alerts: [] }
      - alertname: MySqlCdcBinlogHeadroomLow
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: app, capture: shop, severity: critical }
            exp_annotations:
              summary: "The binlog that capture shop needs may be purged in 2h 0m 0s. Raise the retention."

  # A failure that passes within minutes is no alarm.
  - interval: 1m
    input_series:
      - series: 'camel_mysql_cdc_failing_events{job="app", instance="a", capture="shop"}'
        values: '1x3 0x5 1x10'
      - series: 'camel_mysql_cdc_failing_events{job="app", instance="a", capture="crm"}'
        values: '0x20'
    alert_rule_test:
      - { alertname: MySqlCdcEventStuck, eval_time: 3m, exp_alerts: [] }
      - { alertname: MySqlCdcEventStuck, eval_time: 14m, exp_alerts: [] }
      - alertname: MySqlCdcEventStuck
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: app, capture: shop, severity: critical }
            exp_annotations:
              summary: "The route of capture shop keeps failing an event. See failingEvents in its status."

  # A repair that ends by itself is no alarm.
  - interval: 1m
    input_series:
      - series: 'camel_mysql_cdc_tables_needing_repair{job="app", instance="a", capture="shop"}'
        values: '2x70'
      - series: 'camel_mysql_cdc_tables_needing_repair{job="app", instance="a", capture="crm"}'
        values: '1x40 0x30'
    alert_rule_test:
      - { alertname: MySqlCdcTableNeedsRepair, eval_time: 59m, exp_alerts: [] }
      - alertname: MySqlCdcTableNeedsRepair
        eval_time: 61m
        exp_alerts:
          - exp_labels: { job: app, capture: shop, severity: warning }
            exp_annotations:
              summary: "The target of capture shop may differ from the source. See needsRepair in its status."

  # A standby is ready, and does not hide the leader.
  - interval: 1m
    input_series:
      - series: 'camel_mysql_cdc_ready{job="app", instance="a", capture="shop"}'
        values: '0x15'
      - series: 'camel_mysql_cdc_ready{job="app", instance="b", capture="shop"}'
        values: '1x15'
      - series: 'camel_mysql_cdc_ready{job="app", instance="a", capture="crm"}'
        values: '0x5 1x10'
    alert_rule_test:
      - { alertname: MySqlCdcNotReady, eval_time: 9m, exp_alerts: [] }
      - alertname: MySqlCdcNotReady
        eval_time: 11m
        exp_alerts:
          - exp_labels: { job: app, capture: shop, severity: critical }
            exp_annotations:
              summary: "Capture shop is disconnected, stuck or has failed. See lastError in its status."
