groups:
  - name: tickhold
    rules:
      - alert: TickholdDown
        expr: up{job="tickhold"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: TickholdSlowTicks
        expr: histogram_quantile(0.95, sum by (instance, le) (rate(tickhold_tick_seconds_bucket[2m]))) > 0.012 unless on (instance) avg_over_time(tickhold_room_busy_ratio[2m]) > 0.25
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Tick time p95 on {{ $labels.instance }} is over 12 ms, and no one room is the cause. Add cores, or lower limits.rooms."
      - alert: TickholdHeavyRoom
        expr: avg_over_time(tickhold_room_busy_ratio[2m]) > 0.25
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Room {{ $labels.room }} of {{ $labels.game }} takes over a quarter of a shard on {{ $labels.instance }}. More cores will not speed it up: profile it, or close it."
      - alert: TickholdShardBusy
        expr: avg_over_time(tickhold_shard_busy_ratio[5m]) > 0.8
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: "Shard {{ $labels.shard }} of {{ $labels.instance }} is over 80% busy."
      - alert: TickholdFull
        expr: sum by (instance) (rate(tickhold_lobby_requests_total{result="server_full"}[5m])) > 0
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: "{{ $labels.instance }} is refusing new rooms."
      - alert: TickholdRoomFailed
        expr: increase(tickhold_matches_total{state="failed"}[10m]) > 0
        labels: {severity: warn}
        annotations:
          summary: "The rules of {{ $labels.game }} panicked, hung or were too slow. The log names the room and the cause."
      - alert: TickholdWrongViews
        expr: sum by (instance) (increase(tickhold_hash_mismatches_total[10m])) > 10
        labels: {severity: warn}
        annotations:
          summary: "Clients of {{ $labels.instance }} decode views that differ from the server's."
      - alert: TickholdLateInputs
        expr: rate(tickhold_late_inputs_total[5m]) / rate(tickhold_inputs_total[5m]) > 0.05
        for: 10m
        labels: {severity: warn}
        annotations:
          summary: "Over 5% of the inputs to {{ $labels.instance }} miss their tick."
      - alert: TickholdDatabaseAway
        expr: tickhold_database_up == 0 or tickhold_results_pending > 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot use its database. Matches go on, and no new one starts."
      - alert: TickholdDiskUnfit
        expr: tickhold_journal_disk_up == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The disk of {{ $labels.instance }} is nearly full or failing. Matches go on, and no new one starts."
      - alert: TickholdJournalGap
        expr: increase(tickhold_journal_gaps_total[10m]) > 0 or increase(tickhold_journal_errors_total[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The disk of {{ $labels.instance }} is full or failing, and journals are losing play."
      - alert: TickholdJournalStalled
        expr: tickhold_journal_stall_seconds > 1
        for: 1m
        labels: {severity: warn}
        annotations:
          summary: "The disk of {{ $labels.instance }} is slow, so a crash would lose more play."
      - alert: TickholdRoomNotRestored
        expr: tickhold_journal_set_aside_rooms_total > 0 and time() - process_start_time_seconds < 900
        labels: {severity: warn}
        annotations:
          summary: "{{ $labels.instance }} could not restore a match after its restart."
      - alert: TickholdMatchesParked
        expr: tickhold_parked_matches > 0
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} has live matches that it cannot run. Its log says why; they are given up after limits.parked."
      - alert: TickholdNATSFull
        expr: increase(tickhold_cluster_refused_writes_total[5m]) > 0
        labels: {severity: page}
        annotations:
          summary: "NATS has no space for {{ $labels.instance }}. Matches go on, but none starts or moves; give it more storage."
      - alert: TickholdReplaysEvicted
        expr: increase(tickhold_cluster_evicted_replays_total[1h]) > 0
        labels: {severity: warn}
        annotations:
          summary: "NATS is nearly full, and replays are deleted early. Give it more storage, or lower journal.keep."
      - alert: TickholdRoomStranded
        expr: increase(tickhold_cluster_stranded_rooms_total[1h]) > 0
        labels: {severity: warn}
        annotations:
          summary: "{{ $labels.instance }} found a live room on no node, and saw to it. Check the health of NATS."
      - alert: TickholdWebhooksFailing
        expr: rate(tickhold_webhook_attempts_total{result!="delivered"}[15m]) > 0
        for: 15m
        labels: {severity: warn}
        annotations:
          summary: "The backend is not accepting the results of {{ $labels.instance }}."
