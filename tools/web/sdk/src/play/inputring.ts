import { after } from "../codec/bits.js";
import type { Stamped } from "../codec/coded.js";
import { clamp } from "../geometry.js";
import type { Controls } from "./controls.js";

/** One tick's input. */
export interface Made extends Stamped {
  sent: number;
  /** Marks a tick with no input, whose words are those that the server repeats. */
  skipped: boolean;
  /** Marks an input that left before its last moment. */
  timely: boolean;
}

/** The inputs of the ticks from first up to next, as far as they fit. */
export class InputRing {
  first: number;
  next: number;
  private readonly size: number;
  private readonly ring: Made[] = [];

  constructor(
    tick: number,
    tickRate: number,
    private readonly controls: Controls,
  ) {
    this.first = (tick + 1) >>> 0;
    this.next = this.first;
    this.size = 2 ** (32 - Math.clz32(3 * tickRate));
  }

  get empty(): boolean {
    return this.first === this.next;
  }

  at(tick: number): Made | undefined {
    return (this.next - tick - 1) >>> 0 < this.held() ? this.ring[tick & (this.size - 1)] : undefined;
  }

  /** The input that was made for a tick. */
  sent(tick: number): Made | undefined {
    const input = this.at(tick);
    return input?.skipped ? undefined : input;
  }

  /** The inputs that the ring still has of the ticks after the given one. */
  after(tick: number): Made[] {
    const length = clamp(after(this.next, tick + 1), 0, this.held());
    return Array.from({ length }, (_, i) => this.at(this.next - length + i)!);
  }

  push(input: Made): void {
    this.ring[this.next & (this.size - 1)] = input;
    this.next = (this.next + 1) >>> 0;
  }

  /** Passes over ticks, as the server does: with the last input's hold fields. */
  skip(ticks: number): void {
    if (this.empty || ticks >= this.size) {
      this.next = (this.next + ticks) >>> 0;
      this.first = this.next;
      return;
    }
    const words = this.controls.held(this.at(this.next - 1)!.words);
    for (let i = 0; i < ticks; i++) {
      this.push({ tick: this.next, made: 0, seen: 0, words, sent: 0, skipped: true, timely: false });
    }
  }

  /** How many ticks lie between the given one and the oldest that the ring has. */
  unknownAfter(tick: number): number {
    return clamp(after(this.next - this.held(), tick + 1), 0, this.size);
  }

  private held(): number {
    return Math.min((this.next - this.first) >>> 0, this.size);
  }
}
