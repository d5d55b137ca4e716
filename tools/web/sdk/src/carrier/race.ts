import { type Carrier, Closed, type Credentials, type Dial, type Endpoint, type Link } from "./link.js";

// Times are in milliseconds.
/** WebSocket attempts start this late and are this far apart, until they slow to one a second. */
const [socketEvery, slowAfter] = [250, 10_000];
/** How long an open WebSocket waits for WebTransport, which hangs rather than fails where UDP is blocked. */
const grace = 800;
const attemptLife = 4000;
const maxAttempts = 6;

/** Tries the carriers side by side until one is welcomed, and prefers WebTransport. */
export class Race {
  private attempts: { link: Link; began: number }[] = [];
  private spare: { link: Link; until: number } | undefined;
  private readonly due: Record<Carrier, number>;
  private readonly unusable = new Set<Carrier>();
  private transports = 0;

  constructor(
    private readonly dial: Dial,
    private readonly carriers: readonly Carrier[],
    private readonly began: number,
  ) {
    this.due = { webtransport: began, websocket: began + socketEvery };
  }

  /** Gives the winner or the server's refusal, or undefined while there is neither. */
  poll(now: number, seat: Credentials & { endpoints: Endpoint[] }): Link | Closed | undefined {
    const refusal = this.attempts.map((a) => a.link.closed).find((c) => c && c.reason !== "timed out");
    if (refusal) return this.finish(refusal);
    for (const { link, began } of this.attempts) if (!link.open && now - began > attemptLife) link.close();
    this.attempts = this.attempts.filter((a) => !a.link.closed);
    const opened = (carrier: Carrier) => this.attempts.find((a) => a.link.open && a.link.carrier === carrier)?.link;
    const [best, socket] = [opened("webtransport"), opened("websocket")];
    if (best) return this.finish(best);
    if (socket !== this.spare?.link) {
      this.spare = socket && { link: socket, until: now + grace };
      // The network is back, and an attempt from before that is still backing off.
      if (socket && !this.hanging(now - grace)) this.due.webtransport = now;
    }
    if (now >= this.due.webtransport) {
      // Chromium delays each attempt by more the more of them hang, so they are few while a WebSocket probes.
      const most = this.carriers.includes("websocket") ? 8000 : 1000;
      this.transports++;
      this.due.webtransport = now + Math.min(500 * 2 ** this.transports, most);
      this.start("webtransport", now, seat);
    }
    if (this.spare)
      return now >= this.spare.until || !this.hanging(-Infinity) ? this.finish(this.spare.link) : undefined;
    if (
      this.attempts.length < maxAttempts &&
      (now >= this.due.websocket || (now === this.began && !this.hanging(-Infinity)))
    ) {
      this.due.websocket = now + (now - this.began < slowAfter ? socketEvery : 1000);
      this.start("websocket", now, seat);
    }
    if (this.unusable.size < 2) return undefined;
    return this.finish(
      new Closed("wrong version", `this browser and the server do not share ${this.carriers.join(" or ")}`),
    );
  }

  /** Ends every attempt but the winner. */
  finish<T>(winner: T): T {
    for (const { link } of this.attempts.splice(0)) if (link !== winner) link.close();
    return winner;
  }

  private hanging(since: number): boolean {
    return this.attempts.some((a) => a.link.carrier === "webtransport" && a.began >= since);
  }

  private start(carrier: Carrier, now: number, seat: Credentials & { endpoints: Endpoint[] }): void {
    const endpoint = seat.endpoints.find((e) => e.carrier === carrier && this.carriers.includes(carrier));
    const link = endpoint && this.dial(endpoint, seat);
    if (link) this.attempts.push({ link, began: now });
    else this.unusable.add(carrier);
  }
}
