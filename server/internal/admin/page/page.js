// Names and reasons come from players, so everything here is built from text nodes, never from markup.
const maxRows = 200;
// The share of a shard from which one room sets off TickholdHeavyRoom.
const heavy = 0.25;
const $ = (id) => document.getElementById(id);
const chosen = () => location.hash.slice(1);
const part = encodeURIComponent;
let shownTable = "";
let paused = false;
let pressing = false;

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const dim = (text) => el("span", { className: "dim" }, text);
const warn = (text, bad) => el("span", { className: bad ? "bad" : "" }, text);
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const button = (text, onclick) => el("button", { type: "button", onclick }, text);

function fill(id, heads, rows, empty) {
  const line = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const table = el("table", {}, line("th", heads), ...rows.slice(0, maxRows).map((row) => line("td", row)));
  $(id).replaceChildren(rows.length ? table : dim(empty));
  if (rows.length > maxRows) $(id).append(dim(`and ${rows.length - maxRows} more`));
}

async function call(method, path, body) {
  // The address is spelt out, since fetch refuses one that inherits a password from the page's.
  const reply = await fetch(new URL(path, location.origin + location.pathname), { method, body: JSON.stringify(body) });
  if (reply.status === 204) return null;
  const value = await reply.json();
  if (!reply.ok) throw new Error(value.message);
  return value;
}

async function act(method, path, body) {
  await call(method, path, body).catch((error) => alert(error.message));
  await refresh();
}

function showOverview({ dev, full, finishing, shards, rooms }) {
  const connections = shards.reduce((sum, shard) => sum + shard.connections, 0);
  const marks = [dev && "dev mode", full && "full", finishing && "finishing its matches"].filter(Boolean);
  $("totals").textContent = [`${rooms.length} rooms`, `${connections} connections`, ...marks].join(" · ");
  $("pause").hidden = $("step").hidden = !dev;
  const card = (shard, i) =>
    el(
      "div",
      {},
      warn(`Shard ${i}: ${Math.round(shard.busy * 100)}% busy${shard.late ? ", late" : ""}`, shard.late),
      el("meter", { value: shard.busy, low: 0.6, high: 0.85, optimum: 0 }),
      dim(`${shard.rooms} rooms · ${shard.connections} connections`),
    );
  $("shards").replaceChildren(...shards.map(card));
  const word = $("filter").value.toLowerCase();
  const rows = rooms
    .filter((r) => `${r.id} ${r.game} ${r.map} ${r.phase}`.toLowerCase().includes(word))
    // Costly rooms come first, in steps of 5% so that the others keep their places.
    .sort((a, b) => Math.round(b.busy * 20) - Math.round(a.busy * 20))
    .map((r) => [
      el("a", { href: `#${r.id}` }, r.id),
      `${r.game} / ${r.map}`,
      warn(r.phase + (r.paused ? ", paused" : "") + (r.flagged ? ", flagged" : ""), r.flagged),
      clock(r.seconds),
      `${r.connected} of ${r.seats}`,
      r.spectators,
      r.connected ? `${Math.round(r.worst_rtt_ms)} ms` : "",
      r.shard,
      warn(`${(r.busy * 100).toFixed(1)}%`, r.busy > heavy),
      warn(`${r.tick_ms.toFixed(2)} ms`, r.busy > heavy),
      r.summary,
    ]);
  const costs = ["Shard", "Of its time", "Last tick"];
  const heads = ["Room", "Game", "Phase", "Time", "Connected", "Watching", "Worst RTT", ...costs, "Standing"];
  fill("rooms", heads, rows, "No rooms.");
}

function showParked({ parked }) {
  const end = (room) => confirm(`End ${room} with no result?`) && act("DELETE", `studio/rooms/${part(room)}`);
  const rows = parked.map((p) => [
    p.room,
    p.game,
    el("span", { className: "prose", title: p.why }, p.why.split("\n")[0]),
    new Date(p.since).toLocaleString(),
    p.until ? new Date(p.until).toLocaleString() : "never",
    button("End match", () => end(p.room)),
  ]);
  $("parking").hidden = !rows.length;
  fill("parked", ["Room", "Game", "Why", "Since", "Given up", ""], rows, "");
}

