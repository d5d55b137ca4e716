import { button, type Child, h, link } from "../ui/dom.js";
import type { Visit } from "../visit.js";

/** A message over the whole page, with a way back to the lobby. */
export const notice = (visit: Visit, title: string, text: string, ...actions: Child[]) =>
  h(
    "div.veil",
    h(
      "section.panel.dialog",
      h("h2", title),
      h("p", text),
      h("footer", ...actions, link("button", "Lobby", visit.address())),
    ),
  );

/** Tells the player that the account is gone, and waits for the word to go on without it. */
export function guestIsGone(): Promise<void> {
  return new Promise((resolve) => {
    const goOn = () => {
      veil.remove();
      resolve();
    };
    const veil = h(
      "div.veil",
      h(
        "section.panel.dialog",
        h("h2", "Your guest account is gone"),
        h("p", "This server no longer knows it, so its ratings and points cannot be reached."),
        h("footer", button("primary", "Go on without it", goOn)),
      ),
    );
    document.body.append(veil);
  });
}

export const busy = (text: string) => h("div.veil", h("div.busy", h("i"), text));
