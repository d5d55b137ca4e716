import { Arrivals } from "./arrivals.js";
import { Clock } from "./clock.js";
import { Stats } from "./stats.js";

/** What the parts of a core share. */
export class State {
  /** The times of this poll and of the one before. */
  now = 0;
  polled = 0;
  /** When the caller was told to poll next, if it has asked since the latest poll. */
  wanted: number | undefined;
  arrived = new Arrivals(0);
  readonly clock = new Clock();
  readonly stats = new Stats();

  constructor(
    public loading: boolean,
    readonly margin: number,
  ) {}
}
