import { CanvasSource, Texture } from "pixi.js";

export type Pen = CanvasRenderingContext2D;

/** Paints within the square from -1 to 1. */
export type Painter = (pen: Pen) => void;

export const turn = 2 * Math.PI;
export const ink = "#0b1020";

export function penOf(width: number, height: number): Pen {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(width),
    height: Math.ceil(height),
  });
  return Object.assign(canvas.getContext("2d")!, { lineJoin: "round", lineCap: "round" });
}

export const textureOf = (canvas: HTMLCanvasElement, autoGenerateMipmaps = true): Texture =>
  new Texture({ source: new CanvasSource({ resource: canvas, autoGenerateMipmaps }) });

export function bake(painter: Painter, pixels = 256): Texture {
  const pen = penOf(pixels, pixels);
  pen.setTransform(pixels / 2, 0, 0, pixels / 2, pixels / 2, pixels / 2);
  painter(pen);
  return textureOf(pen.canvas);
}

const hexByte = (value: number) => Math.round(value).toString(16).padStart(2, "0");

/** Mixes a colour of six hex digits with white, or for a negative amount with the night's blue. */
export function shade(colour: string, amount: number): string {
  const channel = (from: string, i: number) => Number.parseInt(from.slice(1 + 2 * i, 3 + 2 * i), 16);
  const mixed = [0, 1, 2].map((i) => {
    const value =
      channel(colour, i) + (channel(amount < 0 ? ink : "#ffffff", i) - channel(colour, i)) * Math.abs(amount);
    return hexByte(value);
  });
  return `#${mixed.join("")}`;
}

function finish(pen: Pen, path: Path2D, fill: string, outline: number): void {
  if (outline > 0) {
    pen.strokeStyle = ink;
    pen.lineWidth = outline;
    pen.stroke(path);
  }
  pen.fillStyle = fill;
  pen.fill(path);
}

/** Fills an SVG path, with a dark outline. */
export const shape = (pen: Pen, path: string, fill: string, outline = 0.08) =>
  finish(pen, new Path2D(path), fill, outline);

export function disc(pen: Pen, x: number, y: number, radius: number, fill: string, outline = 0, squash = 1): void {
  const path = new Path2D();
  path.ellipse(x, y, radius, radius * squash, 0, 0, turn);
  finish(pen, path, fill, outline);
}

export function slab(pen: Pen, x: number, y: number, width: number, height: number, fill: string): void {
  pen.fillStyle = fill;
  pen.fillRect(x, y, width, height);
}

export function stroke(pen: Pen, path: string, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(new Path2D(path));
}

export const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Fills a disc with a colour whose opacity goes through stops, from its centre out. */
export function haze(
  pen: Pen,
  x: number,
  y: number,
  radius: number,
  colour: string,
  ...stops: [number, number][]
): void {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  for (const [at, alpha] of stops) gradient.addColorStop(at, colour + hexByte(255 * alpha));
  pen.fillStyle = gradient;
  pen.beginPath();
  pen.arc(x, y, radius, 0, turn);
  pen.fill();
}

export const light = (pen: Pen, x: number, y: number, radius: number, colour: string, alpha: number) =>
  haze(pen, x, y, radius, colour, [0, alpha], [0.4, alpha * 0.4], [1, 0]);

/** The same numbers from 0 up to 1 every time, so that a map always looks the same. */
export function scatter(): () => number {
  let state = 7;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
