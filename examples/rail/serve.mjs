// Serves the page on loopback. `node serve.mjs [PORT]` prints its URL.

import { once } from "node:events";
import { realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

/** All that is served: each path, and its file. A request's path never reaches the disk. */
const FILES = new Map([
  ["/", "index.html"],
  ["/page.mjs", "page.mjs"],
  ["/play.mjs", "play.mjs"],
  ["/game.mjs", "game.mjs"],
  ["/tuning.mjs", "tuning.mjs"],
  ["/clients/js/feelbench.mjs", "../../clients/js/feelbench.mjs"],
]);

/** @type {import("node:http").RequestListener} */
async function answer(request, response) {
  const file = FILES.get(request.url?.split("?")[0] ?? "");
  const content = file && (await readFile(new URL(file, import.meta.url)).catch(() => undefined));
  if (!content) {
    response.writeHead(404).end();
    return;
  }
  const type = file.endsWith(".html") ? "text/html" : "text/javascript";
  response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" });
  response.end(content);
}

/** Starts a server on a port, which is any free one for 0. */
export async function serve(port = 0) {
  const server = createServer(answer).listen(port, "127.0.0.1");
  await once(server, "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}/` };
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const { url } = await serve(Number(process.argv[2] ?? 0));
  console.log(url);
  console.error("To tune it, add to that URL what Copy for a web page gives, in the editor's Game tab.");
}
