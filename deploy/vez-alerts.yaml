# Prometheus alert rules for Vez. They expect a scrape job named "vez"; see docs/run/monitoring.md.
# Every node reports the same figures for a sale, so each rule keeps one copy with `max`.
groups:
  - name: vez
    rules:
      - alert: VezNodeDown
        expr: up{job="vez"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the admin key"

      - alert: VezNodeNotReady
        expr: vez_ready == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot serve; its /readyz says why"

      - alert: VezSaleDown
        expr: max by (sale) (vez_sale_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No node serves {{ $labels.sale }}; it is halted, or the store is down"

      - alert: VezOversold
        expr: max by (sale) (vez_oversold_units) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.sale }} has {{ $value }} more units held or sold than in stock; raise items.stock, or cancel that many"

      - alert: VezUnreconciled
        expr: max by (sale) (vez_unreconciled) == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.sale }} was restored or recovered, and sells nothing until it is reconciled and resumed"

      - alert: VezProviderFailing
        expr: max by (sale) (vez_holds_without_charge) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Buyers in {{ $labels.sale }} cannot pay; run `vez payments test`"

      - alert: VezMoneyWaits
        expr: max by (sale) (vez_payments_to_check + vez_refunds_to_make) > 0
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.sale }} has payments to check or refunds to make"

      - alert: VezShopUnhealthy
        expr: max by (sale) (vez_health_percent) < 100
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "The shop is slow or failing, so {{ $labels.sale }} gives turns at {{ $value }}% of line.admit_rate"

      # The other alerts that Vez raises itself, which docs/run/monitoring.md lists.
      - alert: VezAlert
        expr: max by (sale, code, setting) (vez_alert{code!="oversold"}) == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.sale }} has raised {{ $labels.code }}; look at {{ $labels.setting }}"
