import { after } from "../codec/bits.js";
import { type Numbered, readRun } from "../codec/coded.js";
import { readEvents } from "../codec/messages.js";
import type { Shape } from "../codec/shape.js";
import { second } from "./time.js";

/** How long events may be missing from the run before the client asks for them. */
const gapPatience = 2 * second;

/** Lets each of a seat's events through once, in order. */
export class Events {
  next = 0;
  /** When a later event than the next came. One that was sent before a Welcome can overtake it. */
  private gapAt: number | undefined;

  restart(next: number): void {
    this.next = next;
    this.gapAt = undefined;
  }

  take(shapes: readonly Shape[], message: Uint8Array, now: number, deliver: (event: Numbered) => void): void {
    const run = readEvents(message);
    if (after(run.first, this.next) > 0) {
      this.gapAt ??= now;
      return;
    }
    for (const event of readRun(shapes, run)) {
      if (event.number !== this.next) continue;
      this.restart((this.next + 1) >>> 0);
      deliver(event);
    }
  }

  overdue(now: number): boolean {
    return this.gapAt !== undefined && now - this.gapAt > gapPatience;
  }
}
