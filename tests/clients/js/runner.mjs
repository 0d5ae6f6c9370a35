// The conformance game in JavaScript. tests/cli/clients/runner.rs has the same game in Rust.

import { Link } from "./feelbench.mjs";

const TAKE_TICKS = 20;
const FIRST_JUMP_TICK = 11;
const JUMP_HEIGHTS_CM = [10, 20, 30, 20, 10];

const tuning = {
  Speed: 2,
  Lives: 3,
  IsTired: false,
  Gait: "walk",
  maxStep: 45,
};

const link = new Link("Runner", { hz: 60, isPlayable: true, onNotice: (text) => console.error(text) });
link.tune("Run", tuning, {
  file: "runner.mjs",
  details: {
    Speed: { range: [0, 10], unit: "m/s", help: "Its pace." },
    Lives: { integer: true },
    Gait: { choices: ["walk", "trot"] },
    maxStep: { unit: "cm" },
  },
});
link.scenery([
  { shape: "box", at: [0, 0, -50], size: [800, 400, 100] },
  { shape: "mesh", vertices: [[0, 0, 0], [100, 0, 0], [0, 100, 0]] },
]);

/** Reports the shapes that every client has. */
function reportBodies() {
  const at = [100, -300, 200];
  const body = { at, size: [50, 25, 100], yawDeg: 90 };
  const hit = { body: "floor", at: [100, -300, 0], normal: [0, 0, 1] };
  link.shape({ shape: "actor", ...body });
  link.shape({ shape: "box", at: { x: 10, y: 0, z: -20 }, size: [30, 4, 40] });
  link.ray("down", { at, to: [100, -300, -100], hit });
  link.sweep("ahead", { ...body, to: [200, -300, 200] });
}

/** Reports one of each other shape. */
function reportShapes() {
  link.shape({
    shape: "box",
    name: "sofa",
    role: "held",
    at: [0, 0, 80],
    size: [40, 30, 20],
    colour: "#c08040",
    rotation: [0, 0.6, 0, 0.8],
  });
  link.shape({ shape: "sphere", at: [0, 100, 10], radius: 10 });
  link.shape({ shape: "capsule", at: [0, 200, 50], radius: 20, height: 100 });
  link.shape({ shape: "cylinder", at: [0, 300, 50], radius: 20, height: 100 });
  link.shape({ shape: "line", at: [0, 0, 0], to: [0, 0, 45] });
  link.shape({ shape: "plane", name: "step ceiling", at: [0, 0, 45], radius: 50 });
  link.shape({ shape: "label", at: [0, 0, 120], text: '"hé" <b>\\' });
}

/** Reports a sweep whose verdict follows a CVar, and one that has none. */
function reportSweeps() {
  const sillCm = 30;
  const isDropped = tuning.maxStep >= sillCm;
  const top = { name: "top", value: sillCm, limit: tuning.maxStep, cvar: "Run.maxStep" };
  link.sweep("guard", {
    at: [0, 0, 55],
    size: [44, 36, 6],
    to: [7, 0, 55],
    hit: { at: [28, 0, sillCm], normal: [-1, 0, 0], body: "sill" },
    verdict: isDropped ? "dropped" : "blocks",
    reason: isDropped ? "below_step" : "too_high",
    text: `the sill is ${sillCm} cm high`,
    gauges: [{ ...top, from: [28, 0, 0], to: [28, 0, sillCm] }],
  });
  const hit = { body: "post", at: [40, 0, 10], normal: [-1, 0, 0] };
  link.sweep("ball", { at: [0, 0, 10], radius: 10, to: [50, 0, 10], hit });
}

/**
 * Plays one tick.
 * @param {number} tick
 * @param {boolean} isBoostHeld
 */
function step(tick, isBoostHeld) {
  const paceMS = tuning.Speed * (1 + link.control("boost", isBoostHeld));
  const heightCm = JUMP_HEIGHTS_CM[tick - FIRST_JUMP_TICK] ?? 0;
  link.signal("pace_m_s", paceMS, "Run.Speed");
  link.signal("lives", tuning.Lives);
  link.signal("is_tired", tuning.IsTired);
  link.signal("lost", NaN);
  link.state("gait", tuning.Gait);
  if (tick % 10 === 0) {
    link.event("step", { reason: "due", text: "a foot came down", cvars: ["Run.Speed"] });
  }
  reportBodies();
  reportShapes();
  reportSweeps();
  link.gauge({ name: "pace", value: paceMS, cvar: "Run.Speed" });
  link.camera({ at: [0, -500, 100], target: [0, 0, 100], fovDeg: 50 });
  link.player({ at: [tick, 0, heightCm], stands: heightCm === 0 });
}

const { RUNNER_PORT: port, FEELBENCH_MODE: mode } = process.env;
if (port !== undefined) {
  link.connect({ address: `127.0.0.1:${port}`, token: "open-sesame" });
  await link.waitForValues(60);
}
if (port !== undefined || mode !== undefined) {
  for await (const run of link.runs()) {
    const isTake = mode !== undefined && !run.isReplay;
    for (let tick = 0; !(isTake && tick === TAKE_TICKS) && (await link.nextTick()); tick += 1) {
      step(tick, isTake && tick >= 5 && tick <= 9);
    }
  }
}
