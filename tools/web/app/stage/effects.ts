import type { Vec2 } from "@tickhold/client";
import type { Art } from "./art.js";
import { around, type Layer, mix } from "./layer.js";
import { turn } from "./paint.js";

const maxEffects = 900;

/** Things that are drawn for a moment and then go. They are for the eye alone. */
export class Effects {
  private live: { age: number; life: number; draw(part: number): void }[] = [];

  constructor(
    private readonly art: Art,
    private readonly lights: Layer,
    private readonly labels: Layer,
  ) {}

  /** Calls draw in each frame for life seconds, with how far through that it is. */
  add(life: number, draw: (part: number) => void): void {
    if (this.live.length < maxEffects) this.live.push({ age: 0, life, draw });
  }

  draw(dt: number): void {
    for (const effect of this.live) {
      effect.draw(effect.age / effect.life);
      effect.age += dt;
    }
    this.live = this.live.filter((effect) => effect.age < effect.life);
  }

  clear(): void {
    this.live = [];
  }

  sparks(at: Vec2, tint: string, count: number, reach: number): void {
    for (let i = 0; i < count; i++) {
      const [angle, far] = [Math.random() * turn, reach * (0.35 + 0.65 * Math.random())];
      this.add(0.25 + 0.35 * Math.random(), (t) =>
        this.lights.put(this.art.glow, around(at, angle, far * easeOut(t)), 190 * (1 - t), {
          tint,
          angle,
          stretch: 2.6 - 1.6 * t,
        }),
      );
    }
  }

  /** A fading glow, for flashes and trails. */
  ember(at: Vec2, tint: string, radius: number, life: number, rise = 0): void {
    this.add(life, (t) =>
      this.lights.put(this.art.glow, at, radius * (1 - 0.6 * t), { tint, alpha: 1 - t, lift: rise * t }),
    );
  }

  wave(at: Vec2, tint: string, radius: number, life = 0.5): void {
    this.add(life, (t) =>
      this.lights.put(this.art.bubble, at, radius * (0.2 + 0.8 * easeOut(t)), { tint, alpha: 1 - t * t }),
    );
  }

  beam(from: Vec2, to: Vec2, tint: string, width: number, life = 0.2): void {
    this.add(life, (t) =>
      this.lights.line(this.art.beam, mix(from, to, t * t), to, width * (1 - 0.6 * t), { tint, alpha: 1 - t }),
    );
  }

  /** A figure that floats up. */
  text(at: Vec2, text: string, tint: string, size = 380): void {
    const from = around(at, Math.random() * turn, 300);
    this.add(0.9, (t) =>
      this.labels.put(this.art.label(text), from, size, { tint, alpha: 3 - 3 * t, lift: 1300 * easeOut(t) }),
    );
  }
}

const easeOut = (t: number) => 1 - (1 - t) ** 3;
