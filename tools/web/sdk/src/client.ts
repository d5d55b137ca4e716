import { dialBrowser } from "./carrier/browser.js";
import { Line } from "./carrier/line.js";
import { Closed, type Packet } from "./carrier/link.js";
import type { Conditions } from "./carrier/shaper.js";
import { after, Malformed } from "./codec/bits.js";
import { readRun, writeCommand } from "./codec/coded.js";
import { Misfit, type Types, type Untyped } from "./codec/declaration.js";
import * as wire from "./codec/messages.js";
import { parseJSON, splitSequence, unpack } from "./codec/pack.js";
import { Receiver } from "./codec/views.js";
import type { Seat } from "./lobby.js";
import { type GameEvent, type Match, matchOf, type Result, readRoster } from "./match.js";
import type { Options, Recovery, Status, Wait } from "./options.js";
import { Controls } from "./play/inputs.js";
import { Round, type RoundSetup } from "./play/round.js";
import { type Scene, sceneOf } from "./play/screen.js";
import { Stats } from "./play/stats.js";

// Times are in milliseconds.
const [silence, welcomeTime, gapPatience] = [1000, 5000, 2000];
/** After so long without a poll, the connection may have died unnoticed, as when a phone sleeps. */
const longSleep = 10_000;
const [bundleStep, fullStep, forcedStep] = [0, 1, 2];
const [maxMismatches, maxFailedWelcomes] = [10, 5];

/** Every field of an input or a command may be left out, and is then 0. */
export type Sparse<V> = V extends Uint8Array ? V : V extends object ? { [K in keyof V]?: Sparse<V[K]> } : V;

/**
 * One seat in a match. Nothing happens but in poll, and every time is an argument, in milliseconds as from
 * performance.now(). `run` does the polling for a page.
 */
export class Client<T extends Types = Untyped> {
  status: Status = "connecting";
  /** Why the client closed: a Closed, a LobbyError, a Misfit or a Malformed. */
  error: Error | undefined;
  match: Match | undefined;
  result: Result | undefined;
  /** While this is set the seat counts as loading, and no input is sent. */
  loading: boolean;
  readonly stats = new Stats();
  /** Change these at any time to play on a worse network. */
  readonly conditions: Conditions = { lag: 0, jitter: 0, loss: 0, unplugged: false };

  private readonly line: Line;
  private receiver: Receiver | undefined;
  private controls: Controls | undefined;
  private round: Round | undefined;
  private now: number | undefined;
  private heard = 0;
  private waitingSince = 0;
  private nextEvent = 0;
  /** When a later event than the next came. One that was sent before a Welcome can overtake it. */
  private gapAt = Infinity;
  private joining = { step: bundleStep, at: 0, failures: 0, fresh: false, missedEvents: 0 };
  private restoredTick: number | undefined;
  /** The latest Wait since the latest Join, and when the first and the latest came. */
  private told: { wait: Wait; first: number; at: number } | undefined;

  constructor(private readonly options: Options<T>) {
    const { seat, lobby, dial = dialBrowser, carriers = ["webtransport", "websocket"], random = Math.random } = options;
    this.line = new Line({ seat, lobby, dial, carriers, random, conditions: this.conditions });
    this.loading = options.loading ?? false;
  }

  /** The seat with its newest ticket. */
  get seat(): Seat {
    return this.line.seat;
  }

  /** Set while the client is syncing because it must wait out the spectators' delay. */
  get waiting(): Wait | undefined {
    return this.status === "syncing" ? this.told?.wait : undefined;
  }

  /** The lobby's word to the player while the match is on hold. The client waits for as long as that lasts. */
  get parked(): string | undefined {
    return this.line.parked?.message;
  }

  /** Reads what has arrived, calls the hooks, and sends what is due. Call it every few milliseconds. */
  poll(now: number): void {
    if (this.status === "closed") return;
    const slept = now - (this.now ?? now);
    if (this.now === undefined || slept > silence) this.waitingSince = now;
    this.now = now;
    if (slept > longSleep) this.line.drop(now);
    // What piled up is not played through: the answer to this Join has the present and the events in between.
    else if (slept > silence && this.status === "playing") this.join(bundleStep);
    if (this.line.connect(now)) {
      this.joining.fresh = true;
      this.stats.carrier = this.line.carrier;
      this.join(this.joining.step);
    }
    for (const packet of this.line.receive(now)) this.receive(packet);
    this.watch(now);
    const input = this.status === "playing" && this.round?.speak(now, this.nextEvent, this.loading);
    if (input) this.send(input, false);
    this.line.flush(now);
  }

