import type { State } from "./state.js";
import { div, millisecond } from "./time.js";

/** A device that on average leaves more than this between polls is slow: under 20 frames a second. */
const slowPace = 50 * millisecond;
// A link is weak beyond any of these.
const weakLoss = 0.08;
const weakRTT = 250 * millisecond;
const weakJitter = 40 * millisecond;
const weakSilence = 400 * millisecond;

/** Tells a weak link from a slow device. */
export class Health {
  /** How long the caller keeps the client waiting: on average, and at worst of late. */
  private usual = 0;
  private worst = 0;

  /** Takes a poll that came elapsed after the one before, and late after it was wanted. */
  polled(elapsed: number, late: number): void {
    this.usual += div(late - this.usual, 8);
    this.worst = Math.max(late, this.worst - div(elapsed, 8));
  }

  get slow(): boolean {
    return this.usual > slowPace;
  }

  /** Judges a link in play. A busy device notices arrivals late, so what its pace explains is not held against it. */
  weak({ arrived, clock, now }: State, heard: number, spectator: boolean): boolean {
    const excuse = this.worst;
    // A spectator's round trip is only that of its Join, so it does not count.
    const far = !spectator && clock.rtt > weakRTT + 2 * excuse;
    const silent = now - heard > weakSilence + clock.period * clock.sendEvery + excuse;
    return far || silent || arrived.loss > weakLoss || clock.jitter > weakJitter + excuse;
  }
}
