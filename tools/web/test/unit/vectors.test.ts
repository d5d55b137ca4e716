import assert from "node:assert/strict";
import { test } from "node:test";
import { predict as domination } from "../../app/domination/rules.js";
import { schema as dominationSchema } from "../../app/generated/domination.js";
import { schema as mobaSchema } from "../../app/generated/moba.js";
import { predict as moba } from "../../app/moba/rules.js";
import { Malformed } from "../../sdk/src/codec/bits.js";
import { readCoded, readRun, writeCommand, writeInputs } from "../../sdk/src/codec/coded.js";
import { Declaration } from "../../sdk/src/codec/declaration.js";
import * as wire from "../../sdk/src/codec/messages.js";
import { splitSequence, unpack } from "../../sdk/src/codec/pack.js";
import { Field, type Kind, propertyOf } from "../../sdk/src/codec/shape.js";
import { Receiver } from "../../sdk/src/codec/views.js";
import { fromHex, jsonAt, seeded } from "./files.js";
import { readInput, readJoin } from "./server.js";

const vectors = jsonAt("schema/wire/testdata/vectors.json");
const game = new Declaration(vectors.declaration);
const message = (kind: number) => vectors.messages.find((m: { hex: string }) => fromHex(m.hex)[0] === kind);

test("golden frames give the golden views, across the wrap and through partial frames", () => {
  const receiver = new Receiver(game, 20);
  for (const want of vectors.frames) {
    const frame = wire.readFrame(fromHex(want.hex), receiver.shown?.tick ?? vectors.near);
    assert.deepEqual([frame.tick, frame.hash], [want.tick, want.hash]);
    assert.equal(receiver.apply({ ...frame, hash: frame.hash ^ 1 }), "mismatch");
    assert.equal(receiver.apply(frame), "kept");
    assert.equal(receiver.apply(frame), "stale");
    const rows = receiver.shown!.tables.map((t) =>
      [...t].sort(([a], [b]) => a - b).map(([, r]) => [...new Uint32Array(r.words)]),
    );
    assert.deepEqual(
      rows,
      want.shown.map((t: unknown) => t ?? []),
      `tick ${want.tick}`,
    );
  }
  assert.ok(vectors.frames.some((f: { partial: boolean }) => f.partial));
});

test("inputs are coded to the golden bytes", () => {
  const inputs = vectors.inputs.inputs.map((i: { Tick: number; Made: number; Seen: number; Words: number[] }) => ({
    tick: i.Tick,
    made: i.Made,
    seen: i.Seen,
    words: Int32Array.from(i.Words),
  }));
  assert.deepEqual(writeInputs(game.input, inputs), fromHex(vectors.inputs.hex));
});

test("golden events are decoded, and come back the same as commands", () => {
  const events = readRun(game.events, wire.readEvents(fromHex(vectors.events.hex)));
  assert.equal(events.length, vectors.events.events.length);
  for (const [i, want] of vectors.events.events.entries()) {
    const { number, tick, name, value } = events[i]!;
    assert.deepEqual([number, tick, value.by, value.text], [want.number, want.tick, want.words[0], want.text]);
    assert.deepEqual(readCoded(game.commands, writeCommand(game.commands, name, value)).value, value);
  }
  assert.throws(() => writeCommand(game.commands, "Said", { text: "é".repeat(21) }), /42 bytes; Said takes 40/);
});

test("the golden Welcome is read, and Join and Input say what the golden ones say", () => {
  const { hex, fields } = message(wire.Kind.Welcome);
  for (const [name, value] of Object.entries(wire.readWelcome(fromHex(hex)))) {
    const want = fields[name[0]!.toUpperCase() + name.slice(1)];
    assert.deepEqual(value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value, want, name);
  }
  const join = readJoin(fromHex(message(wire.Kind.Join).hex));
  assert.deepEqual(readJoin(wire.buildJoin(join)), join);
  const input = readInput(fromHex(message(wire.Kind.Input).hex));
  assert.equal(input.ackDelay, 123);
  assert.deepEqual(readInput(wire.buildInput(input)), input);
});

