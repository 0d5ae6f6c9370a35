import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  MODULE_URL,
  eventually,
  launchVariables,
  newFolder,
  newLink,
  standIn,
  start,
  startScript,
} from "./stand_in.mjs";

/** Launches a game in this process, which calls `step` on each tick, and waits until it is ready. */
async function launched(t, { mode = "replay", options, step = () => {} } = {}) {
  const editor = await standIn(t);
  const variables = launchVariables(editor.address, mode);
  Object.assign(process.env, variables);
  const { link, notices } = newLink(t, options);
  Object.keys(variables).forEach((name) => delete process.env[name]);
  const tuning = link.tune("Run", { speed: 2, lives: 3 });
  link.scenery([{ shape: "sphere", at: [0, 0], radius: 1 }]);
  const runs = [];
  const ended = (async () => {
    for await (const run of link.runs()) {
      runs.push(run);
      for (let tick = 0; await link.nextTick(); tick += 1) {
        link.signal("speed", tuning.speed);
        step(link, tick, tuning);
      }
    }
  })();
  const peer = await editor.accept();
  const hello = await peer.welcome();
  await peer.next("ready");
  return { editor, ended, hello, link, notices, peer, runs };
}

const column = (frames, name) => frames.map((frame) => frame.signals[name]);

test("a launched game declares all before it is ready, and is played only if it can be", async (t) => {
  const { hello, peer } = await launched(t);
  assert.deepEqual(peer.messages.map(({ type }) => type), ["hello", "cvar", "cvar", "scenery", "ready"]);
  assert.deepEqual([hello.token, hello.replay, hello.play, hello.edits], ["a token/&é@", true, false, true]);
  assert.equal((await launched(t, { options: { page: "http://127.0.0.1:1/" } })).hello.play, true);
  assert.equal((await launched(t, { options: { isPlayable: true } })).hello.play, true);
  assert.equal((await launched(t, { options: { takesEdits: false } })).hello.edits, false);
});

test("a replay follows its input and its timed edits, and the next starts afresh", async (t) => {
  const step = (link, tick, tuning) => {
    link.signal("boost", link.control("boost", 9));
    link.signal("odd", link.control("__proto__") + link.control("toString"));
    link.signal("lives", tuning.lives--);
  };
  const { peer, runs } = await launched(t, { step });
  const first = await peer.run({
    ticks: 4,
    hz: 50,
    seed: 7,
    values: { "run.SPEED": 5 },
    input: [{ tick: 1, controls: JSON.parse('{"boost": 1, "__proto__": 2}') }],
    edits: [{ tick: 2, values: { "Run.speed": 6 } }],
  });
  assert.deepEqual(runs, [{ hz: 50, seed: 7, isReplay: true }]);
  assert.deepEqual(column(first, "speed"), [5, 5, 6, 6]);
  assert.deepEqual(column(first, "boost"), [0, 1, 1, 1]);
  assert.deepEqual(column(first, "odd"), [0, 2, 2, 2]);
  const [second] = await peer.run({ ticks: 1 });
  assert.deepEqual(second.signals, { speed: 2, boost: 0, odd: 0, lives: 3 });
});

test("a replay drops no frame for a slow editor, and sends one a tick however it is ended", async (t) => {
  const step = (link, tick) => {
    link.signal("tick", tick);
    link.state("bulk", "x".repeat(50_000));
    link.endFrame();
    link.endFrame();
  };
  const { peer } = await launched(t, { step });
  const frames = await peer.run({ ticks: 400 });
  assert.deepEqual(column(frames, "tick"), [...Array(400).keys()]);
});

test("scenery that is made in a run is sent in each run", async (t) => {
  const step = (link) => link.scenery([{ shape: "sphere", at: [0, 0], radius: 2 }]);
  const { peer } = await launched(t, { step });
  await peer.run({ ticks: 2 });
  await peer.run({ ticks: 2 });
  assert.deepEqual(peer.all("scenery").map((line) => line.shapes[0].radius), [1, 2, 2]);
});

test("an endless replay ends when the editor is killed", async (t) => {
  const { editor, ended, link, peer } = await launched(t);
  peer.send({ type: "run", ticks: Number.MAX_SAFE_INTEGER, hz: 60 });
  await peer.next("frame");
  editor.kill();
  await ended;
  assert.equal(link.isConnected, false);
});

