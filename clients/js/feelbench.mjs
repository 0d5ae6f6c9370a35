// Feelbench's client for games in JavaScript or TypeScript, in a web page or in Node 20 or later.
// Copy this file into your game, with feelbench.d.mts beside it for types. docs/javascript.md is its manual.

/**
 * A point, a size or a direction, in the game's own unit and axes.
 * @typedef {ArrayLike<number> | {x: number, y: number, z?: number}} Point
 */

/**
 * What a CVar can hold. A list of pairs is a curve.
 * @typedef {number | boolean | string | number[][]} Value
 */

/**
 * What a CVar with this default can hold.
 * @template T
 * @typedef {T extends number ? number : T extends boolean ? boolean : T extends string ? string : T} Held
 */

/**
 * @typedef {object} Options How a game describes itself.
 * @property {number} [hz] Its ticks a second, or its highest frame rate. It is 60 if left out.
 * @property {"cm" | "m" | "px"} [unit] The unit of its lengths.
 * @property {"z_up" | "y_up" | "z_up_left" | "y_up_left" | "flat_y_down" | "flat_y_up"} [axes] Its axes.
 * @property {string | (() => string | Promise<string>)} [page] In Node, the URL at which a take is played.
 *   A function is called only for a take, so it may start a server.
 * @property {boolean} [isPlayable] Whether someone can play it in Node itself.
 * @property {boolean} [takesEdits] Whether it follows a value that changes during a run. True if left out.
 * @property {(text: string) => void} [onNotice] Is given sentences for its log, in place of the console.
 */

/**
 * @typedef {object} Details What the editor shows of a CVar.
 * @property {readonly number[]} [range] The ends of its slider. A value beyond them can still be typed.
 * @property {string} [unit] Is shown beside its value.
 * @property {string} [help] What it does, and what too low and too high feel like.
 * @property {readonly string[]} [choices] The only texts that it can hold.
 * @property {boolean} [integer] Whether it takes only whole numbers.
 * @property {{file: string, key?: string, line?: number}} [source] Where its default is written.
 */

/**
 * How an object becomes CVars. A key is a dotted path, such as `grip.front`.
 * @template [T=any]
 * @typedef {object} TuneOptions
 * @property {string} [file] The file in which the object is written, from the game's folder.
 * @property {Record<string, Details>} [details] What to show of each key.
 * @property {readonly string[]} [only] The keys to tune, with all inside them. Every key if left out.
 * @property {(tuned: T, key: string) => void} [onChange] Is called once Feelbench has changed a key.
 */

/**
 * @typedef {object} Gauge A number that decided something.
 * @property {string} name
 * @property {number} value
 * @property {string} [cvar] The CVar that limits it.
 * @property {number} [limit] That CVar's value, if left out.
 * @property {string} [unit] That CVar's unit, if left out.
 * @property {Point} [from] With `to`, it makes a dimension line.
 * @property {Point} [to]
 */

/**
 * @typedef {object} Look What any shape may have.
 * @property {string} [name]
 * @property {string} [colour] Such as `#c08040`.
 * @property {ArrayLike<number> | {x: number, y: number, z: number, w: number}} [rotation] A quaternion.
 * @property {number} [yawDeg] A turn about the up axis, and in 2D from X towards Y.
 * @property {"actor" | "held" | "guide"} [role] The camera follows an actor, and a guide is an outline.
 */

/**
 * Something to draw. `at` is its centre, and `size` and `height` are whole.
 * @typedef {Look & (
 *   | {shape: "box" | "actor", at: Point, size: Point}
 *   | {shape: "sphere", at: Point, radius: number}
 *   | {shape: "capsule" | "cylinder", at: Point, radius: number, height: number}
 *   | {shape: "line", at: Point, to: Point}
 *   | {shape: "plane", at: Point, radius?: number}
 *   | {shape: "label", at: Point, text: string}
 * )} Shape
 */

/**
 * Triangles, for scenery. `vertices` are points, or three numbers each. `indices` are three a triangle.
 * @typedef {Look & {
 *   shape: "mesh", vertices: ArrayLike<Point> | ArrayLike<number>, indices?: ArrayLike<number>
 * }} Mesh
 */

/**
 * @typedef {object} Cast A ray that was cast, and what the game made of it.
 * @property {Point} at
 * @property {Point} to
 * @property {{at: Point, normal?: Point, body?: string, distance?: number} | null} [hit] What it met.
 * @property {"accepted" | "blocks" | "dropped"} [verdict] What the game's code did with the hit.
 * @property {string} [reason] A word for the rule that decided.
 * @property {string} [text] A sentence that says why.
 * @property {readonly Gauge[]} [gauges] The numbers that decided, up to 8.
 */

/**
 * A solid whose centre was swept: a box, a sphere, or with a `height` a capsule or a cylinder.
 * @typedef {Cast & Look & ({size: Point} | {radius: number, height?: number, form?: "cylinder"})} Sweep
 */

/**
 * @typedef {object} Why What is known of an event.
 * @property {string} [reason] A word for the rule that decided.
 * @property {string} [text] A sentence that says why.
 * @property {readonly string[]} [cvars] The CVars that decided.
 * @property {boolean} [alarm] Whether it should stand out.
 */

/**
 * @typedef {object} Player Where the player is.
 * @property {Point} at
 * @property {boolean} [stands] Whether it is on the ground. A game with no gravity leaves this out.
 * @property {boolean} [onWall]
 * @property {boolean} [teleported] Is true on the frame that put it elsewhere.
 */

/**
 * @typedef {object} Camera What the player sees.
 * @property {Point} at In 2D, the middle of what it sees.
 * @property {Point} [target]
 * @property {Point} [up]
 * @property {number} [fovDeg] From top to bottom.
 * @property {number} [aspect]
 * @property {number} [height] The height of what it sees, if it has no perspective. 2D requires it.
 */

/**
 * @typedef {object} Run How to play the game from its start.
 * @property {number} hz Ticks a second. Step by its inverse, and never by the clock.
 * @property {number} seed The seed for all that is random.
 * @property {boolean} isReplay Whether it is a replay, which needs no drawing. Otherwise someone plays.
 */

const DEFAULT_ADDRESS = "127.0.0.1:7463";
const MAX_LINE_BYTES = 256 << 10;
const MAX_RUN_LINE_BYTES = 64 << 20;
const MAX_NAME_BYTES = 128;
const MAX_TEXT_BYTES = 4096;
const MAX_CVARS = 4096;
const MAX_CURVE_KEYS = 32;
/** A game that never ends its frame must not grow a list for ever. */
const MAX_FRAME_ITEMS = 2048;
/** Live frames are dropped, and a replay pauses, while this much waits to be sent. */
const MAX_QUEUED_BYTES = 512 << 10;
const MESH_PART_BYTES = 128 << 10;
const RETRY_MS = 500;
const PING_MS = 750;
const BEAT_MS = 250;
/** Five seconds, in beats and not by the clock, so that a pause in a debugger is not the editor's silence. */
const PATIENCE_BEATS = 20;
/** A game that is further behind than this slows down instead of catching up. */
const MAX_CATCH_UP_MS = 100;
/** How often a replay lets the event loop run. */
const YIELD_EVERY_MS = 50;
const NOTICE_MEMORY_MS = 60_000;
const MAX_NOTICES_REMEMBERED = 64;

/** Node's `process`. A page has none, though a bundler or Electron may give it one. */
const node = (() => {
  const found = /** @type {any} */ (globalThis).process;
  return found?.versions?.node && found.type !== "renderer" ? /** @type {NodeJS.Process} */ (found) : null;
})();