test("packed data is unpacked, and a small block that claims to be huge is refused", () => {
  const packed = fromHex(vectors.packed.hex);
  assert.ok(new TextDecoder().decode(unpack(packed)).startsWith(vectors.packed.text));
  packed[2] = 0x3f;
  assert.throws(() => unpack(packed), Malformed);
  assert.throws(() => unpack(fromHex("05000000" + "10410200" + "00")), /outside its block/);
});

test("a mutated message is read or refused as malformed, and never read past its end", () => {
  const random = seeded(7);
  const below = (n: number) => Math.floor(random() * n);
  const inside = (part: Uint8Array, whole: Uint8Array) =>
    assert.ok(part.buffer !== whole.buffer || part.byteOffset + part.length <= whole.length, "read past the end");
  const readers: [string, (m: Uint8Array) => unknown][] = [
    [message(wire.Kind.Welcome).hex, (m) => inside(wire.readWelcome(m).bundle, m)],
    [vectors.events.hex, (m) => readRun(game.events, wire.readEvents(m))],
    [vectors.packed.hex, (m) => splitSequence(unpack(m))],
    [vectors.frames[0].hex, (m) => inside(wire.readFrame(m, 0).data, m)],
    ...[1, 2, 3].map((i): (typeof readers)[0] => [
      vectors.frames[i].hex,
      (m) => {
        const receiver = new Receiver(game, 20);
        for (const { hex } of vectors.frames.slice(0, i)) receiver.apply(wire.readFrame(fromHex(hex), vectors.near));
        receiver.apply(wire.readFrame(m, vectors.near));
      },
    ]),
  ];
  for (const [hex, read] of readers) {
    let refused = 0;
    for (let round = 0; round < 2000; round++) {
      const whole = fromHex(hex);
      const bytes = whole.subarray(0, random() < 0.3 ? below(whole.length) : whole.length);
      for (let n = below(4); n > 0; n--) bytes[below(bytes.length)] = random() < 0.3 ? 255 : below(256);
      try {
        read(bytes);
      } catch (error) {
        assert.ok(error instanceof Malformed, `${Buffer.from(bytes).toString("hex")}: ${error}`);
        refused++;
      }
    }
    assert.ok(refused > 200, `only ${refused} were refused`);
  }
});

test("a client survives additions, and is told which field does not fit", () => {
  const schema = { name: "vectors", tables: { Units: { ID: "u32" as Kind } }, input: {}, events: {}, commands: {} };
  game.check(schema);
  assert.throws(
    () => game.check({ ...schema, input: { Fire: "i32" } }),
    /Fire of the input is i32 here and bool on the server/,
  );
  assert.throws(() => game.check({ ...schema, events: { Sang: {} } }), /has no event Sang/);
});

test("names become properties as the generator writes them, and cannot reach a prototype", () => {
  assert.deepEqual(["Pos", "HP", "MaxHP", "HPRegen", "X2", "x"].map(propertyOf), [
    "pos",
    "hp",
    "maxHP",
    "hpRegen",
    "x2",
    "x",
  ]);
  assert.throws(() => new Field({ name: "__proto__.X", kind: "i32" }, 0), Malformed);
  new Field({ name: "Constructor.Spoilt", kind: "i32" }, 0).set({}, 1);
  assert.equal("spoilt" in Object, false);
});

for (const [name, predict, row, input] of [
  ["domination", domination, dominationSchema.tables.Players!, dominationSchema.input],
  ["moba", moba, mobaSchema.tables.Heroes!, mobaSchema.input],
] as const) {
  test(`${name}'s Move gives the server's bits`, () => {
    const fill = (kinds: Record<string, Kind>, values: Record<string, number>) => {
      const out = {};
      for (const [name, kind] of Object.entries(kinds)) {
        new Field({ name, kind }, 0).set(out, kind === "bool" ? values[name] === 1 : (values[name] ?? 0));
      }
      return out as never;
    };
    const { content, cases } = jsonAt(`sim/${name}/testdata/move.json`);
    const move = predict({ content });
    assert.ok(cases.length > 50);
    for (const [i, c] of cases.entries()) {
      const moved = fill(row, c.row);
      move(moved, fill(input, c.input));
      assert.deepEqual(moved, fill(row, { ...c.row, ...c.changed }), `case ${i}`);
    }
  });
}
