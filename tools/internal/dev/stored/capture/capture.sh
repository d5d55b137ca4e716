#!/usr/bin/env bash
# Captures what a released binary stores. Each part takes about two minutes, on ports PORT to PORT+3 of the loopback.
#   capture.sh BINARY FOLDER files|data
#   capture.sh BINARY FOLDER cluster NATS_SERVER DATABASE_URL    with an empty PostgreSQL database
set -euo pipefail
binary=$(realpath "$1") out=$(realpath "$2") part=$3 port=${PORT:-17700}
url=http://127.0.0.1:$port work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
[ "$part" = files ] || (cd "$(dirname "$0")" && go build -o "$work/capture" .)
cd "$work"
cat >settings.yaml <<EOF
api_keys: [the-key-of-the-stored-fixtures-0123456789]
login: {guests: true}
EOF

serve() {
	"$binary" serve --config settings.yaml --shards 1 --admin "" --http "127.0.0.1:$port" \
		--udp "127.0.0.1:$((port + 1))" --quic "127.0.0.1:$((port + 2))" "$@" &
	server=$!
	curl -fs --retry 60 --retry-delay 1 --retry-all-errors -o /dev/null "$url/readyz"
}
stop() { kill "$1" && wait "$1"; }
pack() { (cd "$1" && python3 -m zipfile -c "$2" ./*); }

# The players go silent at the end of their play, so the events of the pause stay queued.
play() {
	serve "$@"
	./capture play "$url" "$out/$part.json"
	sleep 18
	stop $server
}
come_back() {
	serve "$@"
	./capture return "$url" "$out/$part.json"
	stop $server
}

case $part in
files)
	echo 'replays: {consent: true}' >>settings.yaml
	serve --dev
	declare -A brief=(
		[moba]='units: {hero: {speed: 10}, tower: {hp: 1, attack: 1}, base: {hp: 1, attack: 1}}'
		[domination]='match: {target: 8}'
	)
	for game in moba domination; do
		"$binary" bots --server "$url" --game $game --settings "${brief[$game]}" --duration 3m --rtt 60ms --loss 2 --record $game
		recording=$(echo $game/*-0.thc)
		sleep 3
		cp "$recording" "$out/$game.thc"
		cp "data/journals/$(basename "$recording" -0.thc).thj" "$out/$game.thj"
		"$binary" replay export "$out/$game.thj" --team 0 --out "$out/$game.thf"
	done
	;;
data)
	play
	pack data "$out/data.zip"
	come_back
	;;
cluster)
	# NATS expires a journal by its own clock, which no test can set.
	echo 'journal: {keep: 0s}' >>settings.yaml
	nats=("$4" -js -sd nats -a 127.0.0.1 -p $((port + 3)))
	node=(--nats "nats://127.0.0.1:$((port + 3))" --database "$5")
	"${nats[@]}" &
	broker=$!
	sleep 2
	play "${node[@]}"
	stop $broker || true
	pack nats "$out/nats.zip"
	pg_dump --no-owner --no-privileges --inserts "$5" | grep -v '^\\' >"$out/cluster.sql"
	"${nats[@]}" &
	sleep 2
	come_back "${node[@]}" --data second
	;;
esac
