import { after } from "../codec/bits.js";
import { div, millisecond, second } from "./time.js";

/** A frame that repeats the newest tick this late is no duplicate: the room stands still. */
const stillAfter = 200 * millisecond;
/** How long after a lost packet the link counts as lossy. */
const lossMemory = 5 * second;
/** About how many frames the loss is the average of. */
const lossWindow = 64;

/** What the frames since the latest Welcome have been like. */
export class Arrivals {
  /** When the newest came. */
  at = 0;
  /** These two go to the server. */
  frames = 0;
  mismatches = 0;
  /** Frames in a row that were refused. */
  failures = 0;
  /** live is set by the first frame after the bundle, still while the room is paused, and over once the match has ended. */
  live = false;
  still = false;
  over = false;
  loss = 0;
  /**
   * Frames were lost until shortly before lossyUntil, and inputs before echoUntil. A missing frame alone starts no
   * echoes, since a server that is late skips frames, and twice the packets would not help it.
   */
  lossyUntil = 0;
  echoUntil = 0;

  constructor(public newest: number) {}

  /** Whether frames are rare for a reason that is not the link. */
  get resting(): boolean {
    return this.still || this.over;
  }

  /** Counts the frames that are missing before one that came in steady play. */
  count(tick: number, at: number, sendEvery: number): void {
    const missed = Math.max(div(after(tick, this.newest), sendEvery) - 1, 0);
    if (missed > 0) {
      this.lossyUntil = at + lossMemory;
      if (at < this.echoUntil) this.echoUntil = this.lossyUntil;
    }
    for (let i = 0; i < Math.min(missed, lossWindow); i++) this.loss += (1 - this.loss) / lossWindow;
    this.loss -= this.loss / lossWindow;
  }

  applied(tick: number, at: number): void {
    this.newest = tick;
    this.at = at;
    this.failures = 0;
    this.live = true;
    this.still = false;
  }

  stale(tick: number, at: number): void {
    this.still ||= tick === this.newest && at - this.at >= stillAfter;
  }

  inputLost(at: number): void {
    this.echoUntil = at + lossMemory;
  }
}
