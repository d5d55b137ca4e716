title: Fixture
game: moba
map: stress
players: 2
seeds: 2
duration: 6s
warmup: 2s
up: {delay: 20ms}
down: {delay: 200ms}
groups:
  - {name: steady}
  - {name: changing, bandwidth: 64kbit, changes: [{at: 2s, bandwidth: 10Mbit}]}
