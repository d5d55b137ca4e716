import type { Scene, Vec2 } from "@tickhold/client";
import type { Hero, Types, Unit } from "../generated/moba.js";
import type { Setting } from "../kit.js";
import { above, apart, around, bearing, mix } from "../stage/layer.js";
import { Memory, type Trace } from "../stage/memory.js";
import { shade, turn } from "../stage/paint.js";
import { colourOf, gold, nameOf } from "../ui/teams.js";
import { bodies, feet, paintRuin } from "./art.js";
import { abilities } from "./panel.js";
import { type Content, kinds } from "./rules.js";

export type Actor = Hero | Unit;
export type Target = Hero["striking"];

/** Half the height of each kind's picture. */
export const sizes = { hero: 1350, melee: 780, ranged: 780, neutral: 1400, tower: 2800, base: 3300 };

export const isHero = (a: Actor): a is Hero => "level" in a;
export const kindOf = (a: Actor) => kinds[a.kind] ?? "melee";
export const isBuilding = (a: Actor): boolean => kindOf(a) === "tower" || kindOf(a) === "base";
export const chest = (a: Actor): Vec2 => above(a.pos, 0.55 * sizes[kindOf(a)]);
export const targetOf = (a: Actor | undefined): Target => ({
  hero: a && isHero(a) ? a.id : 0,
  unit: a && !isHero(a) ? a.id : 0,
});

export const find = (scene: Scene<Types>, { hero, unit }: Target): Actor | undefined =>
  hero ? scene.heroes.find((h) => h.id === hero) : unit ? scene.units.find((u) => u.id === unit) : undefined;

/** Draws heroes, creeps and buildings, and what their rows say has just happened. */
export class Actors {
  private readonly heroes = new Memory<Actor>();
  private readonly units = new Memory<Actor>();

  constructor(
    private readonly setting: Setting<Types>,
    private readonly m: Content,
  ) {}

  draw(scene: Scene<Types>, me: Hero | undefined, dt: number): void {
    for (const a of [...scene.units, ...scene.heroes].sort((p, q) => p.pos.y - q.pos.y)) {
      const trace = (isHero(a) ? this.heroes : this.units).note(a, dt);
      const foe = this.aimOf(scene, a);
      const heading = foe ? foe.x - a.pos.x : a.pos.x - trace.was.pos.x;
      if (Math.abs(heading) > 5 || trace.facing === 0) trace.facing = Math.sign(heading) || (a.team === 1 ? -1 : 1);
      const step = apart(a.pos, trace.was.pos);
      if (dt > 0) trace.stride = step > 2 ? trace.stride + step / 260 : 0;
      this.react(trace, a === me);
      if (!isBuilding(a)) this.strike(trace, foe, dt);
      if (a.hp > 0) this.drawBody(trace, foe, a === me);
      else if (isBuilding(a))
        this.setting.stage.floor.put(this.setting.stage.art.of("ruin", paintRuin), a.pos, 0.6 * sizes[kindOf(a)]);
      if (isHero(a)) this.drawHero(scene, a, trace.was as Hero, a === me);
      else if (a.hp > 0 && a.stunUntil > scene.globals[0]!.clock) this.drawStars(a);
    }
    this.heroes.finish();
    this.units.finish();
  }

  /** Where a body's blows land. A unit's row has only their direction. */
  private aimOf(scene: Scene<Types>, a: Actor): Vec2 | undefined {
    if (isHero(a)) return find(scene, a.striking)?.pos;
    const { range, radius } = this.m.units[kindOf(a)];
    return a.facing === 0 ? undefined : around(a.pos, ((a.facing - 1) * turn) / 16, range + radius);
  }

  private react(trace: Trace<Actor>, own: boolean): void {
    const { stage, hud } = this.setting;
    const { was, is: a } = trace;
    if (a.hp >= was.hp) return;
    trace.flash = 1;
    if (own) {
      hud.hurt();
      hud.sound.play("hit", 0.6);
    }
    if (a.hp > 0) return;
    const size = sizes[kindOf(a)];
    stage.effects.sparks(chest(a), colourOf(a.team), size / 80, 1.8 * size);
    stage.effects.ember(chest(a), colourOf(a.team), size, 0.7, 1200);
    if (isHero(a) || isBuilding(a)) stage.effects.wave(a.pos, colourOf(a.team), 2.2 * size, 0.8);
    if (isBuilding(a) && apart(a.pos, stage.camera.at) < 20_000) stage.camera.shake(12);
  }

  /** A hero's row counts its blows. Those of other units are acted out at their kind's pace. */
  private strike(trace: Trace<Actor>, foe: Vec2 | undefined, dt: number): void {
    const { effects, lights, art } = this.setting.stage;
    const a = trace.is;
    trace.swing += dt;
    const due = isHero(a)
      ? a.swings !== (trace.was as Hero).swings
      : 1000 * trace.swing >= this.m.units[kindOf(a)].period;
    if (!foe || !due || a.hp === 0) return;
    trace.swing = 0;
    const [from, to, tint] = [chest(a), above(foe, 550), shade(colourOf(a.team), 0.4)];
    if (isHero(a)) effects.beam(around(from, -Math.PI / 2 + 0.7 * trace.facing, 1050), to, tint, 380, 0.25);
    else if (kindOf(a) === "ranged")
      effects.add(0.2, (t) =>
        lights.put(art.glow, mix(from, to, t), 330, { tint, angle: bearing(from, to), stretch: 2 }),
      );
    effects.sparks(to, tint, isHero(a) ? 6 : 3, 800);
  }

