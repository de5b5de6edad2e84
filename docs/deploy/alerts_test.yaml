# Each case is an outage that the project's fault tests cause, as the metrics show it. No other alert may fire.
rule_files: [alerts.yaml]
evaluation_interval: 15s
tests:
  - name: a database restart of a few seconds, in a healthy service
    interval: 15s
    input_series:
      - {series: 'up{job="muster"}', values: 1x40}
      - {series: muster_store_errors_total, values: 0x8 3x32}
      - {series: muster_store_failing, values: 0x8 1 0x31}
      - {series: 'muster_http_refusals_total{code="unavailable"}', values: 0x8 400x32}
      - {series: 'muster_matches_total{queue="q",region="EU"}', values: 0+5x40}
      - {series: 'muster_matches_aborted_total{queue="q",region="EU",reason="declined"}', values: 0+1x40}
      - {series: 'muster_oldest_wait_seconds{queue="q",region="EU"}', values: 400x40}
      - {series: 'muster_waiting_players{queue="q",region="EU"}', values: 900x40}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[10m])', eval_time: 10m, exp_samples: []}

  - name: a full disk
    interval: 15s
    input_series:
      - {series: muster_store_errors_total, values: 0x4 1x20}
      - {series: muster_store_failing, values: 0x4 1x20}
      - {series: 'muster_http_refusals_total{code="overloaded"}', values: 0x4 0+100x20}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{alertname="MusterStoreFailing"}', value: 1}, {labels: '{alertname="MusterRefusingRequests"}', value: 1}]

  - name: one disk that is nearly full, one that fills within a day, and one that has a month
    interval: 1m
    input_series:
      - {series: 'muster_store_free_bytes{instance="a"}', values: 500000000x60}
      - {series: 'muster_store_free_bytes{instance="b"}', values: 50000000000-100000000x60}
      - {series: 'muster_store_free_bytes{instance="c"}', values: 50000000000-1000000x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 1h, exp_samples: [{labels: '{alertname="MusterStoreFillingUp"}', value: 2}]}

  - name: a slow store
    interval: 1m
    input_series:
      - {series: 'muster_store_commit_seconds_bucket{le="1"}', values: 0+50x20}
      - {series: 'muster_store_commit_seconds_bucket{le="5"}', values: 0+60x20}
      - {series: 'muster_store_commit_seconds_bucket{le="+Inf"}', values: 0+60x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="MusterStoreSlow"}', value: 1}]}

  - name: a webhook that answers 500
    interval: 1m
    input_series:
      - {series: 'muster_placement_failing{queue="q",region="EU"}', values: 0 1x20}
      - {series: 'muster_matches_total{queue="q",region="EU"}', values: 0+17x20}
      - {series: 'muster_matches_aborted_total{queue="q",region="EU",reason="placement_failed"}', values: 0x2 0+17x18}
    promql_expr_test:
      - {expr: *firing, eval_time: 3m, exp_samples: [{labels: '{alertname="MusterPlacementFailing"}', value: 1}]}
      - expr: *firing
        eval_time: 15m
        exp_samples: [{labels: '{alertname="MusterPlacementFailing"}', value: 1}, {labels: '{alertname="MusterMatchesAborting"}', value: 1}]

  - name: a site that is down and seldom tried, and one that fails once for half a minute
    interval: 15s
    input_series:
      - {series: 'muster_placement_failing{site="fra"}', values: 0x8 1x2 0x16 1x2 0x16 1x2 0x16}
      - {series: 'muster_placement_failing{site="iad"}', values: 0x8 1x2 0x56}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="MusterPlacementKeepsRelapsing"}', value: 1}]}

  - name: a region whose matcher keeps panicking
    interval: 1m
    input_series:
      - {series: 'muster_actor_restarts_total{actor="matcher"}', values: 0+60x10}
      - {series: 'muster_matches_total{queue="q",region="EU"}', values: 40x10}
      - {series: 'muster_oldest_wait_seconds{queue="q",region="EU"}', values: 0+60x10}
      - {series: 'muster_waiting_players{queue="q",region="EU"}', values: 0+100x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples: [{labels: '{alertname="MusterActorsRestarting"}', value: 1}, {labels: '{alertname="MusterQueueStalled"}', value: 1}]

  - name: one node killed, and another cut off from etcd
    interval: 1m
    input_series:
      - {series: 'up{job="muster",instance="a"}', values: 1 0x5}
      - {series: 'muster_cluster_members{job="muster",instance="b"}', values: 3 2x5}
      - {series: 'muster_cluster_members{job="muster",instance="c"}', values: 3 0x5}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: [{labels: '{alertname="MusterDown"}', value: 1}, {labels: '{alertname="MusterClusterSplit"}', value: 1}]

  - name: a bad rules file at SIGHUP
    interval: 1m
    input_series:
      - {series: muster_rules_reload_failing, values: 0 1x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 7m, exp_samples: [{labels: '{alertname="MusterReloadFailed"}', value: 1}]}

  - name: a receiver of events that is down until some expire
    interval: 1m
    input_series:
      - {series: 'muster_events_lag_seconds{job="muster",instance="a"}', values: 0+60x10 0x10}
      - {series: 'muster_events_lag_seconds{job="muster",instance="b"}', values: 0+60x10 0x10}
      - {series: 'muster_events_gaps_total{job="muster",instance="a"}', values: 0x10 1x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m, exp_samples: []}
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{alertname="MusterEventsBehind"}', value: 1}]}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="MusterEventsLost"}', value: 1}]}
