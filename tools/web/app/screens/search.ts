import { LobbyError, type Search, type SearchStatus, type Seat } from "@tickhold/client";
import { button, dialog, fill, h, messageOf, set, write } from "../ui/dom.js";
import type { Visit } from "../visit.js";
import { nameBox } from "./lobby.js";
import { busy } from "./notice.js";

/** The link that lets a friend in, with a button that copies it. */
export function invitation(visit: Visit, code: string): HTMLElement {
  const box = set(h("input"), { value: visit.address({ join: code }), readOnly: true, ariaLabel: "Link for a friend" });
  const copy = button("", "Copy", async () => {
    box.select();
    // Only secure pages may use the clipboard; on others the link is left selected.
    await navigator.clipboard?.writeText(box.value).then(
      () => write(copy, "Copied"),
      () => undefined,
    );
  });
  return h("div.invitation", box, copy);
}

function waitingRoom(visit: Visit, status: SearchStatus): HTMLElement {
  const { code, host, names = [], found = 1, needed = 0 } = status;
  const problem = h("p");
  const start = () => visit.lobby.start(code!).catch((error) => write(problem, messageOf(error)));
  const cancel = () => visit.lobby.cancel().finally(() => location.replace(visit.address()));
  const seats = Array.from({ length: needed }, (_, i) =>
    i < found ? h("li", h("bdi", names[i] ?? "Player")) : h("li.none", "Open"),
  );
  const invited = host ? "Send this link to your friends." : "Waiting for the host to start.";
  return dialog(
    [
      h("h2", code ? "Your room" : "Finding a match"),
      h("p", code ? invited : "Bots take the seats that no one comes for."),
      code && invitation(visit, code),
      h("ul.seats", ...seats),
      problem,
    ],
    [host && button("primary", "Start, with bots in the open seats", start), button("", "Cancel", cancel)],
  );
}

/** Starts a search, giving up any match or search of before, and waits for its seat. */
async function seek(visit: Visit, begin: () => Promise<SearchStatus>): Promise<Seat> {
  fill(document.body, busy("Finding your seat"));
  const status = await visit.signedIn(() =>
    begin().catch(async (error) => {
      if (!(error instanceof LobbyError && error.code === "in_match")) throw error;
      await visit.lobby.leave();
      return begin();
    }),
  );
  visit.keep({ code: status.code });
  return visit.lobby.seated(status, (waiting) => fill(document.body, waitingRoom(visit, waiting)));
}

/** Gets a seat as the address says: `play` is "bots", "friends" or "queue". */
export function search(visit: Visit): Promise<Seat> {
  const { query, lobby, kept } = visit;
  const [game, map, role] = ["game", "map", "role"].map((key) => query.get(key) || undefined);
  const wanted: Search = { game, map, name: kept.name, data: role && { role } };
  const how = query.get("play");
  visit.keep({ again: location.href });
  if (how === "queue") return seek(visit, () => lobby.queue({ ...wanted, bots: "later" }));
  return seek(visit, () => lobby.host({ ...wanted, bots: how === "friends" ? "later" : "now" }));
}

/** Asks an invited friend for a name, and then takes a seat. */
export async function accept(visit: Visit, code: string): Promise<Seat> {
  await new Promise((resolve) => {
    const form = h(
      "form.panel.dialog",
      h("h2", "You are invited"),
      nameBox(visit),
      h("footer", h("button.primary", "Join")),
    );
    form.onsubmit = (event) => resolve(event.preventDefault());
    fill(document.body, h("div.veil", form));
  });
  visit.keep({ again: undefined });
  return seek(visit, () => visit.lobby.join(code, { name: visit.kept.name }));
}
