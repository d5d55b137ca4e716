import assert from "node:assert/strict";
import { test } from "node:test";
import { Shape } from "../../sdk/src/codec/shape.js";
import { Controls } from "../../sdk/src/play/controls.js";

const ranged = { kind: "i32", min: 1, max: 3 } as const;
const fields = [
  { name: "Slot", ...ranged },
  { name: "Gear", ...ranged, hold: true },
];
const shape = new Shape({ name: "Input", fields }, () => 0);

test("an action whose range leaves out 0 is taken once", () => {
  const controls = new Controls(shape);
  const taken = [{ slot: 2 }, {}, { slot: 0 }, { slot: 9 }].map((input) => {
    controls.set(input, 0);
    controls.set({}, 0);
    return [...controls.take(0).words];
  });
  assert.deepEqual(taken, [
    [2, 1],
    [0, 1],
    [0, 1],
    [3, 1],
  ]);
});

test("an action goes with the hold fields of its own call, and later ones follow in the next tick", () => {
  const controls = new Controls(shape);
  controls.set({ slot: 2, gear: 2 }, 10);
  controls.set({ gear: 3 }, 20);
  assert.deepEqual(controls.take(30), { words: Int32Array.of(2, 2), pressed: 10 });
  assert.deepEqual(controls.take(80), { words: Int32Array.of(0, 3), pressed: 20 });
});

test("a command's 0 is brought into its range", () => {
  assert.deepEqual([...shape.toWords({}, "command")], [1, 1]);
});

test("a tap is not lost to the drag that follows it", () => {
  const both = ["Aim", "Fire"].map((name) => ({ name, ...ranged }));
  const controls = new Controls(new Shape({ name: "Input", fields: both }, () => 0));
  for (const input of [{ aim: 1, fire: 1 }, { aim: 1 }, { aim: 2 }, { aim: 3 }]) controls.set(input, 0);
  assert.deepEqual([...controls.take(0).words, ...controls.take(0).words], [1, 1, 3, 0]);
});
