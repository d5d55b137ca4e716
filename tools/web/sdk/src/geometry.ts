// The server's geometry, bit for bit, for places within 2^24 mm of the origin. Divisions round toward zero.

/** A place or a direction, in millimetres. */
export interface Vec2 {
  x: number;
  y: number;
}

export interface Vec3 extends Vec2 {
  z: number;
}

/** A rectangle along the axes. Its edges are outside it. */
export interface Box {
  min: Vec2;
  max: Vec2;
}

/** The length of a segment, in the fractions that casts and sweeps return. */
export const whole = 1 << 16;

/** Integer division. Adding 0 turns -0 into 0. */
export const div = (a: number, b: number): number => Math.trunc(a / b) + 0;

export const clamp = (v: number, low: number, high: number): number => Math.min(Math.max(v, low), high);

/** So many thousandths of v. */
export const milliOf = (milli: number, v: number): number => div(v * milli, 1000);

/** The nearest number of ticks to a time in milliseconds, and at least 1 for any time above 0. */
export const ticksOf = (ms: number, rate: number): number => (ms <= 0 ? 0 : Math.max(1, div(ms * rate + 500, 1000)));

/** The square root, rounded down. */
export function sqrt(n: number): number {
  const root = Math.floor(Math.sqrt(Math.max(n, 0)));
  return root > 0 && root * root > n ? root - 1 : root;
}

function each<V extends Vec2>(a: V, b: V, f: (a: number, b: number) => number): V {
  const flat = { x: f(a.x, b.x), y: f(a.y, b.y) };
  return ("z" in a && "z" in b ? { ...flat, z: f(a.z as number, b.z as number) } : flat) as V;
}

const height = (a: Vec2): number => (a as Partial<Vec3>).z ?? 0;

export const add = <V extends Vec2>(a: V, b: V): V => each(a, b, (p, q) => p + q);
export const sub = <V extends Vec2>(a: V, b: V): V => each(a, b, (p, q) => p - q);
export const scale = <V extends Vec2>(a: V, num: number, den: number): V => each(a, a, (p) => div(p * num, den));
export const dot = <V extends Vec2>(a: V, b: V): number => a.x * b.x + a.y * b.y + height(a) * height(b);
export const cross = (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x;
export const len = (a: Vec2): number => sqrt(dot(a, a));
export const isZero = (a: Vec2): boolean => dot(a, a) === 0;
export const dist2 = <V extends Vec2>(a: V, b: V): number => dot(sub(a, b), sub(a, b));
export const within = <V extends Vec2>(a: V, b: V, r: number): boolean => dist2(a, b) <= r * r;

/** Makes a vector so long that rounding its length up costs less than 0.1%. */
const magnify = 1 << 10;

const resize = <V extends Vec2>(a: V, length: number): V => scale(a, length, sqrt(dot(a, a) - 1) + 1);

/** Whether stretching a vector came over 1% short, given the squares of its length before and after. */
function fallsShort(before: number, after: number, length: number): boolean {
  const want = length * length;
  // 1 - 0.99² is 199/10,000. The product is taken apart to stay within 53 bits.
  return before < want && want - after > div(want, 10_000) * 199 + div((want % 10_000) * 199, 10_000);
}

/** Points the same way with a given length. It is never longer, and at most 1% or 3 mm shorter. */
export function withLen<V extends Vec2>(a: V, length: number): V {
  if (isZero(a)) return a;
  const out = resize(a, length);
  return fallsShort(dot(a, a), dot(out, out), length) ? resize(scale(a, magnify, 1), length) : out;
}

/** Shortens a to at most a given length. */
export const limit = <V extends Vec2>(a: V, length: number): V =>
  dot(a, a) <= length * length ? a : withLen(a, length);

/** Goes from a at most one step toward b. */
export const toward = <V extends Vec2>(a: V, b: V, step: number): V => add(a, limit(sub(b, a), step));

export const contains = (b: Box, p: Vec2): boolean => p.x > b.min.x && p.x < b.max.x && p.y > b.min.y && p.y < b.max.y;

export const grow = (b: Box, r: number): Box => ({ min: sub(b.min, { x: r, y: r }), max: add(b.max, { x: r, y: r }) });

function slab(from: number, to: number, low: number, high: number): [number, number] {
  if (from === to) return from > low && from < high ? [0, whole] : [whole, 0];
  const [a, b] = [div((low - from) * whole, to - from), div((high - from) * whole, to - from)];
  return [Math.max(Math.min(a, b), 0), Math.min(Math.max(a, b), whole)];
}

const overlaps = (from: number, to: number, low: number, high: number): boolean =>
  low < high && Math.max(from, to) > low && Math.min(from, to) < high;

/** Whether a long segment is inside a box between two fractions. On a short one no box fits between them. */
function pierced({ min, max }: Box, from: Vec2, to: Vec2): boolean {
  const path = sub(to, from);
  if (Math.max(Math.abs(path.x), Math.abs(path.y)) <= whole) return false;
  if (!overlaps(from.x, to.x, min.x, max.x) || !overlaps(from.y, to.y, min.y, max.y)) return false;
  const corners = [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }];
  const sides = corners.map((corner) => cross(path, sub(corner, from)));
  return sides.some((side) => side > 0) && sides.some((side) => side < 0);
}