  /**
   * Says what the player does, and when the keys were pressed. Hold fields last until the next call. An action goes
   * out once, with the next tick, even if a later call no longer has it.
   */
  setInput(input: Sparse<T["input"]>, at: number): void {
    this.controls?.set(input as object, at);
  }

  /** Sends a command, and reports whether there was a link for it. It is lost if that link is. */
  command<N extends keyof T["commands"] & string>(name: N, value: Sparse<T["commands"][N]>): boolean {
    if (this.status !== "playing" || !this.match || this.match.seat < 0) return false;
    this.send(wire.buildCommand(writeCommand(this.match.declaration.commands, name, value as object)), true);
    return true;
  }

  /** What to draw: others interpolated 2 to 3 ticks late, and the player's own row predicted. */
  draw(now: number): Scene<T> | undefined {
    return this.round?.draw(now) as Scene<T> | undefined;
  }

  /** The newest view, exactly as the server sent it. */
  latest(): Scene<T> | undefined {
    const view = this.receiver?.shown;
    return view && (sceneOf(this.match!.declaration, view) as Scene<T>);
  }

  /** The player's own row after its newest input. Don't change it. */
  predicted(): T["predicted"] | undefined {
    return this.round?.prediction?.current() as T["predicted"] | undefined;
  }

  /** Gives the seat up for good. Without a link to say so on, only Lobby.leave can. */
  leave(): void {
    Object.assign(this.conditions, { lag: 0, jitter: 0, loss: 0 });
    this.send(wire.buildLeave(), true);
    this.line.flush(Infinity);
    this.close();
  }

  /** Disconnects. The seat is kept, and a new Client can take it. */
  close(): void {
    this.end(new Closed("left"));
  }

  private end(why: Error): void {
    if (this.status === "closed") return;
    this.line.drop(this.now ?? 0);
    this.error = why;
    this.enter("closed");
  }

  private enter(status: Status): void {
    if (status === this.status || this.status === "closed") return;
    if (this.status === "playing") this.waitingSince = this.now ?? 0;
    this.status = status;
    if (status !== "playing") this.stats.weak = true;
    this.options.onStatus?.(status);
  }

  private send(message: Uint8Array, reliable: boolean): void {
    this.stats.bytesOut += message.length;
    this.line.send(message, reliable, this.now ?? 0);
  }

  private watch(now: number): void {
    const playing = this.status === "playing";
    const unanswered = now - (this.told?.at ?? this.joining.at);
    if (playing ? now - this.heard > silence : this.line.carrier && unanswered > welcomeTime) this.line.drop(now);
    if (this.line.parked) this.waitingSince = Math.max(this.waitingSince, this.line.parked.at);
    if (this.line.ended) this.end(this.line.ended);
    else if (!playing && now - this.waitingSince > (this.options.patience ?? 120_000)) {
      this.end(new Closed("timed out", "the server could not be reached"));
    } else if (!this.line.carrier) this.enter(this.round ? "reconnecting" : "connecting");
    else if (playing && this.round!.failures >= maxMismatches) this.join(fullStep);
    else if (playing && now - this.gapAt > gapPatience) this.join(bundleStep);
  }

  private join(step: number): void {
    const { epoch = 0, declarationHash = "", contentHash = "" } = this.match ?? {};
    const held = { epoch, tick: this.stats.tick, nextEvent: this.nextEvent, declarationHash, contentHash };
    this.joining.step = step;
    this.joining.at = this.now ?? 0;
    this.told = undefined;
    this.send(wire.buildJoin({ step, ...held }), true);
    this.enter("syncing");
  }

  private receive({ data, at }: Packet): void {
    this.stats.bytesIn += data.length;
    const welcome = data[0] === wire.Kind.Welcome;
    const wait = data[0] === wire.Kind.Wait;
    if (this.status !== (welcome || wait ? "syncing" : "playing")) return;
    try {
      if (wait) {
        this.takeWait(data, at);
        return;
      }
      if (welcome) this.takeWelcome(data, at);
      else this.take(data, at);
      this.heard = Math.max(this.heard, at);
    } catch (error) {
      if (error instanceof Misfit) this.end(error);
      else if (error instanceof Malformed) this.refuse(data[0], error);
      else throw error;
    }
  }

  private refuse(kind: number | undefined, error: Malformed): void {
    this.stats.malformed++;
    if (kind === wire.Kind.Frame || kind === wire.Kind.Wait) return;
    this.joining.failures++;
    if (this.joining.failures >= maxFailedWelcomes) this.end(error);
    else this.join(kind === wire.Kind.Welcome ? Math.min(this.joining.step + 1, forcedStep) : bundleStep);
  }

