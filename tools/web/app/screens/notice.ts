import { type Child, dialog, h, link } from "../ui/dom.js";
import type { Visit } from "../visit.js";

/** A message over the whole page, with a way back to the lobby. */
export const notice = (visit: Visit, title: string, text: string, ...actions: Child[]) =>
  dialog([h("h2", title), h("p", text)], [...actions, link("button", "Lobby", visit.address())]);

export const busy = (text: string) => h("div.veil", h("div.busy", h("i"), text));
