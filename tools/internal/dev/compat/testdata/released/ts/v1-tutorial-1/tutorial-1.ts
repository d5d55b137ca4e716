import { Client, Lobby, run } from "@tickhold/client";
import { schema } from "./coins.js";

const lobby = new Lobby(process.argv[2] ?? "http://127.0.0.1:7700");
await lobby.guest("Ada");
const seat = await lobby.seated(await lobby.queue({ game: "coins", players: 1 }));
const client = new Client({
  seat,
  lobby,
  schema,
  onEvent: (event) => {
    if (event.name === "Collected") {
      console.log(`collected a coin worth ${event.value.worth}`);
      process.exit(0);
    }
  },
});
run(client);

setInterval(() => {
  const view = client.latest();
  const me = view?.players.find((player) => player.owner === seat.seat);
  if (!view || !me) return;
  const ways = view.coins.map((coin) => ({ x: coin.pos.x - me.pos.x, y: coin.pos.y - me.pos.y }));
  const way = ways.sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))[0];
  const turn = performance.now() / 3000;
  client.setInput({ move: way ?? { x: Math.round(1000 * Math.cos(turn)), y: Math.round(1000 * Math.sin(turn)) } }, performance.now());
}, 50);
