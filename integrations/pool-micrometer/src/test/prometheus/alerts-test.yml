# For `promtool test rules`: each alert is silent at one time, and fires at a later one.
rule_files:
  - ../../../../../docs/pool-alerts.yml

tests:
  - interval: 1m
    input_series:
      - { series: 'pool_lease_exception_total{pool="mail",exception="LeaseTimeoutException"}', values: '0x10 1x10' }
    alert_rule_test:
      - { alertname: PoolLeasesFailing, eval_time: 10m }
      - alertname: PoolLeasesFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: { pool: mail, severity: critical, exception: LeaseTimeoutException }
            exp_annotations: { summary: "Leases from mail fail with LeaseTimeoutException" }

  - interval: 1m
    input_series:
      - { series: 'pool_queued_leases{pool="mail"}', values: '4x30' }
      - { series: 'pool_active_leases{pool="mail"}', values: '4x10 8 7 5x18' }
      - { series: 'pool_max{pool="mail"}', values: '8x30' }
    alert_rule_test:
      - { alertname: PoolTooSmall, eval_time: 14m }
      - alertname: PoolTooSmall
        eval_time: 17m
        exp_alerts:
          - exp_labels: { pool: mail, severity: warning }
            exp_annotations: { summary: "Callers queue for mail with nearly every item leased" }

  - interval: 1m
    input_series:
      - { series: 'pool_item_preparation_time_seconds_bucket{pool="mail",le="2.5"}', values: '0+1x20 20x30' }
      - { series: 'pool_item_preparation_time_seconds_bucket{pool="mail",le="5.0"}', values: '0+1x50' }
      - { series: 'pool_item_preparation_time_seconds_bucket{pool="mail",le="+Inf"}', values: '0+1x50' }
    alert_rule_test:
      - { alertname: PoolPreparationSlow, eval_time: 25m }
      - alertname: PoolPreparationSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: { pool: mail, severity: warning }
            exp_annotations: { summary: "Preparing an item of mail is slow" }

  - interval: 1m
    input_series:
      - { series: 'pool_creation_exception_total{pool="mail",exception="ConnectException"}', values: '0 1x10 2+30x10' }
    alert_rule_test:
      - { alertname: PoolCannotCreateItems, eval_time: 10m }
      - alertname: PoolCannotCreateItems
        eval_time: 19m
        exp_alerts:
          - exp_labels: { pool: mail, severity: critical, exception: ConnectException }
            exp_annotations: { summary: "mail keeps failing to add items with ConnectException" }

  - interval: 1m
    input_series:
      - { series: 'pool_overdue_hooks{pool="mail"}', values: '1 1 0x8 1x10' }
    alert_rule_test:
      - { alertname: PoolHookStuck, eval_time: 12m }
      - alertname: PoolHookStuck
        eval_time: 17m
        exp_alerts:
          - exp_labels: { pool: mail, severity: warning }
            exp_annotations: { summary: "A factory call of mail ignores its timeout" }

  - interval: 1m
    input_series:
      - { series: 'pool_suspected_leaks_total{pool="mail"}', values: '0x10 1x10' }
    alert_rule_test:
      - { alertname: PoolLeakSuspected, eval_time: 10m }
      - alertname: PoolLeakSuspected
        eval_time: 12m
        exp_alerts:
          - exp_labels: { pool: mail, severity: warning }
            exp_annotations: { summary: "A lease of mail was held past leakThreshold or maxLeaseTime; the log says by whom" }
