http: 127.0.0.1:7700
udp: :7701
quic: :7702
trusted_proxies: [127.0.0.1]
login: {guests: true}