test("a run that makes no sense ends the game with a notice", async (t) => {
  const { ended, notices, peer, runs } = await launched(t);
  peer.send({ type: "run", ticks: "many", hz: 0, input: 5 });
  await ended;
  assert.deepEqual([runs, notices], [[], ["the editor sent a run with no rate or no length"]]);
});

test("a take records its controls, and answers an edit ahead of the frame that has it", async (t) => {
  const step = (link, tick) => {
    link.signal("seen", link.control("steer", [0.25, NaN, true][tick % 3]) + link.control("steer", 9));
  };
  const { editor, ended, peer } = await launched(t, { mode: "play", options: { isPlayable: true }, step });
  peer.send({ type: "play", hz: 200, seed: 1, values: { "Run.speed": 4 } });
  await eventually(() => peer.all("frame").length >= 3);
  const frames = peer.all("frame").slice(0, 3);
  assert.deepEqual(frames.map((frame) => frame.controls.steer), [0.25, 0, 1]);
  assert.deepEqual(column(frames, "seen"), [0.5, 0, 2]);

  peer.send({ type: "edit", values: { "Run.speed": 8 } });
  const answer = await peer.next("value");
  await peer.next("frame");
  const at = peer.messages.indexOf(answer);
  assert.deepEqual(column([peer.messages[at - 1], peer.messages[at + 1]], "speed"), [4, 8]);
  editor.kill();
  await ended;
});

test("a launched game exits when Feelbench is not there", async (t) => {
  const gone = await standIn(t);
  gone.kill();
  const script = 'for await (const run of new Link("Late").runs()) console.log(run);';
  const game = startScript(t, script, launchVariables(gone.address, "replay"));
  assert.equal(await game.ended, 0);
  assert.deepEqual([game.out, game.err], ["", `feelbench: ${gone.address}: no editor is listening\n`]);
});

test("a take opens the page in a browser of its own group, and stays until its parent goes", async (t) => {
  const editor = await standIn(t);
  const folder = newFolder(t);
  const browser = join(folder, "my browser");
  const ownGroup = '$(sed "s/.*) //" /proc/$$/stat | cut -d" " -f3)';
  const record = `echo "$# $1 [$FEELBENCH_TOKEN] $$ ${ownGroup}" >draft; mv draft opened`;
  writeFileSync(browser, `#!/bin/sh\n${record}\n`, { mode: 0o755 });
  const script = `
    import { Link } from "${MODULE_URL}";
    const parent = process.ppid;
    const page = async () => "http://127.0.0.1:1/?a=$(b)&c";
    for await (const run of new Link("Paged", { page }).runs()) console.log(run);
    console.log(process.ppid === parent ? "left early" : "orphaned");`;
  writeFileSync(join(folder, "game.mjs"), script);
  const env = { ...launchVariables(editor.address, "play"), BROWSER: browser };
  const parent = start(t, "sh", ["-c", '"$0" game.mjs & wait', process.execPath], { env, cwd: folder });
  await eventually(() => existsSync(join(folder, "opened")));
  const [count, url, token, id, group] = readFileSync(join(folder, "opened"), "utf8").trim().split(" ");
  const invitation = `feelbench=a%20token%2F%26%C3%A9%40@${editor.address}&feelbench-mode=play`;
  assert.deepEqual([count, url, token, group], ["1", `http://127.0.0.1:1/?a=$(b)&c#${invitation}`, "[]", id]);
  parent.child.kill("SIGKILL");
  await parent.ended;
  assert.deepEqual([parent.out, editor.peers], ["orphaned\n", []]);
});

test("with no browser, a take says which URL to open", async (t) => {
  const editor = await standIn(t);
  const script = 'for await (const run of new Link("Paged", { page: "http://127.0.0.1:1/#/level" }).runs());';
  const env = { ...launchVariables(editor.address, "play"), BROWSER: "missing", PATH: newFolder(t) };
  const game = startScript(t, script, env);
  await eventually(() => game.err.endsWith("\n"));
  assert.match(game.err, /no browser could be started, so open http:\/\/127.0.0.1:1\/#\/level&feelbench=/);
});
