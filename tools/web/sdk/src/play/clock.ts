import { after } from "../codec/bits.js";
import { clamp } from "../geometry.js";

// Times are in milliseconds.
const leastMargin = 4;
/** Caps a round trip that was taken from Join to Welcome, since resends may have stretched it. */
const longestGuess = 400;
/** A clock that is off by more than this jumps instead of sliding. */
const farOff = 300;
/** The last moment to send is the second earliest of so many measurements. */
const samples = 40;

/**
 * Relates the client's time to the server's ticks. Each offset is a moment that belongs to the tick base, and that of
 * another tick is since(tick) later.
 */
export class Clock {
  rtt: number;
  jitter = 0;
  /** When a frame arrives on average, when it is shown, and when an input is made. */
  private arrival: number;
  private shown: number;
  private making: number;
  private deadlines: number[] = [];
  private deadline = Infinity;
  private slewedAt: number;

  constructor(
    readonly base: number,
    readonly period: number,
    private readonly sendEvery: number,
    at: number,
    roundTrip: number,
  ) {
    this.rtt = Math.min(roundTrip, longestGuess);
    this.arrival = at;
    this.slewedAt = at;
    this.shown = at + this.drawDelay(false);
    this.making = this.target(0);
  }

  since(tick: number): number {
    return after(tick, this.base) * this.period;
  }

  /** When the input for a tick is to be made. */
  due(tick: number): number {
    return this.making + this.since(tick);
  }

  /** Whether an input that leaves now will miss its tick. */
  misses(tick: number, now: number): boolean {
    return now > this.deadline + this.since(tick);
  }

  /** The server's time at a moment, and the time on the screen, in ticks after base. */
  serverTicks(at: number): number {
    return (at - this.arrival + this.rtt / 2) / this.period;
  }

  shownTicks(at: number): number {
    return (at - this.shown) / this.period;
  }

  /** Starts again from one frame: the first after a Welcome, which came at any point of a tick, or after a pause. */
  anchor(tick: number, at: number): void {
    const moved = at - this.since(tick) - this.arrival;
    this.arrival += moved;
    if (Math.abs(moved) > this.period * this.sendEvery) {
      this.shown += moved;
      this.making += moved;
    }
    this.deadlines = [];
    this.deadline = Infinity;
  }

  frameArrived(tick: number, at: number): void {
    const miss = at - this.since(tick) - this.arrival;
    // A busy page hears of frames late and never early, so an early one says more.
    this.arrival += miss / (miss < 0 ? 4 : 12);
    this.jitter += (Math.abs(miss) - this.jitter) / 16;
  }

  /** Takes the server's word, in a frame that arrived at a time, that an input came lead before its tick. */
  inputArrived(tick: number, sent: number, lead: number, frame: number, at: number): void {
    const deadline = sent + lead - this.since(tick);
    if (this.deadlines.push(deadline) > samples) this.deadlines.shift();
    this.rtt += (Math.max(at - this.since(frame) - deadline, 0) - this.rtt) / Math.min(this.deadlines.length, 8);
    const sorted = [...this.deadlines].sort((a, b) => a - b);
    this.deadline = sorted[sorted.length < 8 ? 0 : 1]!;
  }

  /** Makes the next tick a little longer or shorter, for inputs to have margin to spare. Far too late, it jumps. */
  steer(margin: number): void {
    const off = this.target(margin) - this.making;
    const far = off < -1.5 * this.period || off > farOff;
    this.making += far ? off : clamp(off < 0 ? off : off / 4, -this.period / 4, this.period / 8);
  }

  /** Brings the screen's delay nearer to where it should be, running it at between 0.6 and 1.1 times real time. */
  slew(now: number, lossy: boolean): void {
    const elapsed = Math.max(now - this.slewedAt, 0);
    const off = this.arrival + this.drawDelay(lossy) - this.shown;
    const slowest = off > this.period * this.sendEvery ? 0.4 : 0.1;
    this.shown += off < -farOff || off > 3 * farOff ? off : clamp(off, -elapsed / 10, elapsed * slowest);
    this.slewedAt = now;
  }

  private target(margin: number): number {
    const last = this.deadlines.length > 0 ? this.deadline : this.arrival - this.rtt - this.period;
    return last - margin - leastMargin;
  }

  /** 2 ticks on a steady link and 3 on a rough one, or as much more as frames are rarer than ticks. */
  private drawDelay(lossy: boolean): number {
    const frame = this.period * this.sendEvery;
    return this.period + frame + (lossy ? frame : Math.min(2 * this.jitter, frame));
  }
}
