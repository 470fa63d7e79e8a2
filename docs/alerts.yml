# Example Prometheus alert rules. Every instance reports the same backlogs and schedules, hence max.
groups:
  - name: docket
    rules:
      - alert: DocketDown
        expr: up{job="docket"} == 0
        for: 2m
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped, or cannot reach Postgres'

      - alert: DocketNeedsAPerson
        expr: max by (kind) (docket_concerns) > 0
        for: 15m
        annotations:
          summary: '{{ $labels.kind }}: open the console'

      - alert: DocketBacklogIsOld
        # Letters wait for the next export, so keep this above EXPORT_SCHEDULE's interval.
        expr: max by (name) (docket_backlog_oldest_age_seconds) > 2 * 3600
        for: 5m
        annotations:
          summary: '{{ $labels.name }} have waited over two hours'

      - alert: DocketHasNoWorker
        expr: time() - max(docket_schedule_last_success_timestamp_seconds) > 300
        annotations:
          summary: No scheduled job has succeeded for five minutes

      - alert: DocketIsSlow
        expr: >-
          histogram_quantile(0.95,
            sum by (le) (rate(docket_http_request_duration_seconds_bucket{route="/graphql"}[5m]))) > 1
        for: 10m
        annotations:
          summary: One GraphQL request in twenty takes over a second

      - alert: DocketIsRefusingRequests
        expr: sum(rate(docket_http_request_duration_seconds_count{status=~"5.."}[5m])) > 0.1
        for: 5m
        annotations:
          summary: Requests are failing or being shed
