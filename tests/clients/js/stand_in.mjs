// A stand-in for the editor on loopback, and what the tests share.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { Link } from "../../../clients/js/feelbench.mjs";

export const MODULE_URL = new URL("../../../clients/js/feelbench.mjs", import.meta.url);
export const MAX_LINE_BYTES = 256 << 10;
const PATIENCE_MS = 30_000;

/** Waits until `attempt` gives something. */
export async function eventually(attempt) {
  const startMs = performance.now();
  for (;;) {
    const found = await attempt();
    if (found) {
      return found;
    }
    assert.ok(performance.now() - startMs < PATIENCE_MS, `it never happened: ${attempt}`);
    await sleep(2);
  }
}

/** The editor's end of one connection. */
class Peer {
  /** Every line that the game has sent, and the message of each. */
  lines = [];
  messages = [];
  isClosed = false;
  #passed = 0;

  constructor(socket, write) {
    this.socket = socket;
    this.write = write;
    socket.on("error", () => socket.destroy?.());
    socket.on("close", () => (this.isClosed = true));
  }

  hear(line) {
    this.lines.push(line);
    this.messages.push(JSON.parse(line));
  }

  send(message) {
    this.write(`${JSON.stringify(message)}\n`);
  }

  /** The game's next message of a type. Those before it are passed over. */
  next(type) {
    return eventually(() => {
      while (this.#passed < this.messages.length) {
        const message = this.messages[this.#passed++];
        if (message.type === type) {
          return message;
        }
      }
      return null;
    });
  }

  all(type) {
    return this.messages.filter((message) => message.type === type);
  }

  /** Answers the greeting, and returns it. */
  async welcome() {
    const hello = await this.next("hello");
    this.send({ type: "welcome", version: 1 });
    return hello;
  }

  /** Sets a CVar, and returns what the game then holds. */
  async set(name, value) {
    this.send({ type: "set", name, value });
    return (await this.next("value")).value;
  }

  /** Asks for a run, and returns its frames. The game must have said that it is ready. */
  async run(request) {
    const before = this.all("frame").length;
    this.send({ type: "run", hz: 60, seed: 1, values: {}, input: [], ...request });
    await this.next("ready");
    return this.all("frame").slice(before);
  }
}

async function listening(t, server, peers, end) {
  await once(server, "listening");
  const { port } = server.address();
  let accepted = 0;
  const kill = () => {
    server.close();
    peers.forEach(end);
  };
  t.after(kill);
  const accept = async () => {
    const peer = await eventually(() => peers[accepted]);
    accepted += 1;
    return peer;
  };
  return { port, address: `127.0.0.1:${port}`, peers, accept, kill };
}

/** Listens for lines over TCP, until the test ends. */
export function standIn(t, port = 0) {
  const peers = [];
  const server = createServer({ noDelay: true }, (socket) => {
    const peer = new Peer(socket, (bytes) => socket.write(bytes));
    const lines = createInterface({ input: socket });
    // A game that gives up on its connection may leave half a line.
    lines.on("line", (line) => socket.readableEnded || peer.hear(line));
    lines.on("error", () => socket.destroy());
    peers.push(peer);
  });
  return listening(t, server.listen(port, "127.0.0.1"), peers, (peer) => peer.socket.destroy());
}

/** Listens for WebSockets, until the test ends. */
export function webStandIn(t) {
  const peers = [];
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket) => {
    const peer = new Peer(socket, (data) => socket.send(data));
    socket.on("message", (data) => peer.hear(String(data)));
    peers.push(peer);
  });
  return listening(t, server, peers, (peer) => peer.socket.terminate());
}

/** A link that keeps its notices, and that is closed when the test ends. */
export function newLink(t, options = {}) {
  const notices = [];
  const link = new Link("Test", { onNotice: (text) => notices.push(text), ...options });
  t.after(() => link.close());
  return { link, notices };
}

/** A link that a stand-in has welcomed. `setUp` is called before it connects. */
export async function linked(t, setUp = () => {}) {
  const editor = await standIn(t);
  const { link, notices } = newLink(t);
  setUp(link);
  link.connect({ address: editor.address });
  const peer = await editor.accept();
  await peer.welcome();
  await eventually(() => link.isConnected);
  return { editor, link, notices, peer };
}

/** What a game that is launched finds in its environment. */
export function launchVariables(address, mode) {
  return { FEELBENCH_ADDRESS: address, FEELBENCH_TOKEN: "a token/&é@", FEELBENCH_MODE: mode };
}

/** Starts a process, which is ended when the test is. `ended` gives its exit status. */
export function start(t, program, words, options = {}) {
  const child = spawn(program, words, { ...options, env: { ...process.env, ...options.env } });
  const running = { child, out: "", err: "", ended: once(child, "close").then(([status]) => status) };
  child.stdout.setEncoding("utf8").on("data", (text) => (running.out += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (running.err += text));
  t.after(() => child.kill("SIGKILL"));
  return running;
}

/** Starts Node on a script that has `Link`. */
export function startScript(t, script, env) {
  const source = `import { Link } from "${MODULE_URL}";\n${script}`;
  return start(t, process.execPath, ["--input-type=module", "--eval", source], { env });
}

/** A folder that is removed when the test ends. */
export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "feelbench-js-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Gives a function that picks one of a list, the same ones for the same seed. */
export function picker(seed) {
  let state = seed;
  return (list) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return list[(state >>> 8) % list.length];
  };
}

/** Text that is hard to send. */
export const AWKWARD_TEXTS = [
  "",
  "__proto__",
  "constructor",
  "two words",
  "a=b",
  "line\nbreak\r\u2028",
  '"hé" <b>\\',
  "\0",
  "😀",
  "half \ud83d",
  "\\\udc00",
  "\\ud800",
  "é".repeat(3000),
];