/** How far along a segment it first is inside a box, or undefined if never. */
export function castBox(b: Box, from: Vec2, to: Vec2): number | undefined {
  const [x, y] = [slab(from.x, to.x, b.min.x, b.max.x), slab(from.y, to.y, b.min.y, b.max.y)];
  const enter = Math.max(x[0], y[0]);
  const leave = Math.min(x[1], y[1]);
  return enter < leave || (enter === leave && pierced(b, from, to)) ? enter : undefined;
}

/** How far along a segment it first comes within radius of centre, or undefined if never. */
export function sweep<V extends Vec2>(from: V, to: V, centre: V, radius: number): number | undefined {
  const [path, rel] = [sub(to, from), sub(centre, from)];
  // A short path is stretched, or rounding its length would skew the rest.
  const stretch = dot(path, path) < 1 << 24 ? 1 << 8 : 1;
  const [path2, forward] = [dot(path, path) * stretch * stretch, dot(path, rel) * stretch];
  const [rel2, r2] = [dot(rel, rel), radius * radius];
  if (rel2 <= r2) return 0;
  if (forward <= 0) return undefined;
  const length = sqrt(path2);
  const along = div(forward, length);
  let along2 = along * along + div(2 * along * (forward % length), length);
  along2 -= div(div(along2, length) * (path2 - length * length), length);
  const aside2 = Math.max(rel2 - along2, 0);
  const enter = (along - sqrt(r2 - aside2)) * stretch;
  return aside2 > r2 || enter > length ? undefined : div(Math.max(enter, 0) * whole, length);
}

/** The point of a segment that is nearest to p. */
export function nearest(from: Vec2, to: Vec2, p: Vec2): Vec2 {
  const path = sub(to, from);
  const length = len(path);
  return length === 0 ? from : add(from, scale(path, clamp(div(dot(path, sub(p, from)), length), 0, length), length));
}

/** Whether p is inside a polygon, or within padding of its edge. */
export function inPolygon(corners: readonly Vec2[], p: Vec2, padding: number): boolean {
  let inside = false;
  for (const [i, a] of corners.entries()) {
    const b = corners[(i + 1) % corners.length]!;
    if (within(nearest(a, b, p), p, padding)) return true;
    if (a.y > p.y !== b.y > p.y && cross(sub(b, a), sub(p, a)) > 0 === b.y > a.y) inside = !inside;
  }
  return inside;
}

function stop(from: number, to: number, low: number, high: number): number {
  if (from <= low) return Math.min(to, low);
  return from >= high ? Math.max(to, high) : to;
}

/** A field from the origin to a size, with boxes that block. Against them a body is a square. */
export class Walls {
  constructor(
    readonly size: Vec2,
    readonly boxes: readonly Box[],
  ) {}

  /** Whether a body fits at p. */
  free(p: Vec2, radius: number): boolean {
    const onField = contains(grow({ min: { x: 0, y: 0 }, max: this.size }, 1 - radius), p);
    return onField && !this.boxes.some((b) => contains(grow(b, radius), p));
  }

  /** How far along a segment a body first meets a box, or undefined. With a radius of 0 it is a line of sight. */
  cast(from: Vec2, to: Vec2, radius: number): number | undefined {
    const hits = this.boxes.flatMap((b) => castBox(grow(b, radius), from, to) ?? []);
    return hits.length > 0 ? Math.min(...hits) : undefined;
  }

  /** Moves a body along x and then along y, each as far as the boxes and the field's edge allow. */
  slide(from: Vec2, by: Vec2, r: number): Vec2 {
    let x = clamp(from.x + by.x, r, this.size.x - r);
    let y = clamp(from.y + by.y, r, this.size.y - r);
    for (const { min, max } of this.boxes) {
      if (from.y > min.y - r && from.y < max.y + r) x = stop(from.x, x, min.x - r, max.x + r);
    }
    for (const { min, max } of this.boxes) {
      if (x > min.x - r && x < max.x + r) y = stop(from.y, y, min.y - r, max.y + r);
    }
    return { x, y };
  }
}