  private drawBody(
    { is: a, age, flash, swing, stride, facing }: Trace<Actor>,
    foe: Vec2 | undefined,
    own: boolean,
  ): void {
    const { stage } = this.setting;
    const [kind, tint] = [kindOf(a), colourOf(a.team)];
    const size = sizes[kind];
    const texture = stage.art.of(`${kind} ${a.team}`, (pen) => bodies[kind](pen, tint), isBuilding(a) ? 512 : 256);
    const lunge = foe && !isBuilding(a) ? Math.sin(Math.PI * Math.min(swing / 0.22, 1)) : 0;
    const at = foe ? around(a.pos, bearing(a.pos, foe), 260 * lunge) : a.pos;
    const alpha = Math.min(0.2 + 5 * age, 1);
    const lift = (isBuilding(a) ? feet - 0.12 : feet) * size + 110 * Math.abs(Math.sin(stride));
    const look = { lift, stretch: isBuilding(a) ? 1 : facing, angle: 0.05 * Math.sin(stride) + 0.22 * lunge * facing };
    stage.shadow(a.pos, 0.38 * size, alpha, 1.8);
    if (isHero(a))
      stage.floor.put(stage.art.ring, a.pos, 520, { tint: own ? gold : tint, alpha: 0.9 * alpha, stretch: 1.7 });
    stage.bodies.put(texture, at, size, { ...look, alpha });
    if (flash > 0) stage.lights.put(texture, at, size, { ...look, alpha: isBuilding(a) ? flash / 3 : flash });
    if (isBuilding(a))
      stage.lights.put(stage.art.glow, a.pos, 0.6 * size, {
        tint,
        lift: kind === "tower" ? 1.2 * size : 0.66 * size,
        alpha: 0.4 + 0.15 * Math.sin(2 * stage.time),
      });
    const most = isHero(a) ? a.maxHP : this.m.units[kind].hp;
    if (isHero(a)) stage.bar(above(a.pos, 2500), 1900, a.hp / most, own ? "#5fdc8f" : tint, 200);
    else if (a.hp < most)
      stage.bar(
        above(a.pos, (kind === "base" ? 1.35 : 1.55) * size),
        size + 100,
        a.hp / most,
        a.team < 0 ? gold : tint,
        isBuilding(a) ? 200 : 90,
      );
  }

  private drawHero(scene: Scene<Types>, hero: Hero, was: Hero, own: boolean): void {
    if (hero.hp === 0) return;
    const { effects, lights, labels, floor, art, time } = this.setting.stage;
    const now = scene.globals[0]!.clock;
    const name = now < hero.silenceUntil ? "Silenced" : `${hero.level} · ${nameOf(this.setting.match(), hero.owner)}`;
    labels.put(art.label(name), hero.pos, 320, { lift: 2980, tint: own ? gold : shade(colourOf(hero.team), 0.6) });
    const casting = abilities[hero.casting - 1];
    if (casting)
      lights.put(art.glow, chest(hero), 1500 + 200 * Math.sin(30 * time), { tint: casting.colour, alpha: 0.8 });
    if (casting?.name === "fireball")
      floor.line(art.beam, hero.pos, hero.aim, 900, { tint: casting.colour, alpha: 0.25 });
    if (casting?.name === "nova")
      floor.put(art.thinRing, hero.aim, this.m.abilities.nova.radius, { tint: casting.colour });
    const struck = abilities[was.casting - 1]?.name === "bolt" && !casting && find(scene, was.castAt);
    if (struck) this.lightning(chest(hero), chest(struck), struck.team === hero.team ? "#6ef0a8" : abilities[1].colour);
    if (now < hero.marked)
      labels.put(art.arrow, hero.pos, 300, { lift: 3600, angle: turn / 4, tint: colourOf(1 - hero.team) });
    if (hero.stun > 0) this.drawStars(hero);
    if (hero.slow > 0) floor.put(art.bubble, hero.pos, 700, { tint: abilities[2].colour, stretch: 1.7 });
    if (now < hero.buffUntil) lights.put(art.glow, around(chest(hero), 4 * time, 800), 350, { tint: gold });
    if (hero.level > was.level) {
      effects.wave(hero.pos, gold, 2200);
      if (own) effects.text(above(hero.pos, 3000), `Level ${hero.level}`, gold, 480);
    }
  }

  private drawStars(a: Actor): void {
    const { lights, art, time } = this.setting.stage;
    for (let i = 0; i < 3; i++)
      lights.put(art.glow, around(above(a.pos, 1.3 * sizes[kindOf(a)]), 7 * time + 2.1 * i, 450), 240, { tint: gold });
  }

  private lightning(from: Vec2, to: Vec2, tint: string): void {
    const { effects, lights, art } = this.setting.stage;
    const bends = [from, ...[1, 2, 3, 4, 5].map((i) => around(mix(from, to, i / 6), 7 * Math.random(), 450)), to];
    effects.add(0.35, (t) => {
      for (const [i, bend] of bends.slice(1).entries())
        lights.line(art.beam, bends[i]!, bend, 480, { tint, alpha: 1 - t });
    });
    effects.sparks(to, tint, 12, 1600);
  }
}
