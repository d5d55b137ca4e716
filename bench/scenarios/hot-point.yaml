title: The hot point
about: Sixteen players fight on one point, all in sight of each other, on links that get ever narrower.
game: domination
map: hotpoint
duration: 40s
warmup: 15s
rtt: 80ms
loss: 2
queue: 8KB
matrix:
  down.bandwidth: [24kbit, 48kbit, 96kbit, 192kbit]
  carrier: [udp, quic]
figures: [input_delay_ms_p50, input_delay_ms_p99, state_age_ms_p99, row_age_ms_p99, drawn_error_p99, frames_missed_pct, event_delay_ms_p99, down_bytes_per_tick, errors]
