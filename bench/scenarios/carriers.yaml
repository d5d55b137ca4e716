title: Which carrier for this network?
about: What players feel on each carrier, over one network.
duration: 60s
matrix:
  carrier: [udp, kcp, quic, webtransport, websocket]
