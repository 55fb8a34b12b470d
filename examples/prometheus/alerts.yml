# For a scrape job named herald. The thresholds are a starting point.
groups:
  - name: herald
    rules:
      - alert: HeraldDown
        expr: up{job="herald"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: HeraldNotServing
        expr: max by (job) (herald_serving) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No broker of {{ $labels.job }} is serving"
      - alert: HeraldFull
        expr: herald_full == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A limit holds back the producers of {{ $labels.instance }}"
      - alert: HeraldNearlyFull
        expr: herald_usage_bytes{kind!="memory"} / herald_usage_limit_bytes > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used over 80% of its {{ $labels.kind }} limit"
      - alert: HeraldQueueStuck
        expr: herald_queue_oldest_message_age_seconds > 300 unless herald_dead_letters
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A message has waited long on {{ $labels.queue }}. Run herald why on that queue"
      - alert: HeraldQueueUnread
        expr: (herald_queue_messages > 0 and herald_queue_consumers == 0) unless herald_dead_letters
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} has messages and no consumer"
      - alert: HeraldDeadLetters
        expr: herald_dead_letters > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} holds dead letters"
      - alert: HeraldBridgeDown
        expr: herald_bridge_connected == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The bridge {{ $labels.bridge }} of {{ $labels.instance }} is down"
      - alert: HeraldClusterUnavailable
        expr: herald_cluster_available == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} knows of a group without a leader"
      - alert: HeraldNodeDown
        expr: min by (job, node) (herald_cluster_node_up) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The cluster does not hear from {{ $labels.node }}"
      - alert: HeraldNodeBehind
        expr: max by (job, node) (herald_cluster_lag_entries) > 10000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} is far behind its leader"
      - alert: HeraldCollectingGarbage
        expr: sum by (instance) (rate(jvm_gc_seconds_total{job="herald"}[5m])) > 0.2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is short of heap"
