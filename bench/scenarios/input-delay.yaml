title: Input delay under loss
about: At 100 ms and 10% loss, udp is to stay within three ticks of the same link with no loss, and below the reliable carriers.
game: moba
map: stress
duration: 40s
rtt: 100ms
matrix:
  loss: [0, 10]
  carrier: [udp, kcp, websocket]
thresholds:
  # The round trip, 20 ms to make an input, and three ticks. A harm that all cells share passes the comparisons below.
  - {figure: input_delay_ms_p99, where: {carrier: udp}, max: 270}
  - {figure: input_delay_ms_p99, where: {carrier: udp}, against: {loss: 0}, max: 150}
  - {figure: input_delay_ms_p99, where: {carrier: udp, loss: 10}, against: {carrier: kcp}, max: -1}
  - {figure: input_delay_ms_p99, where: {carrier: udp, loss: 10}, against: {carrier: websocket}, max: -1}
