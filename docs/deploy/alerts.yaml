# Prometheus alerts for the nodes of a job named muster. Test them with: promtool test rules alerts_test.yaml
groups:
  - name: muster
    rules:
      - alert: MusterDown
        expr: up{job="muster"} == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "A node does not answer."}
      - alert: MusterStoreFailing
        expr: muster_store_failing == 1
        for: 2m
        labels: {severity: page}
        annotations: {summary: "The store takes no writes: its disk is full, or its database is away."}
      - alert: MusterStoreFillingUp
        expr: muster_store_free_bytes < 1e9 or predict_linear(muster_store_free_bytes[1h], 24 * 3600) < 0
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "The store has under 1 GB of room, or will have none in a day. Add disk, or keep less."}
      - alert: MusterStoreSlow
        expr: histogram_quantile(0.99, rate(muster_store_commit_seconds_bucket[5m])) > 1
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "One commit in a hundred takes over a second."}
      - alert: MusterRefusingRequests
        expr: sum without (code) (rate(muster_http_refusals_total{code=~"unavailable|overloaded"}[1m])) > 0.1
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Requests get 503: the store or a node is silent, or a limit is reached."}
      - alert: MusterPlacementFailing
        expr: muster_placement_failing == 1
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Matches get no game server. The log says why."}
      - alert: MusterPlacementKeepsRelapsing
        expr: changes(muster_placement_failing[30m]) >= 6
        labels: {severity: ticket}
        annotations: {summary: "Placement has failed three times in half an hour. A site with few matches may be down."}
      - alert: MusterEventsBehind
        expr: max by (job) (avg_over_time(muster_events_lag_seconds[1m])) > 60
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Events wait over a minute for their webhook: it is down or too slow."}
      - alert: MusterEventsLost
        expr: increase(muster_events_gaps_total[1h]) > 0
        labels: {severity: ticket}
        annotations: {summary: "Events expired before their webhook had them. The backend must catch up from the lists."}
      - alert: MusterMatchesAborting
        expr: |
          sum by (queue, region) (rate(muster_matches_aborted_total[10m]))
            > 0.5 * sum by (queue, region) (rate(muster_matches_total[10m]))
          and sum by (queue, region) (increase(muster_matches_total[10m])) >= 10
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Over half of the matches are aborted. The counter's label says why."}
      - alert: MusterQueueStalled
        expr: |
          muster_oldest_wait_seconds > 300 and muster_waiting_players >= 200
          and increase(muster_matches_total[5m]) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Enough players wait for any match, and none has formed in five minutes."}
      - alert: MusterActorsRestarting
        expr: increase(muster_actor_restarts_total[10m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "An actor panicked. The log has its stack."}
      - alert: MusterReloadFailed
        expr: muster_rules_reload_failing == 1
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "The rules file was refused, and the old rules are in force."}
      - alert: MusterClusterSplit
        expr: muster_cluster_members < on (job) group_left count by (job) (muster_cluster_members)
        for: 2m
        labels: {severity: page}
        annotations: {summary: "A node sees fewer members than are running: it is cut off from etcd."}
