// The game's logic. It knows neither the page nor Feelbench, so it runs anywhere.
//
// Lengths are in metres, with Y down as on a canvas. The car's motion uses only arithmetic and square roots,
// which every JavaScript engine rounds alike. Math.sin and its kin may differ in the last bit.

import { car, recovery } from "./tuning.mjs";

/** @typedef {{x: number, y: number}} Vector */
/** @typedef {{throttle: number, steer: number}} Input The throttle is 0 to 1, and steering right is 1. */
/** @typedef {ReturnType<typeof newWorld>} World */

/**
 * @typedef {object} Contact Something that the car met on a tick.
 * @property {string} body
 * @property {Vector} at
 * @property {Vector} normal
 * @property {boolean} stopsCar
 * @property {number} [angleDeg] The angle at which it met a rail.
 * @property {number} [massKg] The mass of a cone.
 */

/**
 * @typedef {object} Move What happened on a tick.
 * @property {Vector} from
 * @property {Vector} to Where the car would have gone, with nothing in its way.
 * @property {Vector} heading The way that it pointed as it went.
 * @property {Contact[]} contacts
 * @property {"wedged" | "recovered" | "lap"} [news]
 */

export const ROAD = { lengthM: 50, halfWidthM: 4, runOffM: 6, railThicknessM: 0.4 };
/** What the player sees: its size, and how far its middle is ahead of the car. */
export const VIEW = { widthM: 32, heightM: 12, leadM: 6 };
export const CAR_SIZE_M = { x: 3.6, y: 1.7 };
export const CONE = { radiusM: 0.3, massKg: 4 };
export const CONES = [
  { x: 12, y: 1.2 },
  { x: 28, y: -1.6 },
  { x: 38, y: 1.6 },
];

/** The car at the start of the road. */
export function newWorld() {
  return {
    at: { x: 0, y: 0 },
    heading: { x: 1, y: 0 },
    speedMS: 0,
    /** Where the car was when it last began to push against something. @type {Vector | null} */
    anchor: null,
    stuckSec: 0,
    blinkLeftSec: 0,
    isWedged: false,
    /** @type {Set<Vector>} */
    flattenedCones: new Set(),
  };
}

/**
 * The length of the line between two points.
 * @param {Vector} from
 * @param {Vector} to
 */
export function distanceM(from, to) {
  const x = to.x - from.x;
  const y = to.y - from.y;
  return Math.sqrt(x * x + y * y);
}

/**
 * The angle from X to a direction. It is rounded, which hides how engines differ.
 * @param {Vector} direction
 */
export function angleDeg({ x, y }) {
  return Math.round((Math.atan2(y, x) * 1800) / Math.PI) / 10;
}

/**
 * Speeds the car up and turns it. It has no reverse and turns only as it rolls, which is why it can wedge.
 * @param {World} world
 * @param {Input} input
 * @param {number} stepSec
 */
function drive(world, { throttle, steer }, stepSec) {
  const gainMS2 = throttle > 0 ? throttle * car.accelerationMS2 : -car.brakingMS2;
  world.speedMS = Math.max(0, Math.min(world.speedMS + gainMS2 * stepSec, car.topSpeedMS));
  const turnRad = (steer * world.speedMS * stepSec) / Math.max(car.turnRadiusM, 1);
  const { x, y } = world.heading;
  const turned = { x: x - y * turnRad, y: y + x * turnRad };
  const length = distanceM({ x: 0, y: 0 }, turned);
  world.heading = { x: turned.x / length, y: turned.y / length };
}

/**
 * How far the car reaches across the road from its centre.
 * @param {Vector} heading
 */
function reachM(heading) {
  return (Math.abs(heading.y) * CAR_SIZE_M.x + Math.abs(heading.x) * CAR_SIZE_M.y) / 2;
}

/**
 * The rail that a corner of the car would cross at a place.
 * @param {Vector} at
 * @param {Vector} heading
 * @returns {Contact[]}
 */
function railContacts(at, heading) {
  if (Math.abs(at.y) + reachM(heading) <= ROAD.halfWidthM) {
    return [];
  }
  const side = Math.sign(at.y);
  const alongM = ((heading.y * side >= 0 ? 1 : -1) * CAR_SIZE_M.x) / 2;
  const acrossM = ((heading.x * side >= 0 ? 1 : -1) * CAR_SIZE_M.y) / 2;
  const intoDeg = Math.max(0, angleDeg({ x: Math.abs(heading.x), y: heading.y * side }));
  const contact = {
    body: side > 0 ? "right rail" : "left rail",
    at: { x: at.x + heading.x * alongM - heading.y * acrossM, y: side * ROAD.halfWidthM },
    normal: { x: 0, y: -side },
    stopsCar: intoDeg > car.glanceDeg,
    angleDeg: intoDeg,
  };
  return [contact];
}

