import assert from "node:assert/strict";
import { test } from "node:test";
import { Shape } from "../../sdk/src/codec/shape.js";
import { Controls } from "../../sdk/src/play/inputs.js";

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
    return [...controls.take()];
  });
  assert.deepEqual(taken, [
    [2, 1],
    [0, 1],
    [0, 1],
    [3, 1],
  ]);
});

test("a command's 0 is brought into its range", () => {
  assert.deepEqual([...shape.toWords({}, "command")], [1, 1]);
});
