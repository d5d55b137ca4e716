import type { Wait } from "@tickhold/client";
import { dialog, h, link, set, write } from "../ui/dom.js";
import type { Visit } from "../visit.js";

/** Covers the match while a spectator waits out the delay, and says why and for how long. */
export class DelayNotice {
  readonly root: HTMLElement;
  private readonly left = set(h("h2"), { role: "timer" });
  private readonly why = set(h("p"), { role: "status" });

  constructor(visit: Visit) {
    const back = link("button", "Lobby", visit.address());
    this.root = set(dialog([this.left, this.why], [back]), { hidden: true });
  }

  draw(wait: Wait | undefined): void {
    this.root.hidden = !wait;
    if (!wait) return;
    const seconds = (ms: number) => `${Math.ceil(ms / 1000)} s`;
    write(this.left, `The picture starts in ${seconds(wait.left)}`);
    write(
      this.why,
      `While people play, spectators see the match ${seconds(wait.delay)} late, so that no one can tell a player ` +
        "what is hidden. The server is still gathering that much.",
    );
  }
}