/**
 * The cones that the front half of the car would touch at a place.
 * @param {Vector} at
 * @param {Vector} heading
 */
function conesAt(at, heading) {
  return CONES.filter((cone) => {
    const aheadM = (cone.x - at.x) * heading.x + (cone.y - at.y) * heading.y;
    const asideM = (cone.y - at.y) * heading.x - (cone.x - at.x) * heading.y;
    const isInLine = Math.abs(asideM) < CAR_SIZE_M.y / 2 + CONE.radiusM;
    return isInLine && aheadM > 0 && aheadM < CAR_SIZE_M.x / 2 + CONE.radiusM;
  });
}

/**
 * Moves the car as far as the rails and cones let it.
 * @param {World} world
 * @param {number} stepSec
 * @returns {Move}
 */
function move(world, stepSec) {
  const { at: from, heading } = world;
  const stepM = world.speedMS * stepSec;
  const to = { x: from.x + heading.x * stepM, y: from.y + heading.y * stepM };
  const contacts = railContacts(to, heading);
  const isGlancing = contacts.some((rail) => !rail.stopsCar && rail.angleDeg);
  for (const cone of conesAt(to, heading)) {
    const stopsCar = CONE.massKg > car.ploughKg;
    const at = { x: cone.x - heading.x * CONE.radiusM, y: cone.y - heading.y * CONE.radiusM };
    const normal = { x: -heading.x, y: -heading.y };
    contacts.push({ body: "cone", at, normal, stopsCar, massKg: CONE.massKg });
    if (!stopsCar) {
      world.flattenedCones.add(cone);
    }
  }
  const isStopped = contacts.some((contact) => contact.stopsCar);
  if (isStopped) {
    world.speedMS = 0;
  } else if (isGlancing) {
    world.speedMS *= Math.abs(heading.x);
    world.heading = { x: heading.x < 0 ? -1 : 1, y: 0 };
  }
  const roomM = ROAD.halfWidthM - reachM(world.heading);
  world.at = { x: isStopped ? from.x : to.x, y: Math.max(-roomM, Math.min(to.y, roomM)) };
  const isNewlyWedged = isStopped && !world.isWedged;
  world.isWedged = isStopped || (world.isWedged && world.speedMS === 0);
  return { from, to, heading, contacts, news: isNewlyWedged ? "wedged" : undefined };
}

/**
 * Times how long the car has pushed against something and got nowhere, and returns whether that is enough.
 * It goes by distance and not by speed, so a car that scrapes slowly along a rail is left alone.
 * @param {World} world
 * @param {boolean} isPushing
 * @param {number} stepSec
 */
function watch(world, isPushing, stepSec) {
  if (!isPushing) {
    world.anchor = null;
    world.stuckSec = 0;
  } else if (world.anchor && distanceM(world.anchor, world.at) <= recovery.moveM) {
    world.stuckSec += stepSec;
  } else {
    world.anchor = world.at;
    world.stuckSec = 0;
  }
  return world.stuckSec > recovery.waitSec;
}

/**
 * Plays one tick.
 * @param {World} world
 * @param {Input} input
 * @param {number} stepSec
 * @returns {Move}
 */
export function step(world, input, stepSec) {
  drive(world, input, stepSec);
  const moved = move(world, stepSec);
  world.blinkLeftSec = Math.max(0, world.blinkLeftSec - stepSec);
  const isHeldUp = moved.contacts.some((contact) => contact.stopsCar || contact.body !== "cone");
  if (watch(world, input.throttle > 0 && isHeldUp, stepSec)) {
    const { flattenedCones } = world;
    const at = { x: world.at.x, y: 0 };
    Object.assign(world, newWorld(), { at, flattenedCones, blinkLeftSec: recovery.blinkSec });
    return { ...moved, news: "recovered" };
  }
  if (world.at.x > ROAD.lengthM || world.at.x < -ROAD.runOffM) {
    Object.assign(world, newWorld());
    return { ...moved, news: "lap" };
  }
  return moved;
}
