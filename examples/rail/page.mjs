// The game in a page: its keys and its picture.

import { CAR_SIZE_M, CONE, CONES, ROAD, VIEW } from "./game.mjs";
import { newLink, play } from "./play.mjs";
import { recovery } from "./tuning.mjs";

/** @import { World } from "./game.mjs" */

const BLINKS_PER_SEC = 3;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const carLine = /** @type {HTMLElement} */ (document.querySelector("#car"));
const linkLine = /** @type {HTMLElement} */ (document.querySelector("#link"));

/** @type {Set<string>} */
const keysDown = new Set();
addEventListener("keydown", (event) => {
  keysDown.add(event.code);
  if (event.code.startsWith("Arrow")) {
    event.preventDefault();
  }
});
addEventListener("keyup", (event) => keysDown.delete(event.code));
// A key that is let go in another window sends no event here.
addEventListener("blur", () => keysDown.clear());

/** What the player holds. */
function input() {
  const held = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => keysDown.has(code)));
  return { throttle: held("ArrowUp", "KeyW"), steer: held("ArrowRight", "KeyD") - held("ArrowLeft", "KeyA") };
}

/**
 * Fills a rectangle about its centre.
 * @param {string} colour
 * @param {number[]} atM
 * @param {number[]} sizeM
 */
function fillBox(colour, [x, y], [width, height]) {
  pen.fillStyle = colour;
  pen.fillRect(x - width / 2, y - height / 2, width, height);
}

/** @param {World} world */
function drawRoad(world) {
  const lengthM = ROAD.lengthM + 2 * ROAD.runOffM;
  fillBox("#33363d", [ROAD.lengthM / 2, 0], [lengthM, 2 * ROAD.halfWidthM]);
  for (let x = -ROAD.runOffM + 2; x < ROAD.lengthM; x += 4) {
    fillBox("#7b7f88", [x, 0], [2, 0.12]);
  }
  fillBox("#e8e8e8", [ROAD.lengthM, 0], [0.5, 2 * ROAD.halfWidthM]);
  for (const side of [-1, 1]) {
    const y = side * (ROAD.halfWidthM + ROAD.railThicknessM / 2);
    fillBox("#b8bec9", [ROAD.lengthM / 2, y], [lengthM, ROAD.railThicknessM]);
  }
  for (const cone of CONES) {
    pen.fillStyle = world.flattenedCones.has(cone) ? "#77552f" : "#e08a2e";
    pen.beginPath();
    pen.arc(cone.x, cone.y, CONE.radiusM, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {World} world */
function drawCar({ at, heading, blinkLeftSec }) {
  pen.save();
  pen.transform(heading.x, heading.y, -heading.y, heading.x, at.x, at.y);
  pen.globalAlpha = (blinkLeftSec * BLINKS_PER_SEC) % 1 > 0.5 ? 0.4 : 1;
  fillBox("#4f9cf0", [0, 0], [CAR_SIZE_M.x, CAR_SIZE_M.y]);
  fillBox("#16283d", [0.6, 0], [0.6, CAR_SIZE_M.y - 0.3]);
  fillBox("#16283d", [-1.1, 0], [0.35, CAR_SIZE_M.y - 0.4]);
  pen.restore();
}

/**
 * Draws a ring around a stuck car, which closes as its wait runs out.
 * @param {World} world
 */
function drawWait({ at, stuckSec }) {
  const top = -Math.PI / 2;
  pen.strokeStyle = "#f2c94c";
  pen.lineWidth = 0.2;
  pen.beginPath();
  pen.arc(at.x, at.y, 2.5, top, top + (2 * Math.PI * stuckSec) / recovery.waitSec);
  pen.stroke();
}

/** @param {World} world */
function show(world) {
  pen.reset();
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.scale(canvas.width / VIEW.widthM, canvas.height / VIEW.heightM);
  pen.translate(-world.at.x - VIEW.leadM, 0);
  drawRoad(world);
  drawCar(world);
  if (world.isWedged) {
    drawWait(world);
  }
  const doing = world.isWedged ? "Stuck: keep the throttle down" : `${world.speedMS.toFixed(0)} m/s`;
  carLine.textContent = `${doing}. Recovery takes ${recovery.waitSec} s.`;
}

const link = newLink({ onNotice: (text) => (linkLine.textContent = `Feelbench: ${text}`) });
link.connect();
await play(link, { input, show });
linkLine.textContent = "The take has ended. You can close this tab.";
