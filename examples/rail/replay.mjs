// The game in Node, as rail.scene.ron launches it. Replays run here, and a take opens the page.

import { newLink, play } from "./play.mjs";
import { serve } from "./serve.mjs";

/** Serves the page for a take, and gives its URL. */
async function page() {
  const { server, url } = await serve();
  server.unref();
  return url;
}

if (process.env.FEELBENCH_MODE) {
  await play(newLink({ page }));
} else {
  console.error("Feelbench launches this for rail.scene.ron. To play, run `node serve.mjs`.");
  process.exitCode = 2;
}
