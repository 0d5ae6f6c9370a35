import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MAX_LINE_BYTES, eventually, linked, newLink, standIn, startScript } from "./stand_in.mjs";

test("the greeting has the game's name, rate, unit, axes and token", async (t) => {
  const editor = await standIn(t);
  const { link } = newLink(t, { hz: 120, unit: "px", axes: "flat_y_down" });
  link.connect({ address: editor.address, token: "open-sesame" });
  const hello = await (await editor.accept()).welcome();
  const described = { game: "Test", hz: 120, unit: "px", axes: "flat_y_down" };
  assert.deepEqual(hello, { type: "hello", version: 1, ...described, token: "open-sesame" });
});

test("a run on its own starts with the editor's values, and counts its time in ticks", async (t) => {
  const editor = await standIn(t);
  const { link } = newLink(t, { hz: 100 });
  const speed = link.declare("Run.Speed", 2);
  link.connect({ address: editor.address });
  const playing = (async () => {
    for await (const run of link.runs()) {
      for (let tick = 0; tick < 3 && (await link.nextTick()); tick += 1) {
        link.signal("speed", run.isReplay ? 0 : speed.value);
      }
    }
  })();
  const peer = await editor.accept();
  await peer.welcome();
  await peer.next("ready");
  peer.write('{"type": "set", "name": "Run.Speed", "value": 5}\n{"type": "synced"}\n');
  await playing;
  await eventually(() => peer.all("frame").length === 3);
  const seen = peer.all("frame").map((frame) => [frame.time_sec, frame.signals.speed]);
  assert.deepEqual(seen, [[0, 5], [0.01, 5], [0.02, 5]]);
});

test("with no editor the game does not wait, and links once there is one", async (t) => {
  const gone = await standIn(t);
  gone.kill();
  const { link, notices } = newLink(t);
  link.connect({ address: gone.address });
  assert.equal(await link.waitForValues(Infinity), false);
  assert.deepEqual(notices, [`${gone.address}: no editor is listening`]);
  const editor = await standIn(t, gone.port);
  await (await editor.accept()).welcome();
  await eventually(() => link.isConnected);
});

test("an address that is no address is only noted", async (t) => {
  const { link, notices } = newLink(t);
  link.connect({ address: "127.0.0.1:many" });
  assert.equal(await link.waitForValues(Infinity), false);
  assert.match(notices[0], /cannot be dialled/);
});

test("the next editor after a killed one gets the tuned values and the scenery", async (t) => {
  const { editor, link, notices, peer } = await linked(t, (own) => own.declare("Run.Speed", 2));
  link.scenery([{ shape: "sphere", at: [0, 0, 0], radius: 1 }]);
  link.endFrame();
  await peer.set("Run.Speed", 5);
  editor.kill();
  await eventually(() => !link.isConnected);
  link.endFrame();
  assert.equal(notices.at(-1), `${editor.address}: the editor closed the connection`);

  const second = await (await standIn(t, editor.port)).accept();
  await second.welcome();
  assert.deepEqual(await second.next("cvar"), { type: "cvar", name: "Run.Speed", default: 2, value: 5 });
  link.endFrame();
  assert.equal((await second.next("scenery")).shapes[0].radius, 1);
});

test("a refusal is noted as one line, and tried again", async (t) => {
  const editor = await standIn(t);
  const { link, notices } = newLink(t);
  link.connect({ address: editor.address });
  (await editor.accept()).send({ type: "error", message: "wrong\n\u001btoken" });
  await editor.accept();
  assert.deepEqual(notices, [`${editor.address}: the editor refused the link: wrong  token`]);
});

test("a line may be cut anywhere, even inside a character", async (t) => {
  const { link, peer } = await linked(t);
  const word = link.declare("Word", "");
  const text = '\r\n{"type": "later"}\n{"type": "set", "name": "Word", "value": "é😀"}\r\n';
  for (const byte of Buffer.from(text)) {
    peer.write(Buffer.from([byte]));
    await nextTurn();
    await nextTurn();
  }
  await peer.next("value");
  assert.equal(word.value, "é😀");
});

test("garbage ends the connection, and the game dials again", async (t) => {
  const { editor, link, peer: first } = await linked(t);
  let peer = first;
  for (const garbage of [Buffer.from([0xff, 0, 0xc3, 10]), "null\n", "x".repeat(MAX_LINE_BYTES + 1)]) {
    peer.write(garbage);
    peer = await editor.accept();
    await peer.welcome();
    await eventually(() => link.isConnected);
  }
  assert.equal(editor.peers.length, 4);
});

test("a slow editor loses frames, but no value", async (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const { link, peer } = await linked(t);
  const frameCount = 400;
  for (let frame = 0; frame < frameCount; frame += 1) {
    link.state("bulk", "x".repeat(100_000));
    link.endFrame();
  }
  link.declare("Late", 1);
  assert.equal(await peer.set("Late", 2), 2);
  assert.equal(peer.all("cvar").length, 1);
  assert.ok(peer.all("frame").length < frameCount);
});

test("an editor that is silent, or that has stopped reading, is given up", async (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const silent = await linked(t);
  t.mock.timers.tick(6000);
  assert.match(silent.notices.at(-1), /the editor is silent/);

  const { link, peer, notices } = await linked(t);
  const beat = link.declare("Beat", 0);
  peer.socket.pause();
  await eventually(async () => {
    for (let frame = 0; frame < 20; frame += 1) {
      link.state("bulk", "x".repeat(100_000));
      link.endFrame();
    }
    const value = beat.value + 1;
    peer.send({ type: "set", name: "Beat", value });
    await eventually(() => beat.value === value);
    t.mock.timers.tick(1000);
    return !link.isConnected;
  });
  assert.match(notices.at(-1), /the editor has stopped reading/);
});

test("a game with nothing to say sends pings", async (t) => {
  const { peer } = await linked(t);
  assert.deepEqual(await peer.next("ping"), { type: "ping" });
});

test("a link does not keep Node alive, and dials nothing unasked", async (t) => {
  const editor = await standIn(t);
  const script = `
    const link = new Link("Brief");
    new Link("Unasked").tune("Car", { grip: 1 });
    link.connect({ address: "${editor.address}" });
    console.log(await link.waitForValues(60));`;
  const game = startScript(t, script);
  const peer = await editor.accept();
  await peer.welcome();
  await peer.next("ready");
  const pings = setInterval(() => peer.send({ type: "ping" }), 200);
  t.after(() => clearInterval(pings));
  peer.send({ type: "synced" });
  assert.equal(await game.ended, 0);
  assert.equal(game.out, "true\n");
  assert.equal(game.err, "feelbench: linked to the editor\n");
});
