import assert from "node:assert/strict";
import { test } from "node:test";
import { AWKWARD_TEXTS, MAX_LINE_BYTES, eventually, linked, picker } from "./stand_in.mjs";

test("a frame has the protocol's keys, as they were when they were reported", async (t) => {
  const { link, peer } = await linked(t);
  const at = { x: 1, y: 2, z: 3 };
  link.signal("speed_m_s", 4, "Run.Speed");
  link.signal("is_tired", true);
  link.state("gait", "walk");
  link.event("bump", { reason: "wall", text: "ouch", cvars: ["Run.Speed"], alarm: true });
  link.shape({ shape: "box", at, size: new Float32Array([1, 2, 4]), rotation: { x: 0, y: 0, z: 0, w: 1 } });
  const gauges = [{ name: "top", value: 3, cvar: "Step", from: [0, 0], to: { x: 0, y: 3 } }];
  const hit = { at, normal: [0, 1], body: "sill", distance: 2, engine: link };
  link.sweep("guard", { at, to: [5, 6], radius: 1, yawDeg: 9, hit, verdict: "dropped", gauges });
  link.ray("down", { at, to: [0, 0], hit: null });
  link.gauge({ name: "pace", value: 4 });
  link.player({ at, stands: false, onWall: true });
  link.camera({ at, target: [0, 0, 0], fovDeg: 50 });
  at.x = 99;
  link.endFrame(1.5);
  const sent = [1, 2, 3];
  assert.deepEqual(await peer.next("frame"), {
    type: "frame",
    time_sec: 1.5,
    signals: { speed_m_s: 4, is_tired: true },
    limits: { speed_m_s: "Run.Speed" },
    states: { gait: "walk" },
    events: [{ kind: "bump", reason: "wall", text: "ouch", cvars: ["Run.Speed"], alarm: true }],
    shapes: [
      { shape: "box", at: sent, size: [1, 2, 4], rotation: [0, 0, 0, 1] },
      {
        shape: "sweep",
        name: "guard",
        at: sent,
        to: [5, 6],
        radius: 1,
        yaw_deg: 9,
        hit: { at: sent, normal: [0, 1], body: "sill", distance: 2 },
        verdict: "dropped",
        gauges: [{ name: "top", value: 3, cvar: "Step", from: [0, 0], to: [0, 3] }],
      },
      { shape: "ray", name: "down", at: sent, to: [0, 0] },
    ],
    gauges: [{ name: "pace", value: 4 }],
    player: { at: sent, stands: false, on_wall: true },
    camera: { at: sent, target: [0, 0, 0], fov_deg: 50 },
  });
  link.endFrame(2);
  assert.deepEqual(await peer.next("frame"), { type: "frame", time_sec: 2 });
});

test("what is not a number is left out, with whatever cannot do without it", async (t) => {
  const { link, peer } = await linked(t);
  link.signal("lost", NaN);
  link.signal("far", -Infinity);
  link.shape({ shape: "sphere", at: [0, NaN, 0], radius: 1 });
  const hit = { at: [1, 1], normal: [NaN, NaN] };
  link.ray("down", { at: [0, 0], to: [1, 1], hit, gauges: [{ name: "top", value: NaN }] });
  link.player({ at: { x: Infinity, y: 0 } });
  link.endFrame(NaN);
  const ray = { shape: "ray", name: "down", at: [0, 0], to: [1, 1], hit: { at: [1, 1] }, gauges: [] };
  assert.deepEqual(await peer.next("frame"), { type: "frame", signals: {}, shapes: [ray] });
});

test("text stays text, and is always whole UTF-8", async (t) => {
  const { link, peer } = await linked(t);
  for (const text of AWKWARD_TEXTS) {
    link.state(text, text);
    link.endFrame();
    const whole = text.toWellFormed();
    assert.deepEqual(Object.entries((await peer.next("frame")).states), [[whole, whole]]);
  }
});

test("seeded nonsense throws nothing, and is never sent as null", async (t) => {
  const { link, peer } = await linked(t);
  const pick = picker(7);
  const loop = {};
  loop.at = loop;
  const scraps = [undefined, null, NaN, 1, 1n, Symbol("s"), [], [1, 2], [1, null, 3], loop, () => {}, "mesh"];
  const keys = ["shape", "at", "to", "size", "rotation", "hit", "gauges", "cvars", "vertices", "indices"];
  const scrap = () => pick([pick(scraps), pick(AWKWARD_TEXTS.slice(0, -1))]);
  const object = () => pick([scrap(), Object.fromEntries([1, 2, 3].map(() => [pick(keys), scrap()]))]);
  const frameCount = 500;
  for (let frame = 0; frame < frameCount; frame += 1) {
    for (const call of ["signal", "state", "event", "ray", "sweep"]) {
      link[call](scrap(), object());
    }
    for (const call of ["shape", "gauge", "player", "camera"]) {
      link[call](object());
    }
    link.scenery([object(), { ...object(), shape: "mesh" }]);
    link.endFrame(frame);
  }
  await eventually(() => peer.all("frame").length === frameCount);
  assert.deepEqual(peer.lines.filter((line) => line.includes("null")), []);
});

test("a frame that is too long loses its shapes, and keeps its signals", async (t) => {
  const { link, peer, notices } = await linked(t);
  link.shape({ shape: "label", at: [0, 0], text: "é".repeat(MAX_LINE_BYTES / 2) });
  link.signal("kept", 1);
  link.endFrame(0);
  assert.deepEqual(await peer.next("frame"), { type: "frame", time_sec: 0, signals: { kept: 1 } });
  assert.match(notices.at(-1), /a frame is over the limit of 256 KiB/);
});

test("a large mesh is cut into lines that fit, with every triangle that has three points", async (t) => {
  const { link, peer } = await linked(t);
  const vertexCount = 9000;
  const vertices = Float64Array.from({ length: 3 * vertexCount }, (_, index) => -index / 7e11);
  const indices = Array.from({ length: 60_000 }, (_, index) => (index * 7919) % vertexCount);
  link.scenery([{ shape: "mesh", name: "hill", vertices, indices: [0, 1, vertexCount, ...indices] }]);
  await eventually(() => {
    link.endFrame();
    return peer.all("frame").length > 0;
  });
  const lines = peer.all("scenery");
  assert.ok(lines.length > 2);
  assert.deepEqual(lines.map((line) => line.append), lines.map((_, index) => index > 0));
  assert.ok(peer.lines.every((line) => Buffer.byteLength(line) < MAX_LINE_BYTES));
  const parts = lines.flatMap((line) => line.shapes);
  assert.ok(parts.every((part) => part.name === "hill"));
  const corners = parts.flatMap((part) => part.indices.map((index) => String(part.vertices[index])));
  assert.deepEqual(corners, indices.map((index) => String(vertices.subarray(3 * index, 3 * index + 3))));
});

test("scenery is sent again only when it has changed", async (t) => {
  const { link, peer } = await linked(t);
  for (const radius of [1, 1, 2]) {
    link.scenery([{ shape: "sphere", at: [0, 0], radius }]);
    link.endFrame();
    await peer.next("frame");
  }
  assert.deepEqual(peer.all("scenery").map((line) => line.shapes[0].radius), [1, 2]);
});
