import type { Packet } from "./link.js";

/** A bad network to add to the real one. */
export interface Conditions {
  /** Added to the round trip, in milliseconds. */
  lag: number;
  /** The most that is added at random each way, in milliseconds. */
  jitter: number;
  /** The share of packets lost each way, from 0 to 1. */
  loss: number;
  /** Nothing passes, and no connection can be made. */
  unplugged: boolean;
}

/** Linux's shortest wait before TCP sends a segment again, in milliseconds. */
const leastResend = 200;
const maxResends = 5;
const maxHeld = 4096;

/** One direction of a bad network. What a stream loses is late, and holds up all behind it, but is never missing. */
export class Shaper {
  private held: Packet[] = [];
  private streamAt = -Infinity;

  constructor(
    private readonly conditions: Readonly<Conditions>,
    private readonly allOneStream: boolean,
    private readonly random: () => number,
  ) {}

  put(packet: Packet): void {
    const { lag, jitter, loss, unplugged } = this.conditions;
    let at = packet.at + lag / 2 + jitter * this.random();
    if (packet.reliable || this.allOneStream) {
      for (let i = 0; i < maxResends && this.random() < loss; i++) at += Math.max(leastResend, 1.5 * lag);
      at = Math.max(at, this.streamAt);
      this.streamAt = at;
    } else if (unplugged || this.random() < loss) {
      return;
    }
    if (!packet.reliable && this.held.length >= maxHeld) return;
    let index = this.held.length;
    while (index > 0 && this.held[index - 1]!.at > at) index--;
    this.held.splice(index, 0, { ...packet, at });
  }

  /** Gives the packets that are through by now. */
  take(now: number): Packet[] {
    if (this.conditions.unplugged) return [];
    const waiting = this.held.findIndex((p) => p.at > now);
    return this.held.splice(0, waiting < 0 ? this.held.length : waiting);
  }

  get empty(): boolean {
    return this.held.length === 0;
  }
}
