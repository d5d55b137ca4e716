import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import type { Seat } from "@tickhold/client";
import { showInFirefox } from "./firefox.js";
import { serve } from "./server.js";

/** What the page saw. The walks are in millimetres, by the server's frames and not by prediction. */
interface Report {
  error?: string;
  agent?: string;
  carrier?: string;
  seat?: number;
  mismatches?: number;
  down?: number;
  up?: number;
}

/** Runs in Firefox, ahead of the page's own script, so it may use nothing from this file. */
async function drive(seat: Seat): Promise<void> {
  const tell = (report: Report) => fetch("/report", { method: "POST", body: JSON.stringify(report) });
  addEventListener("error", (event) => tell({ error: event.message }));
  addEventListener("unhandledrejection", (event) => tell({ error: String(event.reason) }));
  sessionStorage.tickhold = JSON.stringify({ seat });

  const until = async (what: string, holds: () => boolean) => {
    const end = Date.now() + 20_000;
    while (!holds()) {
      if (Date.now() > end) throw new Error(`waited in vain until ${what}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  };
  const own = (row: { owner: number }) => row.owner === tickhold.client.match!.seat;
  const place = () => tickhold.client.latest()!.heroes.find(own)!.pos.y;
  const walk = async (code: string, sign: number) => {
    const from = place();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true }));
    await until(`${code} moves the player`, () => (place() - from) * sign > 1000);
    document.body.dispatchEvent(new KeyboardEvent("keyup", { code, bubbles: true }));
    return place() - from;
  };

  await until("the seat is played", () => {
    if (!("tickhold" in window) || tickhold.client.status !== "playing" || !tickhold.scene) return false;
    const { room, seats } = tickhold.scene;
    return room[0]!.phase >= 2 && seats.find(own)?.presence === 2;
  });
  const down = await walk("KeyS", 1);
  const up = await walk("KeyW", -1);
  const { carrier, mismatches } = tickhold.client.stats;
  await tell({ agent: navigator.userAgent, carrier, seat: tickhold.client.match!.seat, mismatches, down, up });
}

/** Answers with what the server has at the same path, and adds the driver to its page. */
async function mirror(server: string, seat: Seat, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = request.url!;
  if (path === "/drive.js") {
    response.writeHead(200, { "Content-Type": "text/javascript" }).end(`(${drive})(${JSON.stringify(seat)});`);
    return;
  }
  // A whole URL in place of a path is Firefox asking its proxy for the internet.
  if (request.method !== "GET" || !path.startsWith("/")) {
    response.writeHead(403).end();
    return;
  }
  const original = await fetch(server + path);
  const type = original.headers.get("Content-Type") ?? "";
  const body = type.startsWith("text/html")
    ? (await original.text()).replace("<script", '<script src="/drive.js"></script><script')
    : Buffer.from(await original.arrayBuffer());
  response.writeHead(original.status, { "Content-Type": type }).end(body);
}

test("Firefox takes a seat over WebTransport, and the server moves its player", { timeout: 90_000 }, async (t) => {
  const server = await serve();
  t.after(() => server.close());
  const [seat] = await server.open({ game: "moba", roster: [{}], settings: "start: {countdown: 0}" });

  const site = createServer().listen(0, "127.0.0.1");
  t.after(() => site.close().closeAllConnections());
  const reported = new Promise<Report>((resolve) => {
    site.on("request", (request, response) => {
      if (request.url === "/report") {
        resolve(json(request).finally(() => response.end()) as Promise<Report>);
      } else {
        mirror(server.url, seat!, request, response).catch(() => response.destroy());
      }
    });
  });
  await once(site, "listening");
  const { port } = site.address() as AddressInfo;
  const page = new URL(`http://127.0.0.1:${port}/?room=${seat!.room}&carrier=webtransport`);

  const report = await Promise.race([reported, showInFirefox(t, page)]);
  t.diagnostic(JSON.stringify(report));
  assert.equal(report.error, undefined);
  assert.match(report.agent!, /Firefox/);
  assert.deepEqual([report.carrier, report.seat, report.mismatches], ["webtransport", 0, 0]);
  assert.ok(report.down! > 1000 && report.up! < -1000);
});