function seatRow(room, seat, index) {
  const link = [
    seat.carrier,
    seat.address,
    warn(`${Math.round(seat.rtt_ms)} ms`, seat.rtt_ms > 200),
    `${Math.round(seat.jitter_ms)} ms`,
    warn(`${(seat.loss * 100).toFixed(1)}%`, seat.loss > 0.05),
    `${seat.budget} B`,
    seat.late_inputs,
    `${Math.round(seat.traffic.BytesIn / 1024)} / ${Math.round(seat.traffic.BytesOut / 1024)}`,
  ];
  const kick = () =>
    confirm(`Kick ${seat.name}?`) && act("DELETE", `studio/rooms/${room.id}/seats/${part(seat.account)}`);
  const ban = () => {
    const reason = prompt(`Ban ${seat.name} (${seat.account}). Reason:`);
    if (reason !== null) act("PUT", `studio/accounts/${part(seat.account)}/ban`, { reason });
  };
  return [
    index,
    seat.team < 0 ? "" : seat.team,
    el("bdi", { title: seat.account ?? "" }, seat.name),
    seat.presence,
    ...link.map((cell) => (seat.carrier ? cell : "")),
    warn(seat.audit, seat.audit > 0),
    seat.account ? el("span", {}, button("Kick", kick), button("Ban", ban)) : "",
  ];
}

function showRoom(room, { tables }) {
  paused = room.paused;
  $("room-title").textContent = `Room ${room.id}`;
  $("room-facts").textContent = `${room.game} / ${room.map} · ${room.phase} · tick ${room.tick} · epoch ${room.epoch}`;
  $("pause").textContent = paused ? "Resume" : "Pause";
  const links = ["Carrier", "Address", "RTT", "Jitter", "Loss", "Budget", "Late inputs", "KB in / out"];
  const rows = room.seats.map((seat, i) => seatRow(room, seat, i));
  fill("seats", ["Seat", "Team", "Name", "Presence", ...links, "Audit", ""], rows, "");
  const table = tables.find((t) => t.name === shownTable) ?? tables[0];
  const tab = (t) => {
    const node = button(`${t.name} (${t.rows.length})`, () => {
      shownTable = t.name;
      refresh();
    });
    node.ariaPressed = t === table;
    return node;
  };
  $("tabs").replaceChildren(...tables.map(tab));
  fill("state", table.fields, table.rows, "No rows.");
}

function showFlagged({ matches }) {
  const rows = matches.map((m) => [
    el("a", { href: `studio/matches/${m.id}` }, m.id),
    `${m.game} / ${m.map}`,
    new Date(m.ended).toLocaleString(),
    m.players
      .filter((p) => p.audit)
      .map((p) => `${p.name} (${p.audit})`)
      .join(", "),
    m.replay ? el("a", { href: `studio/replays/${m.id}` }, "Download") : dim("not kept"),
  ]);
  fill("flagged", ["Match", "Game", "Ended", "Audit scores", "Replay"], rows, "None.");
}

async function refresh() {
  try {
    const overview = await call("GET", "api/overview");
    const id = overview.rooms.find((r) => r.id === chosen())?.id;
    const room = id && (await Promise.all([call("GET", `api/rooms/${id}`), call("GET", `api/rooms/${id}/state`)]));
    // A button that is replaced while it is held down never gets its click.
    if (pressing) return;
    showOverview(overview);
    showParked(overview);
    $("room").hidden = !room;
    if (room) showRoom(...room);
    const flagged = await call("GET", "studio/matches?flagged=true");
    if (!pressing) showFlagged(flagged);
    $("problem").textContent = "";
  } catch (error) {
    $("problem").textContent = error.message;
  }
}

$("pause").onclick = () => act("POST", `api/rooms/${chosen()}/${paused ? "resume" : "pause"}`);
$("step").onclick = () => act("POST", `api/rooms/${chosen()}/step`);
$("close").onclick = () => confirm("End this match with no result?") && act("DELETE", `studio/rooms/${chosen()}`);
$("filter").oninput = refresh;
addEventListener("hashchange", () => refresh().then(() => scrollTo(0, 0)));
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => {
    pressing = type === "pointerdown";
  });
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, 1000);
}
poll();