/**
 * Loads a module of Node's. The name is computed, so that no bundler looks for it.
 * @param {string} name
 * @returns {Promise<any>}
 */
function importFromNode(name) {
  const specifier = ["node", name].join(":");
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
}

/** @param {number} durationMs */
function sleep(durationMs) {
  return new Promise((resolve) => setTimeout(resolve, durationMs));
}

/**
 * Keeps a timer from holding Node open.
 * @template T
 * @param {T} timer
 */
function inBackground(timer) {
  /** @type {any} */ (timer).unref?.();
  return timer;
}

// Text and JSON.

const encoder = new TextEncoder();

/**
 * Whether text takes at most this many bytes of UTF-8.
 * @param {string} text
 * @param {number} mostBytes
 */
function fits(text, mostBytes) {
  return text.length * 3 <= mostBytes || encoder.encode(text).length <= mostBytes;
}

/**
 * Writes JSON in which half of a surrogate pair, which UTF-8 cannot hold, is a replacement character.
 * @param {unknown} value
 */
function jsonOf(value) {
  const json = JSON.stringify(value);
  const mend = (/** @type {string} */ escape) => (escape === "\\\\" ? escape : "\ufffd");
  return json.includes("\\ud") ? json.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, mend) : json;
}

/**
 * Reads a message, and gives null for a line that is not one.
 * @param {string} line
 * @returns {Record<string, any> | null}
 */
function messageOf(line) {
  try {
    const message = JSON.parse(line);
    return typeof message?.type === "string" ? message : null;
  } catch {
    return null;
  }
}

/** @param {unknown} cause */
function textOf(cause) {
  const text = cause instanceof Error ? cause.message : cause;
  return typeof text === "string" ? text : "no cause was given";
}

/** @param {unknown} object */
function entriesOf(object) {
  return typeof object === "object" && object !== null ? Object.entries(object) : [];
}

/** Sentences for the game's log, with repeats left out. */
class Notices {
  /** @type {{text: string, atMs: number}[]} */
  #told = [];
  #write;

  /** @param {(text: string) => void} write */
  constructor(write) {
    this.#write = write;
  }

  /**
   * Tells of something, unless that was done `mostTimes` in the last minute.
   * @param {string} sentence
   */
  tell(sentence, mostTimes = 1) {
    const text = sentence.slice(0, 1000).replace(/\p{Cc}/gu, " ");
    const atMs = performance.now();
    this.#told = this.#told.filter((old) => atMs - old.atMs < NOTICE_MEMORY_MS);
    if (this.#told.filter((old) => old.text === text).length >= mostTimes) {
      return;
    }
    this.#told = [...this.#told.slice(1 - MAX_NOTICES_REMEMBERED), { text, atMs }];
    try {
      this.#write(text);
    } catch (error) {
      console.error(error);
    }
  }
}

// What a game reports, as the protocol has it. Each reader gives undefined for what cannot be sent.

/** @param {unknown} value */
function readNumber(value) {
  return Number.isFinite(value) ? value : undefined;
}

/** @param {unknown} value */
function readText(value) {
  return typeof value === "string" ? value : undefined;
}

/** @param {unknown} value */
function readFlag(value) {
  return typeof value === "boolean" ? value : undefined;
}

