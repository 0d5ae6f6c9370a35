import assert from "node:assert/strict";
import { test } from "node:test";
import { AWKWARD_TEXTS, eventually, linked, newLink, picker } from "./stand_in.mjs";

/** The declarations that a game sends, by name. */
async function declarations(link, peer) {
  const waiting = link.waitForValues(60);
  await peer.next("ready");
  peer.send({ type: "synced" });
  await waiting;
  return new Map(peer.all("cvar").map((cvar) => [cvar.name, cvar]));
}

test("an object becomes CVars that keep its spelling and say where they are written", async (t) => {
  const car = {
    waitSec: 2,
    lives: 3,
    grip: { front: 0.9 },
    gears: [3, 2],
    torque: [[0, 1], [1, 0.5]],
    gait: "walk",
    isTired: false,
    far: Infinity,
    sprite: new (class { width = 4; })(),
    honk() {},
    get derived() {
      return this.waitSec * 2;
    },
  };
  car.self = car;
  const details = { lives: { integer: true }, "grip.front": { range: [0, 2], unit: "g", help: "Bite." } };
  const { link, peer } = await linked(t, (own) => own.tune("Car", car, { file: "src/car.ts", details }));
  const cvars = await declarations(link, peer);
  const keys = ["waitSec", "lives", "grip.front", "gears.0", "gears.1", "torque", "gait", "isTired"];
  assert.deepEqual([...cvars.keys()], keys.map((key) => `Car.${key}`));
  assert.deepEqual(cvars.get("Car.grip.front"), {
    type: "cvar",
    name: "Car.grip.front",
    default: 0.9,
    value: 0.9,
    range: [0, 2],
    unit: "g",
    help: "Bite.",
    source: { file: "src/car.ts", key: "grip.front" },
  });
  assert.equal(cvars.get("Car.lives").integer, true);
  assert.equal(cvars.get("Car.waitSec").integer, undefined);
});

test("a value is set in place, by its name in any letter case, and the game is told", async (t) => {
  const car = { grip: { front: 1 }, torque: [[0, 1]] };
  const changed = [];
  const onChange = (tuned, key) => changed.push([key, tuned.grip.front]);
  const { peer } = await linked(t, (link) => link.tune("Car", car, { onChange }));
  assert.equal(await peer.set("CAR.GRIP.FRONT", 1.5), 1.5);
  await peer.set("Car.grip.front", 1.5);
  await peer.set("Car.torque", [[0, 2], [1, 3]]);
  assert.deepEqual(car, { grip: { front: 1.5 }, torque: [[0, 2], [1, 3]] });
  assert.deepEqual(changed, [["grip.front", 1.5], ["torque", 1.5]]);
});

test("a value that a CVar cannot hold is refused, and answered with what it holds", async (t) => {
  const run = { speed: 2, lives: 3, gait: "walk", curve: [[0, 0]] };
  const details = { lives: { integer: true }, gait: { choices: ["walk", "trot"] } };
  const { peer, notices } = await linked(t, (link) => link.tune("Run", run, { details }));
  assert.equal(await peer.set("Run.speed", "fast"), 2);
  assert.equal(await peer.set("Run.speed", null), 2);
  assert.equal(await peer.set("Run.lives", 1.5), 3);
  assert.equal(await peer.set("Run.gait", "gallop"), "walk");
  assert.deepEqual(await peer.set("Run.curve", [[1, 0], [0, 1]]), [[0, 0]]);
  assert.deepEqual(notices.slice(1), [
    "the value of Run.speed must be a number",
    "the value of Run.lives must be a whole number",
    "the value of Run.gait must be one of walk, trot",
    "the value of Run.curve must be a curve",
  ]);
});

test("a setter may clamp a value, and one that throws is only noted", async (t) => {
  let gravity = 10;
  const variables = {
    get gravity() {
      return gravity;
    },
    set gravity(value) {
      assert.ok(value > 0, "it would float");
      gravity = Math.min(value, 20);
    },
  };
  const { peer, notices } = await linked(t, (link) => link.tune("World", variables));
  assert.equal(await peer.set("World.gravity", 99), 20);
  assert.equal(await peer.set("World.gravity", -1), 20);
  assert.equal(notices.at(-1), "changing World.gravity failed: it would float");
});

test("a frozen object gives a copy that is tuned", async (t) => {
  const frozen = Object.freeze({ waitSec: 2, grip: Object.freeze({ front: 1, rear: 2 }) });
  const { link, peer, notices } = await linked(t);
  const tuned = link.tune("Car", frozen);
  await peer.set("Car.grip.front", 3);
  await peer.set("Car.waitSec", 4);
  assert.deepEqual(tuned, { waitSec: 4, grip: { front: 3, rear: 2 } });
  assert.deepEqual(frozen, { waitSec: 2, grip: { front: 1, rear: 2 } });
  assert.match(notices.at(-1), /Car is frozen/);
});

