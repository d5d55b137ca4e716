import type { Endpoint } from "./carrier/link.js";

/** All that a client needs to connect. It is plain JSON, so a page can keep it in sessionStorage over a reload. */
export interface Seat {
  room: string;
  game: string;
  map: string;
  /** -1 for a spectator. */
  seat: number;
  team: number;
  role: "player" | "spectator";
  account: string;
  ticket: string;
  secret: string;
  rejoin: string;
  endpoints: Endpoint[];
}

/** What to play. Every field may be left out. */
export interface Search {
  game?: string;
  map?: string;
  players?: number;
  name?: string;
  /** Reaches the game as the seat's data, such as a role. */
  data?: unknown;
  build?: string;
  party?: string;
  party_size?: number;
  bots?: "now" | "later" | "never";
  team?: number;
}

export interface SearchStatus {
  state: "waiting" | "ready";
  token?: string;
  code?: string;
  host?: boolean;
  names?: string[];
  found?: number;
  needed?: number;
  seconds?: number;
  seat?: Seat;
}

export interface Catalog {
  games: {
    name: string;
    version: string;
    default_map: string;
    maps: {
      name: string;
      players: number;
      min_players: number;
      max_players: number;
      teams: number;
      tick_rate: number;
    }[];
  }[];
  dev: boolean;
  guests: boolean;
}

export interface LiveRoom {
  id: string;
  game: string;
  map: string;
  phase: string;
  seconds: number;
  players: number;
  seats: number;
  spectators: number;
  /** How many seconds late they see the match. Where that is over 2, summary is empty. */
  spectator_delay: number;
  summary: string;
}

export interface Session {
  account: string;
  name: string;
  token: string;
  expires: string;
}

/** The lobby's refusal. `code` is for programs, such as "no_match", and the message for people. */
export class LobbyError extends Error {
  override name = "LobbyError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** A rejoin that takes longer than this, in milliseconds, is stuck behind an outage. */
const rejoinTime = 3000;

/** A server's lobby. Each method is one of its calls. */
export class Lobby {
  private readonly base: string;

  /** token is a login's. The calls that log in set it. */
  constructor(
    url: string,
    public token = "",
  ) {
    this.base = url.replace(/\/+$/, "");
  }

  games(): Promise<Catalog> {
    return this.call("GET", "/games");
  }

  guest(name = ""): Promise<Session> {
    return this.call("POST", "/auth/guest", { name });
  }

  /** Logs in with a JWT of the studio's own login. */
  login(token: string, name = ""): Promise<Session> {
    return this.call("POST", "/auth/login", { token, name });
  }

  queue(search: Search = {}): Promise<SearchStatus> {
    return this.call("POST", "/match/queue", search);
  }

  /** Opens a private room, whose status has the code that lets friends in. */
  host(search: Search = {}): Promise<SearchStatus> {
    return this.call("POST", "/match/private", search);
  }

  join(code: string, search: Search = {}): Promise<SearchStatus> {
    return this.call("POST", `/match/private/${encodeURIComponent(code)}`, search);
  }

  start(code: string): Promise<SearchStatus> {
    return this.call("POST", `/match/private/${encodeURIComponent(code)}/start`);
  }

  /** Follows a search until it has a seat. */
  async seated(from: SearchStatus, each?: (status: SearchStatus) => void, signal?: AbortSignal): Promise<Seat> {
    let status = from;
    while (!status.seat) {
      each?.(status);
      status = await this.call("GET", "/match/queue?wait=20", undefined, { signal });
    }
    return status.seat;
  }

  cancel(): Promise<void> {
    return this.call("DELETE", "/match/queue");
  }

  /** Gets a fresh seat for an old one, or with none for the login's current match. */
  rejoin(seat?: Seat): Promise<Seat> {
    return this.call("POST", "/match/rejoin", undefined, {
      token: seat?.rejoin,
      signal: AbortSignal.timeout(rejoinTime),
    });
  }

  leave(seat?: Seat): Promise<void> {
    return this.call("POST", "/match/leave", undefined, { token: seat?.rejoin });
  }

  async rooms(): Promise<LiveRoom[]> {
    return (await this.call<{ rooms: LiveRoom[] | null }>("GET", "/rooms")).rooms ?? [];
  }

  spectate(room: string): Promise<Seat> {
    return this.call("POST", `/rooms/${encodeURIComponent(room)}/spectate`);
  }

  /** Downloads a match's frames for a Replay: as a seat or a team saw it, or with no fog. */
  async frames(room: string, view: { seat?: number; team?: number } = {}): Promise<Uint8Array> {
    const query = view.seat !== undefined ? `?seat=${view.seat}` : view.team !== undefined ? `?team=${view.team}` : "";
    const reply = await this.request("GET", `/replays/${encodeURIComponent(room)}/frames${query}`);
    return new Uint8Array(await reply.arrayBuffer());
  }

  /** Makes any other call that answers with JSON. */
  async call<T>(
    method: string,
    path: string,
    body?: object,
    options?: { token?: string; signal?: AbortSignal },
  ): Promise<T> {
    const reply = await this.request(method, path, body, options);
    const value = reply.status === 204 ? undefined : await reply.json();
    if (value?.token) this.token = value.token;
    return value;
  }

  private async request(
    method: string,
    path: string,
    body?: object,
    options?: { token?: string; signal?: AbortSignal },
  ) {
    const token = options?.token ?? this.token;
    const headers = {
      ...(body && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    };
    const reply = await fetch(this.base + path, {
      method,
      headers,
      body: body && JSON.stringify(body),
      signal: options?.signal,
    });
    if (reply.ok) return reply;
    const problem = await reply.json().catch(() => ({}));
    throw new LobbyError(
      reply.status,
      problem.code ?? "unavailable",
      problem.message ?? `the lobby answered ${reply.status}`,
    );
  }
}
