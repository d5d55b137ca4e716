import type { Vec2 } from "@tickhold/client";
import { Container, Sprite, type Texture } from "pixi.js";

export interface Look {
  tint?: string;
  alpha?: number;
  /** In radians. */
  angle?: number;
  /** Multiplies the width; -1 mirrors. */
  stretch?: number;
  /** How far up the screen it is lifted. */
  lift?: number;
}

/** Sprites that are put afresh for each frame, later ones on top. Lengths are in millimetres. */
export class Layer {
  readonly root = new Container();
  private used = 0;

  constructor(private readonly blend: "normal" | "add" = "normal") {}

  /** Puts a picture whose height is twice radius. */
  put(
    texture: Texture,
    at: Vec2,
    radius: number,
    { tint = "#ffffff", alpha = 1, angle = 0, stretch = 1, lift = 0 }: Look = {},
  ): void {
    const spare = this.root.children[this.used] as Sprite | undefined;
    this.used++;
    const sprite = spare ?? this.root.addChild(new Sprite({ anchor: 0.5, blendMode: this.blend }));
    const scale = (2 * radius) / texture.height;
    sprite.texture = texture;
    sprite.position.set(at.x, at.y - lift);
    sprite.scale.set(scale * stretch, scale);
    sprite.rotation = angle;
    sprite.tint = Number.parseInt(tint.slice(1), 16);
    sprite.alpha = Math.min(Math.max(alpha, 0), 1);
    sprite.visible = true;
  }

  /** Stretches a square picture from one place to another. */
  line(texture: Texture, from: Vec2, to: Vec2, width: number, look: Look): void {
    this.put(texture, mix(from, to, 0.5), width / 2, {
      ...look,
      angle: bearing(from, to),
      stretch: apart(from, to) / width,
    });
  }

  /** Hides what this frame did not put. */
  finish(): void {
    for (const sprite of this.root.children.slice(this.used)) sprite.visible = false;
    this.used = 0;
  }
}

export const above = (at: Vec2, height: number): Vec2 => ({ x: at.x, y: at.y - height });

export const around = (at: Vec2, angle: number, distance: number): Vec2 => ({
  x: at.x + Math.cos(angle) * distance,
  y: at.y + Math.sin(angle) * distance,
});

export const mix = (a: Vec2, b: Vec2, part: number): Vec2 => ({
  x: a.x + (b.x - a.x) * part,
  y: a.y + (b.y - a.y) * part,
});

export const apart = (a: Vec2, b: Vec2): number => Math.hypot(a.x - b.x, a.y - b.y);

export const bearing = (from: Vec2, to: Vec2): number => Math.atan2(to.y - from.y, to.x - from.x);
