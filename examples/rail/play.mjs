// The game's loop, and all that it tells Feelbench. The page and Node both play through this.

import { Link } from "../../clients/js/feelbench.mjs";
import { CAR_SIZE_M, CONE, CONES, ROAD, VIEW, angleDeg, distanceM, newWorld, step } from "./game.mjs";
import { car, recovery } from "./tuning.mjs";

/** @import { Contact, Input, Move, World } from "./game.mjs" */
/** @import { Cast, Options, Shape } from "../../clients/js/feelbench.mjs" */

const CAR_DETAILS = {
  topSpeedMS: { range: [4, 30], unit: "m/s" },
  accelerationMS2: { range: [2, 20], unit: "m/s²" },
  brakingMS2: { range: [2, 30], unit: "m/s²", help: "How fast it slows with the throttle up." },
  turnRadiusM: { range: [2, 15], unit: "m", help: "The circle that it drives at full lock." },
  glanceDeg: {
    range: [0, 80],
    unit: "deg",
    help: "The steepest hit that slides along a rail. Too low feels sticky; too high forgives everything.",
  },
  ploughKg: { range: [0, 50], unit: "kg", help: "The heaviest thing that it drives through." },
};

const RECOVERY_DETAILS = {
  waitSec: {
    range: [0.2, 5],
    unit: "s",
    help: "How long a stuck car waits. Too low snatches it from the player; too high feels broken.",
  },
  moveM: { range: [0, 2], unit: "m", help: "A car that gets this far along a rail is not stuck." },
  blinkSec: { range: [0, 3], unit: "s", help: "How long it blinks once it is back on the road." },
};

/**
 * The two rails and the cones.
 * @returns {Shape[]}
 */
function scenery() {
  const size = [ROAD.lengthM + 2 * ROAD.runOffM, ROAD.railThicknessM];
  const asideM = ROAD.halfWidthM + ROAD.railThicknessM / 2;
  /** @type {Shape[]} */
  const cones = CONES.map((at) => ({ shape: "sphere", at, radius: CONE.radiusM, colour: "#e08a2e" }));
  return [
    { shape: "box", name: "left rail", at: [ROAD.lengthM / 2, -asideM], size },
    { shape: "box", name: "right rail", at: [ROAD.lengthM / 2, asideM], size },
    ...cones,
  ];
}

/**
 * What the game made of a contact, and the number that decided it.
 * @param {Contact} contact
 * @returns {Omit<Cast, "at" | "to">}
 */
function explain(contact) {
  const { stopsCar, massKg, angleDeg: intoDeg = 0 } = contact;
  if (massKg !== undefined) {
    return {
      hit: contact,
      verdict: stopsCar ? "blocks" : "dropped",
      reason: stopsCar ? "too_heavy" : "light",
      text: `the cone weighs ${massKg} kg`,
      gauges: [{ name: "mass", value: massKg, cvar: "Car.ploughKg" }],
    };
  }
  return {
    hit: contact,
    verdict: stopsCar ? "blocks" : "accepted",
    reason: stopsCar ? "too_steep" : "glancing",
    text: `the car meets the rail at ${Math.round(intoDeg)}°`,
    gauges: [{ name: "angle", value: intoDeg, cvar: "Car.glanceDeg" }],
  };
}

/**
 * Reports a tick.
 * @param {Link} link
 * @param {World} world
 * @param {Move} move
 */
function report(link, world, { from, to, heading, contacts, news }) {
  link.signal("stuck_sec", world.stuckSec, "Recovery.waitSec");
  link.signal("speed_m_s", world.speedMS, "Car.topSpeedMS");
  link.signal("along_m", world.at.x);
  link.state("car", world.isWedged ? "wedged" : "free");
  link.player({ at: world.at, teleported: news === "recovered" || news === "lap" });
  link.camera({ at: [world.at.x + VIEW.leadM, 0], height: VIEW.heightM, aspect: VIEW.widthM / VIEW.heightM });
  link.shape({ shape: "actor", at: world.at, size: CAR_SIZE_M, yawDeg: angleDeg(world.heading) });

  const swept = { at: from, to, size: CAR_SIZE_M, yawDeg: angleDeg(heading) };
  for (const contact of contacts) {
    link.sweep("bumper", { ...swept, ...explain(contact) });
  }
  if (world.anchor) {
    link.gauge({ name: "stuck for", value: world.stuckSec, cvar: "Recovery.waitSec" });
    link.gauge({ name: "moved", value: distanceM(world.anchor, world.at), cvar: "Recovery.moveM" });
  }
  if (news === "wedged") {
    const text = "the car has stopped dead, and cannot reverse";
    link.event("wedge", { reason: "blocked", text, cvars: ["Car.glanceDeg"], alarm: true });
  } else if (news === "recovered") {
    const text = `it pushed for ${recovery.waitSec} s and got nowhere`;
    link.event("recover", { reason: "waited", text, cvars: ["Recovery.waitSec", "Recovery.moveM"] });
  } else if (news === "lap") {
    link.event("lap", { text: "the car has left the end of the road" });
  }
}

/**
 * Makes the game's link, with its CVars and its level.
 * @param {Options} options
 */
export function newLink(options) {
  const link = new Link("Rail", { hz: 60, unit: "m", axes: "flat_y_down", ...options });
  link.tune("Car", car, { file: "tuning.mjs", details: CAR_DETAILS });
  link.tune("Recovery", recovery, { file: "tuning.mjs", details: RECOVERY_DETAILS });
  link.scenery(scenery());
  return link;
}

/**
 * Plays each run: replays, a take, or the game on its own.
 * @param {Link} link
 * @param {{input(): Input, show(world: World): void}} [player] Whoever plays it by hand.
 */
export async function play(link, player) {
  for await (const run of link.runs()) {
    const world = newWorld();
    while (await link.nextTick()) {
      const held = player?.input();
      const throttle = link.control("throttle", held?.throttle);
      const steer = link.control("steer", held?.steer);
      const move = step(world, { throttle, steer }, 1 / run.hz);
      report(link, world, move);
      player?.show(world);
    }
  }
}
