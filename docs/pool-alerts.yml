# Prometheus alert rules for every pool. metrics.md says what to do about each.
groups:
  - name: pooled
    rules:
      - alert: PoolLeasesFailing
        expr: increase(pool_lease_exception_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "Leases from {{ $labels.pool }} fail with {{ $labels.exception }}"

      - alert: PoolTooSmall
        # Up to three items may lie in reserve for nested leases.
        expr: pool_queued_leases > 0 and pool_active_leases >= clamp_min(pool_max - 3, 1)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Callers queue for {{ $labels.pool }} with nearly every item leased"

      - alert: PoolPreparationSlow
        expr: histogram_quantile(0.9, rate(pool_item_preparation_time_seconds_bucket[10m])) > 2.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Preparing an item of {{ $labels.pool }} is slow"

      - alert: PoolCannotCreateItems
        expr: increase(pool_creation_exception_total[2m]) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.pool }} keeps failing to add items with {{ $labels.exception }}"

      - alert: PoolHookStuck
        expr: pool_overdue_hooks > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "A factory call of {{ $labels.pool }} ignores its timeout"

      - alert: PoolLeakSuspected
        expr: increase(pool_suspected_leaks_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "A lease of {{ $labels.pool }} was held past leakThreshold or maxLeaseTime; the log says by whom"
