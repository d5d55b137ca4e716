// Despite its name, this module is what lets pixi.js run where a Content-Security-Policy forbids eval.
import "pixi.js/unsafe-eval";
import type { Vec2 } from "@tickhold/client";
import { CanvasRenderer, Container, type Texture, WebGLRenderer } from "pixi.js";
import { Art } from "./art.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { Layer } from "./layer.js";
import { ink } from "./paint.js";

/** Whether WebGL runs on a graphics card. Where it is emulated, a plain canvas is several times faster. */
function hasGPU(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const name = gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return gl !== null && !/swiftshader|llvmpipe|software/i.test(name);
}

/** The canvas, and the layers that a game draws on, from the lowest up. */
export class Stage {
  readonly floor = new Layer();
  readonly bodies = new Layer();
  readonly lights = new Layer("add");
  readonly air = new Layer();
  readonly labels = new Layer();
  readonly art = new Art();
  readonly camera = new Camera();
  readonly effects = new Effects(this.art, this.lights, this.labels);
  /** Seconds of drawing, for what pulses and spins. */
  time = 0;
  private readonly layers = [this.floor, this.bodies, this.lights, this.air, this.labels];
  private readonly world = new Container({ children: this.layers.map((layer) => layer.root), isRenderGroup: true });
  private readonly root = new Container({ children: [this.world] });

  private constructor(private readonly renderer: WebGLRenderer | CanvasRenderer) {
    addEventListener("resize", () => renderer.resize(innerWidth, innerHeight));
  }

  static async open(): Promise<Stage> {
    const asked = new URLSearchParams(location.search).get("renderer");
    const renderer = (asked ? asked === "webgl" : hasGPU()) ? new WebGLRenderer() : new CanvasRenderer();
    const size = {
      width: innerWidth,
      height: innerHeight,
      resolution: Math.min(devicePixelRatio, 2),
      autoDensity: true,
    };
    await Promise.all([
      renderer.init({ ...size, background: ink, skipExtensionImports: true }),
      document.fonts.load("700 1em Barlow"),
    ]);
    return new Stage(renderer);
  }

  get canvas(): HTMLCanvasElement {
    return this.renderer.canvas as HTMLCanvasElement;
  }

  /** Lays a picture of the whole field, and of margin round it, on a layer. */
  cover(layer: Layer, texture: Texture, size: Vec2, margin: number): void {
    const [width, height] = [size.x + 2 * margin, size.y + 2 * margin];
    const stretch = (width / height) * (texture.height / texture.width);
    layer.put(texture, { x: size.x / 2, y: size.y / 2 }, height / 2, { stretch });
  }

  /** A bar of health or the like, centred on a place. */
  bar(at: Vec2, width: number, part: number, tint: string, height = 170): void {
    const edge = 45;
    const from = (x: number) => ({ x: at.x - width / 2 + x, y: at.y });
    this.labels.line(this.art.square, from(-edge), from(width + edge), height + 2 * edge, { tint: ink, alpha: 0.85 });
    this.labels.line(this.art.square, from(0), from(width * Math.min(Math.max(part, 0), 1)), height, { tint });
  }

  shadow(at: Vec2, radius: number, alpha = 1, stretch = 1): void {
    this.floor.put(this.art.cloud, at, radius, { tint: "#000000", alpha: 0.45 * alpha, stretch });
  }

  /** Throws away all that was put since the last frame. */
  discard(): void {
    for (const layer of this.layers) layer.finish();
  }

  /** Shows all that was put since the last call. */
  present(dt: number): void {
    this.time += dt;
    this.effects.draw(dt);
    for (const layer of this.layers) layer.finish();
    this.world.position.copyFrom(this.camera.origin(dt));
    this.world.scale.set(this.camera.scale);
    this.renderer.render(this.root);
  }
}