test("only the keys that are named are tuned, and a misspelt one is noted", async (t) => {
  const globals = { gravity: 9, score: 0, player: new (class { jump = { speed: 5 }; x = 0; })() };
  const { link, peer, notices } = await linked(t);
  link.tune("Game", globals, { only: ["gravity", "player.jump", "gravty"] });
  assert.deepEqual([...(await declarations(link, peer)).keys()], ["Game.gravity", "Game.player.jump.speed"]);
  assert.equal(notices.at(-1), "Game has nothing to tune at the key gravty");
});

test("an object that is made again gets the tuned value, unless its default is new", async (t) => {
  const { link, peer } = await linked(t, (own) => own.tune("Car", { grip: 1, mass: 5 }));
  await peer.set("Car.grip", 2);
  await peer.set("Car.mass", 6);
  const again = link.tune("Car", { grip: 1, mass: 7 });
  assert.deepEqual(again, { grip: 2, mass: 7 });
  assert.equal((await peer.next("cvar")).default, 7);
  await peer.set("Car.grip", 3);
  assert.equal(again.grip, 3);
});

test("the editor is told of a value that the game changes itself", async (t) => {
  const { link, peer } = await linked(t);
  const speed = link.declare("Run.Speed", 2);
  speed.value = 7;
  assert.deepEqual(await peer.next("value"), { type: "value", name: "Run.Speed", value: 7 });
});

test("a name or a default that the editor would refuse is noted, and the game keeps its value", (t) => {
  const { link, notices } = newLink(t);
  link.tune("Car", { "top speed": 1, grip: 1, Grip: 2 });
  assert.equal(link.declare("Car.mass", NaN).value, NaN);
  assert.deepEqual(notices, [
    "Car.top speed cannot be tuned: a name is one word of up to 128 bytes, with no =",
    "Car.Grip cannot be tuned: Car.grip differs from it only in letter case",
    "Car.mass cannot be tuned: its default must be a finite number, true, false, text or a curve",
  ]);
});

test("names from the editor reach nothing but CVars", async (t) => {
  const car = { grip: 1 };
  const { peer } = await linked(t, (link) => link.tune("Car", car));
  const names = ["__proto__", "Car.__proto__", "Car.__proto__.spoilt", "constructor", "Car.new", 7, null];
  for (const name of names) {
    peer.send({ type: "set", name, value: { spoilt: true } });
    peer.send({ type: "set", name, value: 1 });
  }
  assert.equal(await peer.set("Car.grip", 2), 2);
  assert.deepEqual(car, { grip: 2 });
  assert.equal({}.spoilt, undefined);
});

test("every CVar of a seeded awkward object is well formed and can be set", async (t) => {
  const pick = picker(28);
  const leaves = [0, -0, 1e308, 5e-324, NaN, true, null, undefined, 1n, Symbol("s"), [], [[1]], new Date(0)];
  const awkward = (depth) => {
    if (depth === 0 || pick([true, false, false])) {
      return pick([pick(leaves), pick(AWKWARD_TEXTS), 1.5]);
    }
    const entries = [0, 1, 2, 3].map((at) => [pick([`k${at}`, pick(AWKWARD_TEXTS)]), awkward(depth - 1)]);
    return pick([Object.freeze, Object.seal, (object) => object])(Object.fromEntries(entries));
  };
  const { link, peer } = await linked(t);
  const tuned = Array.from({ length: 60 }, (_, index) => link.tune(`G${index}`, awkward(3), { file: "f" }));
  const cvars = [...(await declarations(link, peer)).values()];
  for (const cvar of cvars) {
    assert.match(cvar.name, /^[^\s=]+$/);
    assert.ok(cvar.name.isWellFormed() && String(cvar.default).isWellFormed());
  }
  const numbers = cvars.filter((cvar) => typeof cvar.default === "number");
  assert.ok(numbers.length > 50);
  numbers.forEach(({ name }) => peer.send({ type: "set", name, value: 42 }));
  await eventually(() => peer.all("value").length === numbers.length);
  for (const { name, source } of numbers) {
    const root = tuned[Number.parseInt(name.slice(1))];
    assert.equal(source.key.split(".").reduce((object, key) => object[key], root), 42, name);
  }
  assert.deepEqual(Object.keys(Object.prototype), []);
});
