import { after } from "../codec/bits.js";
import { type Stamped, writeInputs } from "../codec/coded.js";
import type { FrameMessage } from "../codec/messages.js";
import type { Shape } from "../codec/shape.js";
import type { Clock } from "./clock.js";
import { maxExtrapolation } from "./screen.js";

const maxInputs = 64;
/** What fits an unreliable message beside its framing. */
const maxBytes = 936;
/** How late a poll may be and still make every input, in milliseconds. Older ticks are skipped, so there is no burst. */
const catchUp = 100;

interface Made extends Stamped {
  /** When it was first sent, or undefined for a tick that was skipped, whose words are those that the server repeats. */
  sent: number | undefined;
}

/** What the player is doing now. It outlives a Welcome, so keys that are held stay held. */
export class Controls {
  readonly words: Int32Array;
  /** When the change that no input has carried yet was made. */
  pressed: number | undefined;
  private acting = false;
  private readonly holds: boolean[];

  constructor(readonly shape: Shape) {
    this.words = new Int32Array(shape.size);
    this.holds = shape.fields.flatMap((f) => (f.kind.endsWith("64") ? [f.hold, f.hold] : [f.hold]));
  }

  set(input: object, at: number): void {
    for (const [i, word] of this.shape.toWords(input, "input").entries()) {
      if (word === this.words[i] || (word === 0 && !this.holds[i])) continue;
      // The stamp is that of an action, if there is one, since that is what lag compensation judges.
      if (!this.acting) this.pressed = at;
      this.acting ||= !this.holds[i];
      this.words[i] = word;
    }
  }

  /** The words without their actions. */
  held(words: Int32Array): Int32Array {
    return words.map((word, i) => (this.holds[i] ? word : 0));
  }

  /** Gives the input for a tick, after which only its hold fields last. */
  take(): Int32Array {
    const words = this.words.slice();
    this.words.set(this.held(words));
    this.pressed = undefined;
    this.acting = false;
    return words;
  }
}

/** The inputs since a Welcome, one for each tick. */
export class Inputs {
  /** The tick that the next input is for, and the newest that the server has. */
  next: number;
  confirmed: number;
  /** How late the caller has lately been in polling, in milliseconds. */
  private slack = 0;
  /** Inputs before this tick were timed by a clock that has since started again. */
  private anchored: number;
  private readonly made: Made[] = [];

  constructor(
    readonly controls: Controls,
    private readonly clock: Clock,
  ) {
    this.confirmed = clock.base;
    this.anchored = (clock.base + 1) >>> 0;
    this.next = this.anchored;
    controls.take();
  }

  /** The words that the server plays at a tick, if all goes well. */
  wordsAt(tick: number): Int32Array {
    return this.at(tick)?.words ?? new Int32Array(this.controls.shape.size);
  }

  anchor(): void {
    this.anchored = this.next;
  }

  /** Makes the inputs that are due, as far as the server would take them from a client whose newest frame is newest. */
  make(now: number, newest: number, margin: number, before: (tick: number) => void): number {
    const { clock, controls } = this;
    const late = now - clock.due(this.next);
    if (late < 0) return 0;
    const first = this.made.length === 0;
    if (!first) this.slack = Math.min(Math.max(late, this.slack * 0.99), catchUp);
    let count = 0;
    const horizon = clock.since(newest) + 1000 + Math.min(clock.rtt, 1000);
    while (clock.due(this.next) <= now && clock.since(this.next) < horizon) {
      const tick = this.next;
      const overdue = now - clock.due(tick);
      const repeated = controls.held(this.wordsAt(tick - 1));
      if (overdue > (first ? clock.period : Math.max(catchUp, clock.period))) {
        this.push({ tick, made: 0, seen: 0, words: repeated, sent: undefined });
        continue;
      }
      // A change that would miss its tick waits for the next, so that the server plays what was predicted.
      const doomed = clock.misses(tick, now) && now - (controls.pressed ?? now) < 2 * catchUp;
      if (!doomed) before(tick);
      const pressed = Math.min(Math.max(doomed ? now : (controls.pressed ?? now), now - 1000), now);
      const age = (ticks: number) => Math.max(Math.round((after(tick, clock.base) - ticks) * 256), 0);
      const shown = Math.min(clock.shownTicks(pressed), after(newest, clock.base) + maxExtrapolation);
      const made = age(clock.serverTicks(pressed));
      this.push({
        tick,
        made,
        seen: Math.max(age(shown), made),
        words: doomed ? repeated : controls.take(),
        sent: now,
      });
      clock.steer(margin + this.slack);
      count++;
    }
    return count;
  }

  /** Codes the inputs that the server lacks, or the newest of them that fit. */
  unconfirmed(): { first: number; data: Uint8Array } {
    let batch = this.made.filter((m) => m.sent !== undefined && after(m.tick, this.confirmed) > 0).slice(-maxInputs);
    for (;;) {
      const data = writeInputs(this.controls.shape, batch);
      if (data.length <= maxBytes) return { first: batch[0]?.tick ?? 0, data };
      batch = batch.slice(Math.ceil(batch.length / 4));
    }
  }

  /** Takes what a frame says of the inputs, and reports whether its own tick's came too late. */
  confirm({ inputAck, lead, tick }: FrameMessage, at: number): boolean {
    const sent = inputAck === undefined ? undefined : this.at(inputAck)?.sent;
    if (inputAck !== undefined && sent !== undefined && after(inputAck, this.confirmed) > 0) {
      this.confirmed = inputAck;
      if (after(inputAck, this.anchored) >= 0) this.clock.inputArrived(inputAck, sent, lead, tick, at);
    }
    return this.at(tick)?.sent !== undefined && after(tick, this.confirmed) > 0;
  }

  private at(tick: number): Made | undefined {
    return this.made[this.made.length - after(this.next, tick)];
  }

  private push(input: Made): void {
    if (this.made.push(input) * this.clock.period > 3000) this.made.shift();
    this.next = (input.tick + 1) >>> 0;
  }
}