/** @param {any} point */
function readPoint(point) {
  const isList = typeof point?.length === "number";
  const [x, y, z] = isList ? [point[0], point[1], point[2]] : [point?.x, point?.y, point?.z];
  const numbers = z === undefined ? [x, y] : [x, y, z];
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

/** @param {any} turn */
function readRotation(turn) {
  const numbers = turn.length === 4 ? Array.from(turn) : [turn.x, turn.y, turn.z, turn.w];
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

/** @param {(item: any) => unknown} read */
function listReader(read) {
  return (/** @type {unknown} */ list) =>
    Array.isArray(list) ? list.map(read).filter((item) => item !== undefined) : undefined;
}

/**
 * Makes a reader that copies these keys of an object, in the protocol's spelling. It copies no other, so
 * the game may hand over its own objects, and change them afterwards.
 * @param {Record<string, (value: any) => unknown>} essential Where one of these is at fault, the whole is.
 * @param {Record<string, (value: any) => unknown>} optional
 * @returns {(object: any) => Record<string, unknown> | undefined}
 */
function objectReader(essential, optional) {
  const fields = Object.entries({ ...essential, ...optional }).map(([key, read]) => ({
    key,
    read,
    sentKey: key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    isEssential: key in essential,
  }));
  return (object) => {
    if (typeof object !== "object" || object === null) {
      return undefined;
    }
    /** @type {Record<string, unknown>} */
    const copy = {};
    for (const { key, read, sentKey, isEssential } of fields) {
      const given = object[key];
      if (given === undefined || given === null) {
        continue;
      }
      const value = read(given);
      if (value !== undefined) {
        copy[sentKey] = value;
      } else if (isEssential) {
        return undefined;
      }
    }
    return copy;
  };
}

const readGauge = objectReader(
  { name: readText, value: readNumber },
  { limit: readNumber, cvar: readText, unit: readText, from: readPoint, to: readPoint },
);
const readHit = objectReader({ at: readPoint }, { normal: readPoint, body: readText, distance: readNumber });
const readShape = objectReader(
  { shape: readText, at: readPoint, to: readPoint, size: readPoint, radius: readNumber, height: readNumber },
  {
    name: readText,
    colour: readText,
    role: readText,
    rotation: readRotation,
    yawDeg: readNumber,
    form: readText,
    hit: readHit,
    verdict: readText,
    reason: readText,
    text: readText,
    gauges: listReader(readGauge),
  },
);
const readWhy = objectReader(
  {},
  { reason: readText, text: readText, cvars: listReader(readText), alarm: readFlag },
);
const readPlayer = objectReader(
  { at: readPoint },
  { stands: readFlag, onWall: readFlag, teleported: readFlag },
);
const readCamera = objectReader(
  { at: readPoint, target: readPoint, height: readNumber },
  { up: readPoint, fovDeg: readNumber, aspect: readNumber },
);
const readDetails = objectReader(
  {},
  {
    range: readPoint,
    unit: readText,
    help: readText,
    choices: listReader(readText),
    integer: readFlag,
    source: objectReader({ file: readText }, { key: readText, line: readNumber }),
  },
);

/** What has been reported since the last frame ended. */
class Frame {
  /** @type {Record<string, any>} */
  #parts = {};
  /** @type {Map<string, number>} */
  controls = new Map();

  /**
   * @param {"signals" | "limits" | "states"} part
   * @param {string} name
   * @param {unknown} value
   */
  put(part, name, value) {
    const named = (this.#parts[part] ??= new Map());
    if (value !== undefined && typeof name === "string" && named.size < MAX_FRAME_ITEMS) {
      named.set(name, value);
    }
  }

  /**
   * @param {"events" | "shapes" | "gauges"} part
   * @param {unknown} item
   */
  add(part, item) {
    const list = (this.#parts[part] ??= []);
    if (item !== undefined && list.length < MAX_FRAME_ITEMS) {
      list.push(item);
    }
  }

  /**
   * @param {"player" | "camera"} part
   * @param {unknown} item
   */
  set(part, item) {
    this.#parts[part] = item;
  }

  /**
   * Writes its line. One that is too long loses parts, since a run must have a frame for each tick.
   * @param {number} timeSec
   * @param {Notices} notices
   */
  line(timeSec, notices) {
    const controls = this.controls.size > 0 ? Object.fromEntries(this.controls) : undefined;
    const least = { type: "frame", time_sec: readNumber(timeSec), controls };
    /** @type {Record<string, unknown>} */
    const message = { ...least };
    for (const [key, part] of Object.entries(this.#parts)) {
      message[key] = part instanceof Map ? Object.fromEntries(part) : part;
    }
    const whole = jsonOf(message);
    if (fits(whole, MAX_LINE_BYTES - 1)) {
      return whole;
    }
    notices.tell(`a frame is over the limit of ${MAX_LINE_BYTES >> 10} KiB, so it is sent in part`);
    const shapeless = jsonOf({ ...message, shapes: undefined });
    return fits(shapeless, MAX_LINE_BYTES - 1) ? shapeless : jsonOf(least);
  }
}

/**
 * Cuts a mesh into parts that each fit a line. A triangle with a corner that is no point is left out.
 * @param {Mesh} mesh
 */
function* meshParts(mesh) {
  const given = /** @type {ArrayLike<any>} */ (mesh.vertices ?? []);
  const isFlat = typeof given[0] === "number";
  const vertexAt = (/** @type {number} */ index) =>
    readPoint(isFlat ? [given[3 * index], given[3 * index + 1], given[3 * index + 2] ?? NaN] : given[index]);
  const cornerCount = mesh.indices?.length ?? given.length / (isFlat ? 3 : 1);
  let corner = 0;
  while (corner + 3 <= cornerCount) {
    /** @type {Map<number, number>} */
    const renumbered = new Map();
    const vertices = [];
    const indices = [];
    for (let bytes = 0; bytes < MESH_PART_BYTES && corner + 3 <= cornerCount; corner += 3) {
      const triangle = [corner, corner + 1, corner + 2].map((at) => (mesh.indices ? mesh.indices[at] : at));
      const points = triangle.map(vertexAt);
      for (const [at, index] of points.includes(undefined) ? [] : triangle.entries()) {
        if (!renumbered.has(index)) {
          renumbered.set(index, vertices.length);
          vertices.push(points[at]);
          bytes += `[${points[at]}],`.length;
        }
        indices.push(renumbered.get(index));
        bytes += `${vertices.length},`.length;
      }
    }
    if (indices.length > 0) {
      yield { ...readShape(mesh), vertices, indices };
    }
  }
}

/**
 * Writes a level as `scenery` lines, of which the first replaces the last level.
 * @param {Iterable<Shape | Mesh>} shapes
 * @param {Notices} notices
 */
function sceneryLines(shapes, notices) {
  const roomBytes = MAX_LINE_BYTES - 64;
  /** @type {string[][]} */
  const batches = [[]];
  let usedBytes = 0;
  for (const shape of shapes) {
    for (const part of shape?.shape === "mesh" ? meshParts(shape) : [readShape(shape)].filter(Boolean)) {
      const json = jsonOf(part);
      const bytes = encoder.encode(json).length + 1;
      if (bytes > roomBytes) {
        notices.tell(`a shape of the scenery is over the limit of ${MAX_LINE_BYTES >> 10} KiB`);
        continue;
      }
      if (usedBytes + bytes > roomBytes) {
        batches.push([]);
        usedBytes = 0;
      }
      batches[batches.length - 1].push(json);
      usedBytes += bytes;
    }
  }
  return batches.map((batch, index) => `{"type":"scenery","append":${index > 0},"shapes":[${batch}]}`);
}

// CVars.

/**
 * Whether a value is a list of pairs of numbers whose first ones rise.
 * @param {unknown} value
 * @returns {value is number[][]}
 */
function isCurve(value) {
  if (!Array.isArray(value) || value.length === 0 || value.length > MAX_CURVE_KEYS) {
    return false;
  }
  const isPair = (/** @type {unknown} */ key) =>
    Array.isArray(key) && key.length === 2 && Number.isFinite(key[0]) && Number.isFinite(key[1]);
  const keys = Array.from(value);
  return keys.every((key, index) => isPair(key) && (index === 0 || key[0] > keys[index - 1][0]));
}

/**
 * What a CVar with this value must be, or undefined if none can hold it.
 * @param {unknown} value
 */
function kindOf(value) {
  switch (typeof value) {
    case "number":
      return Number.isFinite(value) ? "a number" : undefined;
    case "boolean":
      return "true or false";
    case "string":
      return fits(value, MAX_TEXT_BYTES) ? `text of up to ${MAX_TEXT_BYTES} bytes` : undefined;
    default:
      return isCurve(value) ? "a curve" : undefined;
  }
}

/** @param {Value} value */
function copyOf(value) {
  return Array.isArray(value) ? value.map((key) => [...key]) : value;
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
function isSame(one, other) {
  return one === other || (isCurve(one) && isCurve(other) && String(one) === String(other));
}

/**
 * Whether an object holds only data. A nested instance of a class may lead to the whole engine.
 * @param {unknown} value
 */
function isPlain(value) {
  if (typeof value !== "object" || value === null) {
    return false;
  }
  return Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}

/**
 * Lists the paths of keys to all that a CVar can hold in an object. A getter with no setter is derived.
 * @param {Record<string, any>} object
 * @param {readonly string[] | undefined} only
 * @param {string[]} above
 * @returns {Generator<string[]>}
 */
function* tunablePaths(object, only, above = [], seen = new Set([object])) {
  for (const key of Object.keys(object)) {
    const path = [...above, key];
    const dotted = path.join(".");
    const isWanted = only?.some((wanted) => `${dotted}.`.startsWith(`${wanted}.`)) ?? true;
    const isOnTheWay = only?.some((wanted) => `${wanted}.`.startsWith(`${dotted}.`)) ?? false;
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (!(isWanted || isOnTheWay) || (descriptor?.get && !descriptor.set) || dotted.length > MAX_NAME_BYTES) {
      continue;
    }
    const value = object[key];
    if (kindOf(value)) {
      yield* isWanted ? [path] : [];
    } else if ((isPlain(value) || (isOnTheWay && value instanceof Object)) && !seen.has(value)) {
      seen.add(value);
      yield* tunablePaths(value, only, path, seen);
    }
  }
}

/**
 * Gives an object in which a path can be written: the same one, or a copy as far as it is frozen.
 * @param {Record<string, any>} object
 * @param {string[]} path
 * @param {() => void} onCopy
 * @returns {Record<string, any>}
 */
function thawed(object, [key, ...rest], onCopy) {
  const inner = rest.length > 0 ? thawed(object[key], rest, onCopy) : object[key];
  if ((rest.length > 0 && inner === object[key]) || Reflect.set(object, key, inner)) {
    return object;
  }
  onCopy();
  const copy = Array.isArray(object) ? [] : Object.create(Object.getPrototypeOf(object));
  for (const own of Object.keys(object)) {
    const old = Object.getOwnPropertyDescriptor(object, own);
    const data = { value: own === key ? inner : old?.value, writable: true, enumerable: true };
    Object.defineProperty(copy, own, old?.get ? old : data);
  }
  return copy;
}

/** One CVar, whose value lives at a path in an object of the game's. */
class Slot {
  /**
   * @param {string} name
   * @param {Record<string, any>} root
   * @param {string[]} path
   * @param {Details} details
   * @param {() => void} onChange
   */
  constructor(name, root, path, details, onChange) {
    this.name = name;
    this.root = root;
    this.path = path;
    this.details = /** @type {Details} */ (readDetails(details) ?? {});
    this.onChange = onChange;
    /** The last value that it could hold. @type {Value} */
    this.known = copyOf(this.#holder()[path[path.length - 1]]);
    this.initial = copyOf(this.known);
  }

  /** It is looked up each time, since the game may replace a nested object. */
  #holder() {
    return this.path.slice(0, -1).reduce((object, key) => object[key], this.root);
  }

  /**
   * Says what a value must be, if it cannot hold this one.
   * @param {any} value
   */
  objection(value) {
    const kind = kindOf(this.initial);
    const { integer, choices } = this.details;
    if (kind === undefined || kindOf(value) !== kind) {
      return kind ?? "a finite number, true, false, text or a curve";
    }
    if (integer && !Number.isSafeInteger(value)) {
      return "a whole number";
    }
    return choices && !choices.includes(value) ? `one of ${choices.join(", ")}` : undefined;
  }

  /** Takes note of what the game holds, and returns whether that has changed. */
  refresh() {
    try {
      const held = this.#holder()[this.path[this.path.length - 1]];
      const isChanged = !isSame(held, this.known) && !this.objection(held);
      this.known = isChanged ? copyOf(held) : this.known;
      return isChanged;
    } catch {
      // The game has taken the object away, so the last value stands.
      return false;
    }
  }

  /**
   * Gives the game a value. It throws whatever the game's own code does.
   * @param {Value} value
   */
  write(value) {
    const holder = this.#holder();
    const key = this.path[this.path.length - 1];
    if (!isSame(holder[key], value)) {
      holder[key] = copyOf(value);
      this.onChange();
    }
  }

  declaration() {
    this.refresh();
    const { name, initial, known, details } = this;
    return jsonOf({ type: "cvar", name, default: initial, value: known, ...details });
  }

  confirmation() {
    return jsonOf({ type: "value", name: this.name, value: this.known });
  }
}

/** A game's CVars, by their names in any letter case. */
class CVars {
  /** @type {Map<string, Slot>} */
  #slots = new Map();
  #notices;

  /** @param {Notices} notices */
  constructor(notices) {
    this.#notices = notices;
  }

  all() {
    return this.#slots.values();
  }

  /**
   * Adds a CVar, and returns whether the editor has to be told. One that is declared again, as by a new
   * level or a reloaded module, takes over. It keeps the tuned value unless it has a new default.
   * @param {Slot} slot
   */
  add(slot) {
    const old = this.#slots.get(slot.name.toLowerCase());
    const fault = this.#faultOf(slot, old);
    if (fault) {
      this.#notices.tell(`${slot.name.slice(0, MAX_NAME_BYTES)} cannot be tuned: ${fault}`);
      return false;
    }
    this.#slots.set(slot.name.toLowerCase(), slot);
    old?.refresh();
    if (!old || !(isSame(slot.initial, old.initial) || isSame(slot.initial, old.known))) {
      return true;
    }
    slot.initial = old.initial;
    this.store(slot.name, old.known);
    return false;
  }

  /**
   * @param {Slot} slot
   * @param {Slot | undefined} old
   */
  #faultOf(slot, old) {
    const objection = slot.objection(slot.initial);
    if (objection) {
      return `its default must be ${objection}`;
    }
    if (!/^[^\s=\p{Cc}\p{Cs}]+$/u.test(slot.name) || !fits(slot.name, MAX_NAME_BYTES)) {
      return `a name is one word of up to ${MAX_NAME_BYTES} bytes, with no =`;
    }
    if (old && old.name !== slot.name) {
      return `${old.name} differs from it only in letter case`;
    }
    if (!fits(slot.declaration(), MAX_LINE_BYTES - 1)) {
      return `its details are over the limit of ${MAX_LINE_BYTES >> 10} KiB`;
    }
    return !old && this.#slots.size >= MAX_CVARS ? `there are ${MAX_CVARS} CVars already` : undefined;
  }

  /**
   * Gives a CVar a value if it can hold that, and returns it if there is one of this name.
   * @param {unknown} name
   * @param {any} value
   */
  store(name, value) {
    const slot = typeof name === "string" ? this.#slots.get(name.toLowerCase()) : undefined;
    const objection = slot?.objection(value);
    if (slot && objection) {
      this.#notices.tell(`the value of ${slot.name} must be ${objection}`);
    } else if (slot) {
      try {
        slot.write(value);
      } catch (error) {
        this.#notices.tell(`changing ${slot.name} failed: ${textOf(error)}`);
      }
    }
    slot?.refresh();
    return slot;
  }

  /**
   * Puts a run's values in force, and the default of any CVar that it leaves out.
   * @param {unknown} values
   */
  startOver(values) {
    const given = new Map(entriesOf(values).map(([name, value]) => [name.toLowerCase(), value]));
    for (const [name, slot] of this.#slots) {
      if (!given.has(name) || slot.objection(given.get(name))) {
        this.store(name, slot.initial);
      }
      if (given.has(name)) {
        this.store(name, given.get(name));
      }
    }
  }
}

// Connections.

/** One connection to Feelbench, from the greeting on: lines over TCP in Node, and a WebSocket in a page. */
class Connection {
  isWelcome = false;
  isClosed = false;
  /** @type {{send(line: string): void, queuedBytes(): number, close(isGentle: boolean): void} | undefined} */
  #socket;
  #hello;
  #isLaunched;
  #listener;
  #beats;
  #silentBeats = 0;
  #stalledBeats = 0;
  #lastQueuedBytes = 0;
  #sentAtMs = 0;

  /**
   * @param {string} address
   * @param {Record<string, unknown>} hello
   * @param {{hear(message: Record<string, any>): void, closed(cause: string): void, beat?(): void}} listener
   */
  constructor(address, hello, listener) {
    this.#hello = hello;
    this.#isLaunched = hello.replay === true;
    this.#listener = listener;
    this.#beats = inBackground(setInterval(() => this.#beat(), BEAT_MS));
    const opening = node ? this.#openTcp(address) : this.#openWebSocket(address);
    opening.catch((error) => this.#fail(`it cannot be dialled (${textOf(error)})`));
  }

  get #mostLineBytes() {
    return this.#isLaunched ? MAX_RUN_LINE_BYTES : MAX_LINE_BYTES;
  }

  /** @param {string} address */
  async #openTcp(address) {
    /** @type {typeof import("node:net")} */
    const net = await importFromNode("net");
    if (this.isClosed) {
      return;
    }
    const colon = address.lastIndexOf(":");
    const host = address.slice(0, Math.max(colon, 0)).replace(/^\[|\]$/g, "") || "127.0.0.1";
    const socket = net.connect({ host, port: Number(address.slice(colon + 1)), noDelay: true });
    this.#socket = {
      send: (line) => socket.write(`${line}\n`),
      queuedBytes: () => socket.writableLength,
      close: (isGentle) => (isGentle ? socket.end().unref() : socket.destroy()),
    };
    if (!this.#isLaunched) {
      socket.unref();
    }
    let unfinished = "";
    socket.setEncoding("utf8");
    socket.on("connect", () => this.send(jsonOf(this.#hello)));
    socket.on("error", () => this.#lose());
    socket.on("close", () => this.#lose());
    socket.on("data", (/** @type {string} */ text) => {
      const lines = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        this.#hear(line);
      }
      if (unfinished.length > this.#mostLineBytes) {
        this.#fail("a line from the editor is too long");
      }
    });
  }

  /** @param {string} address */
  async #openWebSocket(address) {
    const socket = new WebSocket(`ws://${address}/`);
    this.#socket = {
      send: (line) => socket.readyState === WebSocket.OPEN && socket.send(line),
      queuedBytes: () => socket.bufferedAmount,
      close: () => socket.close(),
    };
    socket.onopen = () => this.send(jsonOf(this.#hello));
    socket.onclose = () => this.#lose();
    socket.onmessage = ({ data }) => this.#hear(typeof data === "string" ? data : "?");
  }

  /** @param {string} line */
  #hear(line) {
    if (this.isClosed || line.trim() === "") {
      return;
    }
    this.#silentBeats = 0;
    const message = line.length > this.#mostLineBytes ? null : messageOf(line);
    if (!message) {
      this.#fail("a line from the editor is not a message");
    } else if (this.isWelcome || message.type === "welcome") {
      this.isWelcome = true;
      this.#listener.hear(message);
      // A hidden page's timers all but stop, while its messages still come.
      this.#pingIfDue();
    } else if (message.type === "error") {
      this.#fail(`the editor refused the link: ${textOf(message.message)}`);
    } else {
      this.#fail("the answer is not the editor's welcome");
    }
  }

  #beat() {
    if (this.isWelcome && this.#isLaunched) {
      return;
    }
    this.#noteProgress();
    this.#silentBeats += 1;
    this.#stalledBeats += 1;
    if (this.#silentBeats > PATIENCE_BEATS) {
      this.#fail("the editor is silent");
    } else if (this.#stalledBeats > PATIENCE_BEATS) {
      this.#fail("the editor has stopped reading");
    } else if (this.isWelcome) {
      this.#listener.beat?.();
      this.#pingIfDue();
    }
  }

  #pingIfDue() {
    if (!this.#isLaunched && performance.now() - this.#sentAtMs >= PING_MS) {
      this.send('{"type":"ping"}');
    }
  }

  #noteProgress() {
    const bytes = this.queuedBytes;
    if (bytes === 0 || bytes < this.#lastQueuedBytes) {
      this.#stalledBeats = 0;
    }
    this.#lastQueuedBytes = bytes;
  }

  get queuedBytes() {
    return this.isClosed ? 0 : (this.#socket?.queuedBytes() ?? 0);
  }

  get hasRoom() {
    return this.queuedBytes < MAX_QUEUED_BYTES;
  }

  /** @param {string} line */
  send(line) {
    if (!this.isClosed) {
      this.#noteProgress();
      this.#socket?.send(line);
      this.#lastQueuedBytes = this.queuedBytes;
      this.#sentAtMs = performance.now();
    }
  }

  #lose() {
    // A browser does not say why a WebSocket failed.
    const absent = node ? "no editor is listening" : "no editor is listening, or it refuses this origin";
    this.#fail(this.#sentAtMs > 0 ? "the editor closed the connection" : absent);
  }

  /** @param {string} cause */
  #fail(cause) {
    if (!this.isClosed) {
      this.close(false);
      this.#listener.closed(cause);
    }
  }

  /** @param {boolean} isGentle Whether what waits is still sent. */
  close(isGentle) {
    if (!this.isClosed) {
      this.isClosed = true;
      clearInterval(this.#beats);
      this.#socket?.close(isGentle);
    }
  }
}

/** The live link: it keeps the CVars up with an editor, whenever there is one. */
class LiveLink {
  /** Whether the editor's values have come on this connection. */
  isSynced = false;
  #connection;
  #hello;
  #cvars;
  #notices;
  /** Why the last try failed, or nothing if none has. */
  #cause = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  /** @type {Set<(isSynced: boolean) => void>} */
  #waiting = new Set();
  #unansweredReadies = 0;
  /** @type {string[]} */
  #scenery = [];
  #sceneryLinesSent = 0;

  /**
   * @param {string} address
   * @param {Record<string, unknown>} hello
   * @param {CVars} cvars
   * @param {Notices} notices
   */
  constructor(address, hello, cvars, notices) {
    this.address = address;
    this.token = hello.token;
    this.#hello = hello;
    this.#cvars = cvars;
    this.#notices = notices;
    this.#connection = this.#dial();
  }

  get isLinked() {
    return this.#connection.isWelcome && !this.#connection.isClosed;
  }

  /** @returns {Connection} */
  #dial() {
    return new Connection(this.address, this.#hello, {
      hear: (message) => this.#hear(message),
      closed: (cause) => this.#redial(cause),
      beat: () => this.#tellChanges(),
    });
  }

  /** @param {string} cause */
  #redial(cause) {
    const isNews = cause !== this.#cause;
    this.#cause = cause;
    this.#settle(false);
    this.#retry = inBackground(setTimeout(() => (this.#connection = this.#dial()), RETRY_MS));
    if (isNews) {
      this.#notices.tell(`${this.address}: ${cause}`, 3);
    }
  }

  /** @param {Record<string, any>} message */
  #hear(message) {
    if (message.type === "welcome") {
      this.#cause = "";
      this.#sceneryLinesSent = 0;
      this.#unansweredReadies = 0;
      for (const slot of this.#cvars.all()) {
        this.announce(slot);
      }
      if (this.#waiting.size > 0) {
        this.#askForValues();
      }
      this.#notices.tell("linked to the editor", 3);
    } else if (message.type === "set") {
      const slot = this.#cvars.store(message.name, message.value);
      if (slot) {
        this.#connection.send(slot.confirmation());
      }
    } else if (message.type === "synced" && this.#unansweredReadies > 0) {
      this.#unansweredReadies -= 1;
      if (this.#unansweredReadies === 0) {
        this.#settle(true);
      }
    } else if (message.type === "error") {
      this.#notices.tell(`the editor says: ${textOf(message.message)}`);
    }
  }

  /** Tells of the values that the game has changed. Only the newest waits for an editor that is behind. */
  #tellChanges() {
    for (const slot of this.#connection.hasRoom ? this.#cvars.all() : []) {
      if (slot.refresh()) {
        this.#connection.send(slot.confirmation());
      }
    }
  }

  #askForValues() {
    this.#unansweredReadies += 1;
    this.#connection.send('{"type":"ready"}');
  }

  /** @param {boolean} isSynced */
  #settle(isSynced) {
    this.isSynced = isSynced;
    for (const finish of this.#waiting) {
      finish(isSynced);
    }
  }

  /**
   * @param {number} timeoutSec
   * @returns {Promise<boolean>}
   */
  async waitForValues(timeoutSec) {
    if (this.#cause) {
      return false;
    }
    if (this.isLinked) {
      this.#askForValues();
    }
    return new Promise((resolve) => {
      const finish = (/** @type {boolean} */ isSynced) => {
        clearTimeout(timer);
        this.#waiting.delete(finish);
        resolve(isSynced);
      };
      // A longer delay overflows, and would end at once.
      const timer = setTimeout(() => finish(false), Math.min(timeoutSec * 1000, 2 ** 31 - 1));
      this.#waiting.add(finish);
    });
  }

  /** @param {Slot} slot */
  announce(slot) {
    if (this.isLinked) {
      this.#connection.send(slot.declaration());
    }
  }

  /**
   * Sends what is due of the scenery, and then the frame, as far as there is room.
   * @param {Frame} frame
   * @param {number} timeSec
   * @param {string[]} scenery
   */
  sendFrame(frame, timeSec, scenery) {
    if (scenery !== this.#scenery) {
      this.#scenery = scenery;
      this.#sceneryLinesSent = 0;
    }
    while (this.#sceneryLinesSent < scenery.length && this.#connection.hasRoom) {
      this.#connection.send(scenery[this.#sceneryLinesSent]);
      this.#sceneryLinesSent += 1;
    }
    if (this.#connection.hasRoom) {
      this.#connection.send(frame.line(timeSec, this.#notices));
    }
  }

  close() {
    clearTimeout(this.#retry);
    this.#tellChanges();
    this.#connection.close(this.#connection.queuedBytes === 0);
    this.#settle(false);
  }
}