  private take(message: Uint8Array, at: number): void {
    switch (message[0]) {
      case wire.Kind.Frame:
        this.round!.takeFrame(wire.readFrame(message, this.stats.tick), at, this.now ?? at);
        break;
      case wire.Kind.Events:
        this.takeEvents(message);
        break;
      case wire.Kind.Roster:
        this.match!.roster = readRoster(wire.readData(message));
        break;
      case wire.Kind.Resync:
        this.join(bundleStep);
        break;
      case wire.Kind.Result:
        if (this.result) break;
        this.result = parseJSON<Result>(unpack(wire.readData(message)));
        this.options.onResult?.(this.result);
    }
  }

  private takeEvents(message: Uint8Array): void {
    const run = wire.readEvents(message);
    if (after(run.first, this.nextEvent) > 0) this.gapAt = Math.min(this.gapAt, this.now ?? 0);
    for (const event of readRun(this.match!.declaration.events, run)) {
      if (event.number !== this.nextEvent) continue;
      this.nextEvent = (this.nextEvent + 1) >>> 0;
      this.gapAt = Infinity;
      this.stats.events++;
      this.options.onEvent?.({ ...event, epoch: this.match!.epoch } as GameEvent<T>);
    }
  }

  private takeWait(message: Uint8Array, at: number): void {
    const said = parseJSON<Partial<Wait> | null>(wire.readData(message));
    const wait = { delay: Number(said?.delay ?? 0), left: Number(said?.left ?? 0) };
    this.told = { wait, first: this.told?.first ?? at, at };
    // The server is there, so time spent waiting is not time spent failing to reach it.
    this.waitingSince = this.now ?? at;
  }

  private takeWelcome(message: Uint8Array, at: number): void {
    const { stats, joining, options } = this;
    const w = wire.readWelcome(message);
    const match = matchOf(w, this.match, options.schema);
    if (this.match && this.match.epoch !== match.epoch) this.restoredTick = w.restoredTick;
    joining.missedEvents += w.missedEvents;
    stats.eventsLost += w.missedEvents;
    const receiver = new Receiver(match.declaration, match.tickRate);
    [this.match, this.receiver, this.nextEvent, this.gapAt] = [match, receiver, w.nextEvent, Infinity];
    const frames = this.replay(receiver, w);
    if (this.controls?.shape !== match.declaration.input) this.controls = new Controls(match.declaration.input);
    const returning = this.round !== undefined;
    const setup: RoundSetup = {
      match,
      receiver,
      stats,
      controls: this.controls,
      move: options.predict?.(match) as RoundSetup["move"],
      margin: options.margin ?? 0,
      beforeInput: (tick) => options.onInput?.(tick),
      corrected: (distance) => options.onCorrection?.(distance),
    };
    this.round = new Round(setup, at, Math.max((this.told?.first ?? at) - joining.at, 0));
    const { step, missedEvents } = joining;
    const news = { away: at - this.heard, frames, bytes: w.bundle.length, step, missedEvents };
    if (returning) this.recovered({ ...news, restoredTick: this.restoredTick });
    this.joining = { step: bundleStep, at, failures: 0, fresh: false, missedEvents: 0 };
    this.restoredTick = undefined;
    this.enter("playing");
  }

  private replay(receiver: Receiver, w: wire.WelcomeMessage): number {
    let frames = 0;
    for (const item of splitSequence(unpack(w.bundle))) {
      if (item[0] === wire.Kind.Events) this.takeEvents(item);
      if (item[0] !== wire.Kind.Frame) continue;
      const outcome = receiver.apply(wire.readFrame(item, w.tick), this.joining.step === forcedStep);
      if (outcome === "mismatch") this.stats.mismatches++;
      if (outcome !== "kept") throw new Malformed(`a frame of the bundle failed: ${outcome}`);
      frames++;
    }
    if (receiver.shown?.tick !== w.tick) throw new Malformed("the bundle does not reach the room's tick");
    return frames;
  }

  private recovered(recovery: Recovery): void {
    this.stats.recoveries++;
    this.stats.replayed += recovery.frames;
    if (this.joining.fresh) this.stats.reconnects++;
    if (recovery.step === forcedStep) this.stats.forced++;
    this.options.onRecovery?.(recovery);
  }
}

/**
 * Polls a client from a timer until it closes. It pauses while the page is hidden, where timers are too slow to play
 * by: the server's autopilot takes over, and the client resynchronises on return.
 */
export function run(client: Pick<Client<Types>, "poll" | "status">): void {
  const timer = setInterval(() => {
    if (client.status === "closed") clearInterval(timer);
    else if (!globalThis.document?.hidden) client.poll(performance.now());
  }, 4);
}
