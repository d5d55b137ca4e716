import type { Untyped } from "@tickhold/client";
import type { Kit } from "../kit.js";
import { disc, light, scatter, slab } from "../stage/paint.js";
import { h, sentence } from "../ui/dom.js";
import { colourOf } from "../ui/teams.js";
import { describe, Inspector } from "./show.js";

const digits = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);

/** The kit for a game that has none of its own. */
export const inspector = (game: string): Kit<Untyped> => ({
  title: sentence(game),
  blurb: "Shown and steered by the inspector, from the game's declaration alone.",
  poster(pen) {
    const random = scatter();
    slab(pen, 0, 0, 16, 7, "#131b33");
    for (let i = 0; i < 16; i++) {
      slab(pen, i, 0, 0.02, 7, "#9fb4ff30");
      slab(pen, 0, i, 16, 0.02, "#9fb4ff30");
      const [x, y] = [16 * random(), 7 * random()];
      light(pen, x, y, 0.8, colourOf(i), 0.5);
      disc(pen, x, y, 0.18, colourOf(i));
    }
  },
  keys: [],
  show: (setting) => new Inspector(setting),
  report: (report) => [report !== undefined && report !== null && h("pre", JSON.stringify(report, digits, 1))],
  moment: (event, match) => ({ text: describe(event, match), team: -1 }),
});
