import { Client, Lobby, run } from "@tickhold/client";
import { schema } from "./domination.js";

const lobby = new Lobby("http://127.0.0.1:7700");
await lobby.guest("Ada");
const seat = await lobby.seated(await lobby.queue({ game: "domination" }));
const client = new Client({
  seat,
  lobby,
  schema,
  onEvent: (event) => event.name === "Kill" && console.log(event.value.victim),
});
run(client);

requestAnimationFrame(function frame(now) {
  client.setInput({ move: { x: 1000, y: 0 } }, now);
  for (const player of client.draw(now)?.players ?? []) console.log(player.pos.x, player.hp);
  requestAnimationFrame(frame);
});