// Runs.

/** Lets ticks go at a fixed rate: in a page just before it is drawn, and elsewhere by a timer. */
class Pacer {
  #stepMs;
  /** @type {number | undefined} */
  #dueMs;
  #owedTicks = 0;

  /** @param {number} hz */
  constructor(hz) {
    this.#stepMs = 1000 / hz;
  }

  async wait() {
    while (this.#owedTicks === 0) {
      const nowMs = await this.#nextChance();
      // Half a step early, so that jitter in a display of the same rate does not give 0 ticks and then 2.
      const dueMs = Math.max(this.#dueMs ?? nowMs - this.#stepMs / 2, nowMs - MAX_CATCH_UP_MS);
      this.#owedTicks = Math.max(0, Math.floor((nowMs - dueMs) / this.#stepMs) + 1);
      this.#dueMs = dueMs + this.#owedTicks * this.#stepMs;
    }
    this.#owedTicks -= 1;
  }

  /** @returns {Promise<number>} */
  async #nextChance() {
    if (!node && typeof requestAnimationFrame === "function") {
      return new Promise((resolve) => requestAnimationFrame(resolve));
    }
    await sleep(Math.max(0, Math.ceil((this.#dueMs ?? 0) - performance.now())));
    return performance.now();
  }
}

/** The changes of a run that are yet to come. */
class Schedule {
  /** @type {any[]} The next one is last. */
  #left;

  /** @param {unknown} entries */
  constructor(entries) {
    this.#left = Array.isArray(entries) ? entries.filter((entry) => entry?.tick >= 0).reverse() : [];
  }

  /** @param {number} tick */
  *dueAt(tick) {
    while (this.#left.length > 0 && this.#left[this.#left.length - 1].tick <= tick) {
      yield this.#left.pop();
    }
  }
}

/** The connection to the Feelbench that launched the game, and the run in hand. */
class Launch {
  /** The controls that are held in a replay. It is null in a take. @type {Map<string, number> | null} */
  held = null;
  #connection;
  #cvars;
  #notices;
  #scenery;
  /** Feelbench starts each run with the scenery that came before the first. @type {string[] | undefined} */
  #firstScenery;
  /** @type {string[] | undefined} */
  #sentScenery;
  /** @type {Record<string, any>[]} */
  #requests = [];
  #wake = () => {};
  #ticks = 0;
  #input = new Schedule([]);
  #timedEdits = new Schedule([]);
  /** The edits of a take that wait for its next tick. @type {Map<string, unknown>} */
  #liveEdits = new Map();
  #pacer = new Pacer(60);
  #yieldedAtMs = 0;

  /**
   * @param {string} address
   * @param {Record<string, unknown>} hello
   * @param {CVars} cvars
   * @param {Notices} notices
   * @param {() => string[]} scenery
   */
  constructor(address, hello, cvars, notices, scenery) {
    this.#cvars = cvars;
    this.#notices = notices;
    this.#scenery = scenery;
    this.#connection = new Connection(address, hello, {
      hear: (message) => this.#hear(message),
      closed: (cause) => {
        if (!this.isWelcome || cause !== "the editor closed the connection") {
          notices.tell(`${address}: ${cause}`);
        }
        this.#wake();
      },
    });
  }

  get isWelcome() {
    return this.#connection.isWelcome;
  }

  get isLinked() {
    return this.isWelcome && !this.#connection.isClosed;
  }

  /** @param {Record<string, any>} message */
  #hear(message) {
    if (message.type === "run" || message.type === "play") {
      this.#requests.push(message);
    } else if (message.type === "edit") {
      for (const [name, value] of entriesOf(message.values)) {
        this.#liveEdits.set(name, value);
      }
    } else if (message.type === "error") {
      this.#notices.tell(`the editor says: ${textOf(message.message)}`);
    }
    this.#wake();
  }

  /**
   * Waits until something holds, and returns false if the connection has closed instead.
   * @param {() => boolean} isDone
   */
  async #waitUntil(isDone) {
    while (!this.#connection.isClosed && !isDone()) {
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
    return !this.#connection.isClosed;
  }

  /**
   * Says that the game is ready, waits for a run, and puts its values in force.
   * @returns {Promise<Run | null>}
   */
  async nextRun() {
    if (!this.#firstScenery && (await this.#waitUntil(() => this.isWelcome))) {
      this.#firstScenery = this.#scenery();
      for (const slot of this.#cvars.all()) {
        this.announce(slot);
      }
      this.#sendScenery();
    }
    this.#connection.send('{"type":"ready"}');
    const request = (await this.#waitUntil(() => this.#requests.length > 0)) && this.#requests.shift();
    if (!request) {
      return null;
    }
    const isReplay = request.type === "run";
    if (!(Number.isFinite(request.hz) && request.hz > 0) || (isReplay && !Number.isInteger(request.ticks))) {
      this.#notices.tell("the editor sent a run with no rate or no length");
      return null;
    }
    this.held = isReplay ? new Map() : null;
    this.#ticks = request.ticks;
    this.#input = new Schedule(request.input);
    this.#timedEdits = new Schedule(request.edits);
    this.#pacer = new Pacer(request.hz);
    this.#sentScenery = this.#firstScenery;
    this.#cvars.startOver(request.values);
    return { hz: request.hz, seed: Number.isFinite(request.seed) ? request.seed : 1, isReplay };
  }

  /**
   * Waits for a tick and takes what is due on it. It returns false if the run is over.
   * @param {number} tick
   */
  async beginTick(tick) {
    if (!this.held) {
      await this.#pacer.wait();
      this.#takeLiveEdits();
    } else if (tick >= this.#ticks) {
      return false;
    } else {
      await this.#letSocketWork();
    }
    for (const change of this.#input.dueAt(tick)) {
      for (const [name, value] of entriesOf(change.controls)) {
        this.held?.set(name, Number.isFinite(value) ? value : 0);
      }
    }
    for (const edit of this.#timedEdits.dueAt(tick)) {
      for (const [name, value] of entriesOf(edit.values)) {
        this.#cvars.store(name, value);
      }
    }
    return this.isLinked;
  }

  #takeLiveEdits() {
    for (const [name, value] of this.#liveEdits) {
      const slot = this.#cvars.store(name, value);
      if (slot) {
        this.#connection.send(slot.confirmation());
      }
    }
    this.#liveEdits.clear();
  }

  /** A replay never waits by itself, and a socket sends its backlog and hears a close only in a wait. */
  async #letSocketWork() {
    while (!this.#connection.hasRoom || performance.now() - this.#yieldedAtMs > YIELD_EVERY_MS) {
      await sleep(0);
      this.#yieldedAtMs = performance.now();
    }
  }

