import type { Catalog } from "@tickhold/client";
import { kitFor } from "../kits.js";
import { penOf } from "../stage/paint.js";
import { button, type Child, choice, clock, fill, h, link, messageOf, sentence, set, write } from "../ui/dom.js";
import { inTeam, teamName } from "../ui/teams.js";
import type { Visit } from "../visit.js";
import { notice } from "./notice.js";
import { replayFile } from "./replay.js";

interface PastMatch {
  id: string;
  game: string;
  map: string;
  seconds: number;
  winner: number;
}

const listed = 6;
const refreshEvery = 5000;

export function nameBox(visit: Visit): HTMLElement {
  const box = set(h("input"), { value: visit.kept.name ?? "", placeholder: "Guest", maxLength: 24, name: "name" });
  box.oninput = () => visit.keep({ name: box.value.trim() });
  return h("label.name", "Your name", box);
}

function card(visit: Visit, game: Catalog["games"][number]): HTMLElement {
  const kit = kitFor(game.name);
  const picked = { game: game.name, map: game.default_map, role: kit.roles?.[0]?.name.toLowerCase() ?? "" };
  const pen = penOf(960, 420);
  pen.scale(60, 60);
  kit.poster(pen);
  const about = h("p.about", kit.roles?.[0]?.does);
  const roles =
    kit.roles &&
    choice(
      kit.roles.map((role) => [role.name, role]),
      kit.roles[0]!,
      (role) => {
        picked.role = role.name.toLowerCase();
        write(about, role.does);
      },
    );
  const maps = choice(
    game.maps.map(({ name }) => [sentence(name), name]),
    picked.map,
    (map) => {
      picked.map = map;
    },
  );
  const go = (classes: string, label: string, play: string) =>
    button(classes, label, () => location.assign(visit.address({ play, ...picked })));
  const row = (name: string, ...parts: Child[]) => h("div.option", h("span", name), h("div", ...parts));
  const actions = h(
    "footer",
    go("primary", "Play now", "bots"),
    go("", "Invite a friend", "friends"),
    go("", "Find a match", "queue"),
  );
  const options = [game.maps.length > 1 && row("Map", maps), roles && row("Role", roles, about)];
  return set(h("section.panel.card", pen.canvas, h("h2", kit.title), h("p", kit.blurb), ...options, actions), {
    id: game.name,
  });
}

async function fillLists(visit: Visit, live: Element, past: Element): Promise<void> {
  const line = (of: { game: string; map: string; seconds: number }, state: Child, action: Child) =>
    h("li", h("b", kitFor(of.game).title), h("span", `${sentence(of.map)} · ${clock(of.seconds)} · `, state), action);
  const show = async (list: Element, none: string, lines: Promise<Child[]>) => {
    const found = await lines.catch((error) => [h("li.none", messageOf(error))]);
    fill(list, ...found.slice(0, listed), found.length === 0 && h("li.none", none));
  };
  const rooms = async () =>
    (await visit.lobby.rooms()).map((r) => {
      const late = r.spectator_delay > 0 ? ` · ${Math.round(r.spectator_delay)} s late` : "";
      return line(
        r,
        `${r.players} of ${r.seats} human${late}`,
        link("button", "Watch", visit.address({ watch: r.id })),
      );
    });
  const replays = async () => {
    const { matches } = await visit.signedIn(() =>
      visit.lobby.call<{ matches: PastMatch[] | null }>("GET", "/replays"),
    );
    const outcome = (m: PastMatch) => (m.winner < 0 ? "no team won" : inTeam(m.winner, `${teamName(m.winner)} won`));
    return (matches ?? []).map((m) => line(m, outcome(m), link("button", "Replay", visit.address({ replay: m.id }))));
  };
  await Promise.all([
    show(live, "No match is under way.", rooms()),
    show(past, "Finished matches appear here.", replays()),
  ]);
}

export async function lobbyScreen(visit: Visit): Promise<void> {
  const { games } = await visit.lobby.games();
  const [live, past] = [h("ul"), h("ul")];
  const file = set(h("input"), { type: "file", accept: ".thf", hidden: true });
  file.onchange = async () => {
    try {
      await replayFile(visit, new Uint8Array(await file.files![0]!.arrayBuffer()));
    } catch (error) {
      fill(document.body, notice(visit, "That file cannot be played", messageOf(error)));
    }
  };
  const { seat } = visit.kept;
  const title = h(
    "div",
    h("h1", "Tick", h("b", "hold")),
    h("p", "Pick a game. Bots fill the other seats, and a friend can take one."),
  );
  const page = h(
    "main.lobby",
    h(
      "header",
      title,
      seat?.role === "player" && link("button primary", "Back to your match", visit.address({ room: seat.room })),
      nameBox(visit),
    ),
    h("div.cards", ...games.map((game) => card(visit, game))),
    h(
      "div.cards",
      h("section.panel.list", h("h3", "Live now"), live),
      h(
        "section.panel.list",
        h(
          "h3",
          "Replays",
          button("quiet", "Open a file", () => file.click()),
        ),
        past,
        file,
      ),
    ),
  );
  fill(document.body, page);
  while (page.isConnected) {
    if (!document.hidden) await fillLists(visit, live, past);
    await new Promise((resolve) => setTimeout(resolve, refreshEvery));
  }
}
