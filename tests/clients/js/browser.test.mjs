// The example's page in Chromium. FEELBENCH and CHROMIUM are the paths of those programs.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { serve } from "../../../examples/rail/serve.mjs";
import {
  MODULE_URL,
  eventually,
  launchVariables,
  newFolder,
  standIn,
  start,
  webStandIn,
} from "./stand_in.mjs";

const EXAMPLE = fileURLToPath(new URL("../../../examples/rail", import.meta.url));
const TOKEN = "open sesame/&@";
const OTHER_HOST = "elsewhere.test";

let browser;
let site;

before(async () => {
  site = await serve();
  const rules = `MAP ${OTHER_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const args = ["--disable-gpu", "--disable-quic", "--no-proxy-server", `--host-resolver-rules=${rules}`];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});

after(async () => {
  site.server.close();
  await browser.close();
});

/** Opens a page, and keeps its WebSockets and what they were sent. Any uncaught error fails the test. */
async function open(t, url) {
  const page = await browser.newPage();
  const seen = { page, sockets: [], heard: [] };
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("websocket", (socket) => {
    seen.sockets.push(socket);
    socket.on("framereceived", ({ payload }) => seen.heard.push(String(payload)));
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return seen;
}

/** Waits until a page shows some text. */
function shows(page, text) {
  return page.getByText(text).waitFor();
}

function fragment(address, token = TOKEN) {
  return `#feelbench=${encodeURIComponent(token)}@${address}`;
}

/** Starts `feelbench link`, which shortens the wait of any game that it takes. */
async function listen(t, ...flags) {
  const words = ["link", "--listen", "0", "--wait", "60", "--set", "Recovery.waitSec=0.5", ...flags];
  const editor = start(t, process.env.FEELBENCH, words);
  const [address] = await eventually(() => editor.err.match(/127\.0\.0\.1:\d+(?=\D)/));
  return Object.assign(editor, { address });
}

function column(csv, name) {
  const [header, ...rows] = csv.trim().split("\n").map((row) => row.split(","));
  assert.ok(header.includes(name), `${name} is not among ${header}`);
  return rows.map((row) => Number(row[header.indexOf(name)]));
}

test("the page is tuned live, and recorded", async (t) => {
  const csv = join(newFolder(t), "out.csv");
  const editor = await listen(t, "--token", TOKEN, "--set", "Car.topSpeedMS=1.5", "--csv", csv);
  const { page } = await open(t, site.url + fragment(editor.address));
  await page.keyboard.down("ArrowUp");
  await shows(page, "2 m/s. Recovery takes 0.5 s");
  await page.close();
  assert.equal(await editor.ended, 0, editor.err);
  assert.equal(editor.out.match(/confirmed/g).length, 2, editor.out);
  assert.equal(Math.max(...column(readFileSync(csv, "utf8"), "speed_m_s")), 1.5);
});

test("a page dials nothing until its URL has a token and a loopback address", async (t) => {
  const editor = await listen(t, "--token", TOKEN);
  const { page, sockets } = await open(t, site.url);
  await shows(page, "Recovery takes 2 s");
  const port = editor.address.split(":")[1];
  const wrongs = [
    fragment(editor.address, ""),
    fragment(`${OTHER_HOST}:${port}`),
    fragment(`127.0.0.1.${OTHER_HOST}:${port}`),
    `#feelbench=%@${editor.address}`,
  ];
  for (const wrong of wrongs) {
    await page.goto(site.url + wrong);
    await page.reload();
    await shows(page, "with a loopback address");
    await shows(page, "Recovery takes 2 s");
  }
  assert.equal(sockets.length, 0);
  await page.goto(site.url + fragment(editor.address));
  await shows(page, "Recovery takes 0.5 s");
});

test("a WebSocket that greets with no token gets nothing, even from an editor that has none", async (t) => {
  const { page, heard } = await open(t, site.url);
  for (const editor of [await listen(t), await listen(t, "--token", TOKEN)]) {
    const greet = (address) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${address}/`);
        socket.onopen = () => socket.send('{"type": "hello", "version": 1}');
        socket.onmessage = resolve;
        socket.onclose = resolve;
      });
    await page.evaluate(greet, editor.address);
  }
  assert.deepEqual(heard, []);
});

test("a page with a wrong token gets nothing", async (t) => {
  const editor = await listen(t, "--token", TOKEN);
  const { page, sockets, heard } = await open(t, site.url + fragment(editor.address, "not the token"));
  await eventually(() => sockets.length > 1);
  await shows(page, "Recovery takes 2 s");
  assert.deepEqual(heard, []);
});

test("a page of another origin gets nothing, until the user names that origin", async (t) => {
  const origin = `http://${OTHER_HOST}:${new URL(site.url).port}`;
  const strict = await listen(t, "--token", TOKEN);
  const { page, sockets, heard } = await open(t, `${origin}/${fragment(strict.address)}`);
  await eventually(() => sockets.length > 1);
  await shows(page, "Recovery takes 2 s");
  assert.deepEqual(heard, []);

  const willing = await listen(t, "--token", TOKEN, "--origin", origin);
  await page.goto(`${origin}/${fragment(willing.address)}`);
  await shows(page, "Recovery takes 0.5 s");
});

test("a page outlives garbage and a killed editor", async (t) => {
  const editor = await webStandIn(t);
  const { page } = await open(t, site.url + fragment(editor.address));
  for (const garbage of [Buffer.from([1, 2, 3]), "{"]) {
    const peer = await editor.accept();
    await peer.welcome();
    peer.write(garbage);
  }
  const peer = await editor.accept();
  await peer.welcome();
  assert.equal(await peer.set("Recovery.waitSec", 3), 3);
  editor.kill();
  await shows(page, /closed the connection|no editor is listening/);
  await page.keyboard.down("ArrowUp");
  await shows(page, /[1-9] m\/s. Recovery takes 3 s/);
});

/** Has the example's Node side open a take, and returns the URL that it gave the browser. */
async function takeUrl(t, address) {
  const opener = join(newFolder(t), "opener");
  writeFileSync(opener, '#!/bin/sh\nprintf %s "$1" >"$0.draft"; mv "$0.draft" "$0.url"\n', { mode: 0o755 });
  const env = { ...launchVariables(address, "play"), BROWSER: opener };
  start(t, process.execPath, ["replay.mjs"], { env, cwd: EXAMPLE });
  await eventually(() => existsSync(`${opener}.url`));
  return readFileSync(`${opener}.url`, "utf8");
}

/** The changes of a take's controls, as a `run` has them. */
function inputOf(frames) {
  const changes = frames.map(({ controls }, tick) => ({ tick, controls }));
  const textAt = (tick) => JSON.stringify(changes[tick]?.controls);
  return changes.filter(({ tick }) => textAt(tick) !== textAt(tick - 1));
}

test("a take that is played with real keys replays in Node bit for bit", async (t) => {
  const launchPort = await webStandIn(t);
  const { page } = await open(t, await takeUrl(t, launchPort.address));
  const peer = await launchPort.accept();
  const hello = await peer.welcome();
  assert.deepEqual([hello.token, hello.replay, hello.play], ["a token/&é@", true, true]);
  await peer.next("ready");
  const request = { hz: 60, seed: 1, values: { "Recovery.waitSec": 0.5 } };
  peer.send({ type: "play", ...request });
  await page.keyboard.down("ArrowLeft");
  await page.keyboard.down("ArrowUp");
  await eventually(() => peer.all("frame").some((frame) => frame.events?.[0].kind === "recover"));
  await page.keyboard.up("ArrowLeft");
  await eventually(() => peer.all("frame").at(-1).controls.steer === 0);
  launchPort.kill();
  await shows(page, "The take has ended");
  const played = peer.all("frame");
  const input = inputOf(played);

  const replayPort = await standIn(t);
  const env = launchVariables(replayPort.address, "replay");
  start(t, process.execPath, ["replay.mjs"], { env, cwd: EXAMPLE });
  const replayer = await replayPort.accept();
  await replayer.welcome();
  await replayer.next("ready");
  const replayed = await replayer.run({ ...request, ticks: played.length, input });
  assert.deepEqual(replayed.map((frame, tick) => ({ ...frame, controls: played[tick].controls })), played);

  const folder = newFolder(t);
  const lineOf = ({ tick, controls }) => `(at_sec: ${tick / 60}, controls: ${JSON.stringify(controls)})`;
  const lines = input.map(lineOf);
  const actor = `Game(command: ["node", "replay.mjs"], folder: ${JSON.stringify(EXAMPLE)})`;
  const scene = `Scene(version: 2, duration_sec: ${played.length / 60}, actor: ${actor}, input: [${lines}])`;
  writeFileSync(join(folder, "take.ron"), scene);
  const words = "run take.ron --trust --set Recovery.waitSec=0.5 --csv out.csv".split(" ");
  const real = start(t, process.env.FEELBENCH, words, { cwd: folder });
  assert.equal(await real.ended, 0, real.err);
  const csv = readFileSync(join(folder, "out.csv"), "utf8");
  for (const name of Object.keys(played[0].signals)) {
    // A recording keeps each signal in 32 bits.
    const wanted = played.map((frame) => Math.fround(frame.signals[name]));
    assert.deepEqual(column(csv, name).map(Math.fround), wanted, name);
  }
});

test("a page that is reloaded after its take plays on its own", async (t) => {
  const gone = await webStandIn(t);
  gone.kill();
  const { page } = await open(t, `${site.url}${fragment(gone.address)}&feelbench-mode=play`);
  await shows(page, "Recovery takes 2 s");
});

test("a bundle that is a classic script links as the module does", async (t) => {
  const options = { bundle: true, minify: true, write: false, format: "iife", globalName: "feelbench" };
  const bundle = await build({ ...options, entryPoints: [fileURLToPath(MODULE_URL)], target: "es2020" });
  assert.deepEqual(bundle.warnings, []);
  const editor = await webStandIn(t);
  const { page } = await open(t, site.url);
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  const script = `
    var gravity = 9;
    const link = new feelbench.Link("Classic");
    link.tune("World", window, { only: ["gravity"] });
    link.connect({ address: "${editor.address}", token: "from code" });`;
  await page.addScriptTag({ content: script });
  const peer = await editor.accept();
  assert.equal((await peer.welcome()).token, "from code");
  await peer.set("World.gravity", 20);
  assert.equal(await page.evaluate("gravity"), 20);
});

test("the example's server gives the page's files and no other", async () => {
  const statusOf = async (path) => (await fetch(site.url + path)).status;
  assert.equal(await statusOf("game.mjs?v=1"), 200);
  for (const path of ["serve.mjs", "rail.scene.ron", "..%2f..%2f.ci/js/package.json", "clients/js/", "%"]) {
    assert.equal(await statusOf(path), 404, path);
  }
});