  /** @param {Slot} slot */
  announce(slot) {
    if (this.#firstScenery) {
      this.#connection.send(slot.declaration());
    }
  }

  #sendScenery() {
    const scenery = this.#scenery();
    for (const line of scenery === this.#sentScenery ? [] : scenery) {
      this.#connection.send(line);
    }
    this.#sentScenery = scenery;
  }

  /**
   * @param {Frame} frame
   * @param {number} timeSec
   */
  sendFrame(frame, timeSec) {
    this.#sendScenery();
    this.#connection.send(frame.line(timeSec, this.#notices));
  }

  close() {
    this.#connection.close(true);
    this.#wake();
  }
}

/**
 * The editor that a page's URL names. Anyone can write a URL, so it may name only this machine.
 * @param {Notices} notices
 */
function editorInUrl(notices) {
  const parts = (globalThis.location?.hash ?? "").split(/[#?&]/);
  const named = parts.filter((part) => part.startsWith("feelbench=")).pop();
  if (named === undefined) {
    return null;
  }
  const found = /^feelbench=(.+)@((?:127(?:\.\d{1,3}){3}|localhost|\[::1\]):\d{1,5})$/.exec(named);
  try {
    if (found) {
      const isTake = parts.includes("feelbench-mode=play");
      return { token: decodeURIComponent(found[1]), address: found[2], isTake };
    }
  } catch {
    // The token is not percent-encoded.
  }
  notices.tell("the URL must end in #feelbench=TOKEN@127.0.0.1:PORT, with a loopback address");
  return null;
}

/**
 * The Feelbench that has launched this process, or that had this page opened for a take.
 * @param {Notices} notices
 */
function launcherOf(notices) {
  if (!node) {
    const editor = editorInUrl(notices);
    return editor?.isTake ? editor : null;
  }
  const { FEELBENCH_MODE: mode, FEELBENCH_TOKEN: token = "", FEELBENCH_ADDRESS: address = "" } = node.env;
  return mode === undefined ? null : { token, address, isTake: mode === "play" };
}

/**
 * Opens a URL in the user's browser, and returns whether a program for that could be started.
 * @param {NodeJS.Process} process
 * @param {string} url
 */
async function openBrowser(process, url) {
  /** @type {typeof import("node:child_process")} */
  const { spawn } = await importFromNode("child_process");
  /** @type {Record<string, string[]>} */
  const openers = { win32: ["rundll32", "url.dll,FileProtocolHandler"], darwin: ["open"] };
  const chosen = process.env.BROWSER ? [[process.env.BROWSER]] : [];
  const env = Object.fromEntries(entriesOf(process.env).filter(([name]) => !name.startsWith("FEELBENCH_")));
  for (const [program, ...words] of [...chosen, openers[process.platform] ?? ["xdg-open"]]) {
    // Feelbench kills the game's process group, and the browser may hold the user's other tabs.
    const browser = spawn(program, [...words, url], { detached: true, stdio: "ignore", env });
    browser.unref();
    const hasStarted = new Promise((resolve) => {
      browser.on("spawn", () => resolve(true));
      browser.on("error", () => resolve(false));
    });
    if (await hasStarted) {
      return true;
    }
  }
  return false;
}

/**
 * Has a take played in a page, and stays until Feelbench has gone.
 * @param {NodeJS.Process} process
 * @param {NonNullable<Options["page"]>} page
 * @param {{token: string, address: string}} launcher
 * @param {Notices} notices
 */
async function handTakeToPage(process, page, { token, address }, notices) {
  const parent = process.ppid;
  try {
    const url = new URL(typeof page === "function" ? await page() : page);
    const invitation = `feelbench=${encodeURIComponent(token)}@${address}&feelbench-mode=play`;
    url.hash = url.hash ? `${url.hash}&${invitation}` : invitation;
    const isOpen = await openBrowser(process, url.href);
    notices.tell(`${isOpen ? "the take is played at" : "no browser could be started, so open"} ${url.href}`);
  } catch (error) {
    notices.tell(`the page cannot be opened: ${textOf(error)}`);
    return;
  }
  while (process.ppid === parent && isRunning(process, parent)) {
    await sleep(BEAT_MS);
  }
}

/**
 * Whether a process is there. Windows gives an orphan no new parent, so `ppid` alone does not tell.
 * @param {NodeJS.Process} process
 * @param {number} id
 */
function isRunning(process, id) {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "EPERM";
  }
}

/** A game's CVars and reports. With no editor, each report returns at once. */
export class Link {
  #options;
  #hello;
  #notices;
  #cvars;
  #launcher;
  /** @type {LiveLink | null} */
  #live = null;
  /** @type {Launch | null} */
  #launch = null;
  /** The pacer of a run that nobody launched. @type {Pacer | null} */
  #ownPacer = null;
  #hasRun = false;
  /** @type {Run | null} */
  #run = null;
  #tick = 0;
  #isTickOpen = false;
  #frame = new Frame();
  /** @type {string[]} */
  #scenery = [];
  #followUrl = () => this.connect();

  /**
   * Makes a link for a game of this name. Nothing is dialled until `connect` or `runs`.
   * @param {string} game
   * @param {Options} [options]
   */
  constructor(game, options = {}) {
    const { hz = 60, unit, axes, onNotice = (text) => console.warn(`feelbench: ${text}`) } = options;
    this.#options = options;
    this.#hello = { type: "hello", version: 1, game, hz, unit, axes };
    this.#notices = new Notices(onNotice);
    this.#cvars = new CVars(this.#notices);
    this.#launcher = launcherOf(this.#notices);
  }

  /** Whether an editor is listening. Ask before working out a report that is costly. */
  get isConnected() {
    return (this.#launch ?? this.#live)?.isLinked ?? false;
  }

  /**
   * Makes a CVar of each number, boolean, text and curve in an object, and tunes them in place. It returns
   * the object, or a copy to read instead if that is frozen.
   * @template {object} T
   * @param {string} group What each name begins with.
   * @param {T} constants
   * @param {TuneOptions<T>} [options]
   * @returns {T}
   */
  tune(group, constants, options = {}) {
    const { file, details = {}, only, onChange } = options;
    let root = /** @type {Record<string, any>} */ (constants);
    let isCopied = false;
    const paths = root instanceof Object || isPlain(root) ? [...tunablePaths(root, only)] : [];
    for (const path of paths) {
      root = thawed(root, path, () => (isCopied = true));
    }
    const detailsByKey = new Map(entriesOf(details));
    const keys = paths.map((path) => path.join("."));
    for (const [index, key] of keys.entries()) {
      const own = { source: file === undefined ? undefined : { file, key }, ...detailsByKey.get(key) };
      const changed = () => {
        if (isCopied) {
          this.#notices.tell(`${group} is frozen, so its values change only in what \`tune\` returned`);
        }
        onChange?.(/** @type {T} */ (root), key);
      };
      this.#add(new Slot(group ? `${group}.${key}` : key, root, paths[index], own, changed));
    }
    for (const named of [...detailsByKey.keys(), ...(only ?? [])]) {
      if (!keys.some((key) => `${key}.`.startsWith(`${named}.`))) {
        this.#notices.tell(`${group} has nothing to tune at the key ${named}`);
      }
    }
    if (keys.length === 0) {
      this.#notices.tell(`${group} has nothing to tune`);
    }
    return /** @type {T} */ (root);
  }

  /**
   * Makes one CVar, and returns an object whose `value` is tuned.
   * @template {Value} T
   * @param {string} name
   * @param {T} initial Its default.
   * @param {Details & {onChange?: (value: Held<T>) => void}} [details]
   * @returns {{value: Held<T>}}
   */
  declare(name, initial, details = {}) {
    const handle = { value: /** @type {any} */ (initial) };
    this.#add(new Slot(String(name), handle, ["value"], details, () => details.onChange?.(handle.value)));
    return handle;
  }

  /** @param {Slot} slot */
  #add(slot) {
    if (this.#cvars.add(slot)) {
      (this.#launch ?? this.#live)?.announce(slot);
    }
  }

  /**
   * Looks for an editor from now on, and again whenever it goes away. A page that is given no token takes
   * the editor from its URL, and dials nothing if that names none. Nor does a game that Feelbench launched.
   * @param {{address?: string, token?: string}} [editor] The address is `127.0.0.1:7463` if left out.
   */
  connect(editor = {}) {
    const isFromUrl = !node && !editor.token;
    if (isFromUrl) {
      // Pasting the editor's address onto an open page does not reload it.
      globalThis.addEventListener?.("hashchange", this.#followUrl);
    }
    const found = isFromUrl ? editorInUrl(this.#notices) : editor;
    if (!found || this.#launcher || ("isTake" in found && found.isTake)) {
      return;
    }
    const { address = DEFAULT_ADDRESS, token } = found;
    if (this.#live?.address !== address || this.#live.token !== token) {
      this.#live?.close();
      this.#live = new LiveLink(address, { ...this.#hello, token }, this.#cvars, this.#notices);
    }
  }

  /**
   * Waits until the editor's values are in force, and says whether they are. With no editor it does not
   * wait. Call it once the CVars are declared; `runs` does so by itself.
   * @param {number} [timeoutSec]
   * @returns {Promise<boolean>}
   */
  async waitForValues(timeoutSec = 2) {
    return this.#live?.waitForValues(timeoutSec) ?? this.isConnected;
  }

  /** Leaves the editor, and ends any run that it asked for. The values stay as they are. */
  close() {
    globalThis.removeEventListener?.("hashchange", this.#followUrl);
    this.#live?.close();
    this.#live = null;
    this.#launch?.close();
  }

  /**
   * Gives each run to play from the start, with its values in force. Declare every CVar first. A game that
   * Feelbench has not launched gets one run, which goes on for as long as it likes.
   * @returns {AsyncGenerator<Run, void, void>}
   */
  async *runs() {
    const { page } = this.#options;
    if (this.#hasRun) {
      return;
    }
    this.#hasRun = true;
    if (node && page && this.#launcher?.isTake) {
      await handTakeToPage(node, page, this.#launcher, this.#notices);
      return;
    }
    try {
      if (this.#launcher) {
        yield* this.#launchedRuns(this.#launcher);
      }
      // A page that is reloaded after its take should still play.
      if (!this.#launcher || (!node && !this.#launch?.isWelcome)) {
        yield await this.#startOwnRun();
      }
    } finally {
      this.#endRun();
      this.#launch?.close();
    }
  }

  /** @param {{token: string, address: string}} launcher */
  async *#launchedRuns({ token, address }) {
    const { page, isPlayable = false, takesEdits = true } = this.#options;
    const play = !node || Boolean(page) || isPlayable;
    const hello = { ...this.#hello, token, replay: true, play, edits: takesEdits };
    const launch = new Launch(address, hello, this.#cvars, this.#notices, () => this.#scenery);
    this.#launch = launch;
    let run = await launch.nextRun();
    while (run) {
      yield this.#startRun(run);
      this.#endRun();
      run = run.isReplay ? await launch.nextRun() : null;
    }
  }

  async #startOwnRun() {
    const { hz } = this.#hello;
    this.#launcher = null;
    this.#launch = null;
    if (this.#live && !this.#live.isSynced) {
      await this.waitForValues();
    }
    this.#ownPacer = new Pacer(hz);
    return this.#startRun({ hz, seed: Math.floor(Math.random() * 2 ** 32), isReplay: false });
  }

  /** @param {Run} run */
  #startRun(run) {
    this.#run = { ...run };
    this.#tick = 0;
    this.#frame = new Frame();
    return run;
  }

  #endRun() {
    if (this.#isTickOpen) {
      this.endFrame();
    }
    this.#run = null;
  }

  /**
   * Ends the last tick's frame, and waits for the next tick. It gives false once the run is over. A replay
   * goes as fast as it can, and any other run in real time.
   * @returns {Promise<boolean>}
   */
  async nextTick() {
    if (this.#isTickOpen) {
      this.endFrame();
    }
    if (this.#run && this.#launch) {
      this.#isTickOpen = await this.#launch.beginTick(this.#tick);
    } else if (this.#run) {
      await this.#ownPacer?.wait();
      this.#isTickOpen = true;
    }
    return this.#isTickOpen;
  }

  /**
   * The value of a named control on this tick, such as 1 for a button that is down. In a replay it is the
   * recorded value. Otherwise it is `fromPlayer`, which a take records.
   * @param {string} name
   * @param {number | boolean} [fromPlayer]
   * @returns {number}
   */
  control(name, fromPlayer = 0) {
    if (this.#launch?.held) {
      return this.#launch.held.get(name) ?? 0;
    }
    // The game must get what its replay will, and JSON has neither NaN nor -0.
    const value = Number.isFinite(Number(fromPlayer)) ? Number(fromPlayer) + 0 : 0;
    const { controls } = this.#frame;
    if (this.#launch?.isLinked && !controls.has(name)) {
      controls.set(name, value);
    }
    return controls.get(name) ?? value;
  }

  /** The frame to report to, if anyone is listening. */
  get #heardFrame() {
    return this.isConnected ? this.#frame : null;
  }

  /**
   * A number to plot. A name that ends in a unit, such as `height_cm`, is shown with that unit.
   * @param {string} name
   * @param {number | boolean} value
   * @param {string} [limitCVar] The CVar at whose value the plot has a guide line.
   */
  signal(name, value, limitCVar) {
    this.#heardFrame?.put("signals", name, readNumber(value) ?? readFlag(value));
    if (limitCVar !== undefined) {
      this.#heardFrame?.put("limits", name, readText(limitCVar));
    }
  }

  /**
   * The state that something is in on this frame, drawn as a band.
   * @param {string} name
   * @param {string | number} state
   */
  state(name, state) {
    this.#heardFrame?.put("states", name, readText(state) ?? readNumber(state));
  }

  /**
   * Something that happened.
   * @param {string} kind
   * @param {Why} [why]
   */
  event(kind, why) {
    this.#heardFrame?.add("events", { kind: readText(kind), ...readWhy(why) });
  }

  /**
   * Something that moves, or a guide, on this frame.
   * @param {Shape} shape
   */
  shape(shape) {
    this.#heardFrame?.add("shapes", readShape(shape));
  }

  /**
   * A ray that was cast. Report it once for each thing that it met.
   * @param {string} name
   * @param {Cast} ray
   */
  ray(name, ray) {
    this.#heardFrame?.add("shapes", readShape({ ...ray, shape: "ray", name }));
  }

  /**
   * A solid that was swept. Report it once for each thing that it met.
   * @param {string} name
   * @param {Sweep} sweep
   */
  sweep(name, sweep) {
    this.#heardFrame?.add("shapes", readShape({ ...sweep, shape: "sweep", name }));
  }

  /**
   * A number that decided something, and that belongs to no cast.
   * @param {Gauge} gauge
   */
  gauge(gauge) {
    this.#heardFrame?.add("gauges", readGauge(gauge));
  }

  /**
   * Where the player is, which gives a trail, jump events and metrics.
   * @param {Player} player
   */
  player(player) {
    this.#heardFrame?.set("player", readPlayer(player));
  }

  /**
   * What the player sees, for looking through the game's camera.
   * @param {Camera} camera
   */
  camera(camera) {
    this.#heardFrame?.set("camera", readCamera(camera));
  }

  /**
   * The shapes that stand still, in place of the last. Each editor and each run is given them.
   * @param {Iterable<Shape | Mesh>} shapes
   */
  scenery(shapes) {
    const lines = sceneryLines(shapes ?? [], this.#notices);
    if (lines.length !== this.#scenery.length || lines.some((line, at) => line !== this.#scenery[at])) {
      this.#scenery = lines;
    }
  }

  /**
   * Sends what was reported, in a game that has its own loop. It is dropped if the editor has fallen behind.
   * @param {number} [timeSec] The time on the game's clock. It is the real time if left out.
   */
  endFrame(timeSec = this.#run ? this.#tick / this.#run.hz : performance.now() / 1000) {
    if (this.#run && !this.#isTickOpen) {
      return;
    }
    if (this.#launch?.isLinked && this.#isTickOpen) {
      this.#launch.sendFrame(this.#frame, timeSec);
    } else if (this.#live?.isLinked) {
      this.#live.sendFrame(this.#frame, timeSec, this.#scenery);
    }
    this.#tick += 1;
    this.#isTickOpen = false;
    this.#frame = new Frame();
  }
}
