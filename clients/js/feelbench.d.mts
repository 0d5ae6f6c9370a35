/** A game's CVars and reports. With no editor, each report returns at once. */
export class Link {
    /**
     * Makes a link for a game of this name. Nothing is dialled until `connect` or `runs`.
     * @param {string} game
     * @param {Options} [options]
     */
    constructor(game: string, options?: Options);
    /** Whether an editor is listening. Ask before working out a report that is costly. */
    get isConnected(): boolean;
    /**
     * Makes a CVar of each number, boolean, text and curve in an object, and tunes them in place. It returns
     * the object, or a copy to read instead if that is frozen.
     * @template {object} T
     * @param {string} group What each name begins with.
     * @param {T} constants
     * @param {TuneOptions<T>} [options]
     * @returns {T}
     */
    tune<T extends object>(group: string, constants: T, options?: TuneOptions<T>): T;
    /**
     * Makes one CVar, and returns an object whose `value` is tuned.
     * @template {Value} T
     * @param {string} name
     * @param {T} initial Its default.
     * @param {Details & {onChange?: (value: Held<T>) => void}} [details]
     * @returns {{value: Held<T>}}
     */
    declare<T extends Value>(name: string, initial: T, details?: Details & {
        onChange?: (value: Held<T>) => void;
    }): {
        value: Held<T>;
    };
    /**
     * Looks for an editor from now on, and again whenever it goes away. A page that is given no token takes
     * the editor from its URL, and dials nothing if that names none. Nor does a game that Feelbench launched.
     * @param {{address?: string, token?: string}} [editor] The address is `127.0.0.1:7463` if left out.
     */
    connect(editor?: {
        address?: string;
        token?: string;
    }): void;
    /**
     * Waits until the editor's values are in force, and says whether they are. With no editor it does not
     * wait. Call it once the CVars are declared; `runs` does so by itself.
     * @param {number} [timeoutSec]
     * @returns {Promise<boolean>}
     */
    waitForValues(timeoutSec?: number): Promise<boolean>;
    /** Leaves the editor, and ends any run that it asked for. The values stay as they are. */
    close(): void;
    /**
     * Gives each run to play from the start, with its values in force. Declare every CVar first. A game that
     * Feelbench has not launched gets one run, which goes on for as long as it likes.
     * @returns {AsyncGenerator<Run, void, void>}
     */
    runs(): AsyncGenerator<Run, void, void>;
    /**
     * Ends the last tick's frame, and waits for the next tick. It gives false once the run is over. A replay
     * goes as fast as it can, and any other run in real time.
     * @returns {Promise<boolean>}
     */
    nextTick(): Promise<boolean>;
    /**
     * The value of a named control on this tick, such as 1 for a button that is down. In a replay it is the
     * recorded value. Otherwise it is `fromPlayer`, which a take records.
     * @param {string} name
     * @param {number | boolean} [fromPlayer]
     * @returns {number}
     */
    control(name: string, fromPlayer?: number | boolean): number;
    /**
     * A number to plot. A name that ends in a unit, such as `height_cm`, is shown with that unit.
     * @param {string} name
     * @param {number | boolean} value
     * @param {string} [limitCVar] The CVar at whose value the plot has a guide line.
     */
    signal(name: string, value: number | boolean, limitCVar?: string): void;
    /**
     * The state that something is in on this frame, drawn as a band.
     * @param {string} name
     * @param {string | number} state
     */
    state(name: string, state: string | number): void;
    /**
     * Something that happened.
     * @param {string} kind
     * @param {Why} [why]
     */
    event(kind: string, why?: Why): void;
    /**
     * Something that moves, or a guide, on this frame.
     * @param {Shape} shape
     */
    shape(shape: Shape): void;
    /**
     * A ray that was cast. Report it once for each thing that it met.
     * @param {string} name
     * @param {Cast} ray
     */
    ray(name: string, ray: Cast): void;
    /**
     * A solid that was swept. Report it once for each thing that it met.
     * @param {string} name
     * @param {Sweep} sweep
     */
    sweep(name: string, sweep: Sweep): void;
    /**
     * A number that decided something, and that belongs to no cast.
     * @param {Gauge} gauge
     */
    gauge(gauge: Gauge): void;
    /**
     * Where the player is, which gives a trail, jump events and metrics.
     * @param {Player} player
     */
    player(player: Player): void;
    /**
     * What the player sees, for looking through the game's camera.
     * @param {Camera} camera
     */
    camera(camera: Camera): void;
    /**
     * The shapes that stand still, in place of the last. Each editor and each run is given them.
     * @param {Iterable<Shape | Mesh>} shapes
     */
    scenery(shapes: Iterable<Shape | Mesh>): void;
    /**
     * Sends what was reported, in a game that has its own loop. It is dropped if the editor has fallen behind.
     * @param {number} [timeSec] The time on the game's clock. It is the real time if left out.
     */
    endFrame(timeSec?: number): void;
    #private;
}
/**
 * A point, a size or a direction, in the game's own unit and axes.
 */
export type Point = ArrayLike<number> | {
    x: number;
    y: number;
    z?: number;
};
/**
 * What a CVar can hold. A list of pairs is a curve.
 */
export type Value = number | boolean | string | number[][];
/**
 * What a CVar with this default can hold.
 */
export type Held<T> = T extends number ? number : T extends boolean ? boolean : T extends string ? string : T;
/**
 * How a game describes itself.
 */
export type Options = {
    /**
     * Its ticks a second, or its highest frame rate. It is 60 if left out.
     */
    hz?: number | undefined;
    /**
     * The unit of its lengths.
     */
    unit?: "cm" | "m" | "px" | undefined;
    /**
     * Its axes.
     */
    axes?: "z_up" | "y_up" | "z_up_left" | "y_up_left" | "flat_y_down" | "flat_y_up" | undefined;
    /**
     * In Node, the URL at which a take is played.
     * A function is called only for a take, so it may start a server.
     */
    page?: string | (() => string | Promise<string>) | undefined;
    /**
     * Whether someone can play it in Node itself.
     */
    isPlayable?: boolean | undefined;
    /**
     * Whether it follows a value that changes during a run. True if left out.
     */
    takesEdits?: boolean | undefined;
    /**
     * Is given sentences for its log, in place of the console.
     */
    onNotice?: ((text: string) => void) | undefined;
};
/**
 * What the editor shows of a CVar.
 */
export type Details = {
    /**
     * The ends of its slider. A value beyond them can still be typed.
     */
    range?: readonly number[] | undefined;
    /**
     * Is shown beside its value.
     */
    unit?: string | undefined;
    /**
     * What it does, and what too low and too high feel like.
     */
    help?: string | undefined;
    /**
     * The only texts that it can hold.
     */
    choices?: readonly string[] | undefined;
    /**
     * Whether it takes only whole numbers.
     */
    integer?: boolean | undefined;
    /**
     * Where its default is written.
     */
    source?: {
        file: string;
        key?: string;
        line?: number;
    } | undefined;
};
/**
 * How an object becomes CVars. A key is a dotted path, such as `grip.front`.
 */
export type TuneOptions<T = any> = {
    /**
     * The file in which the object is written, from the game's folder.
     */
    file?: string | undefined;
    /**
     * What to show of each key.
     */
    details?: Record<string, Details> | undefined;
    /**
     * The keys to tune, with all inside them. Every key if left out.
     */
    only?: readonly string[] | undefined;
    /**
     * Is called once Feelbench has changed a key.
     */
    onChange?: ((tuned: T, key: string) => void) | undefined;
};
/**
 * A number that decided something.
 */
export type Gauge = {
    name: string;
    value: number;
    /**
     * The CVar that limits it.
     */
    cvar?: string | undefined;
    /**
     * That CVar's value, if left out.
     */
    limit?: number | undefined;
    /**
     * That CVar's unit, if left out.
     */
    unit?: string | undefined;
    /**
     * With `to`, it makes a dimension line.
     */
    from?: Point | undefined;
    to?: Point | undefined;
};
/**
 * What any shape may have.
 */
export type Look = {
    name?: string | undefined;
    /**
     * Such as `#c08040`.
     */
    colour?: string | undefined;
    /**
     * A quaternion.
     */
    rotation?: ArrayLike<number> | {
        x: number;
        y: number;
        z: number;
        w: number;
    } | undefined;
    /**
     * A turn about the up axis, and in 2D from X towards Y.
     */
    yawDeg?: number | undefined;
    /**
     * The camera follows an actor, and a guide is an outline.
     */
    role?: "actor" | "held" | "guide" | undefined;
};
/**
 * Something to draw. `at` is its centre, and `size` and `height` are whole.
 */
export type Shape = Look & ({
    shape: "box" | "actor";
    at: Point;
    size: Point;
} | {
    shape: "sphere";
    at: Point;
    radius: number;
} | {
    shape: "capsule" | "cylinder";
    at: Point;
    radius: number;
    height: number;
} | {
    shape: "line";
    at: Point;
    to: Point;
} | {
    shape: "plane";
    at: Point;
    radius?: number;
} | {
    shape: "label";
    at: Point;
    text: string;
});
/**
 * Triangles, for scenery. `vertices` are points, or three numbers each. `indices` are three a triangle.
 */
export type Mesh = Look & {
    shape: "mesh";
    vertices: ArrayLike<Point> | ArrayLike<number>;
    indices?: ArrayLike<number>;
};
/**
 * A ray that was cast, and what the game made of it.
 */
export type Cast = {
    at: Point;
    to: Point;
    /**
     * What it met.
     */
    hit?: {
        at: Point;
        normal?: Point;
        body?: string;
        distance?: number;
    } | null | undefined;
    /**
     * What the game's code did with the hit.
     */
    verdict?: "accepted" | "blocks" | "dropped" | undefined;
    /**
     * A word for the rule that decided.
     */
    reason?: string | undefined;
    /**
     * A sentence that says why.
     */
    text?: string | undefined;
    /**
     * The numbers that decided, up to 8.
     */
    gauges?: readonly Gauge[] | undefined;
};
/**
 * A solid whose centre was swept: a box, a sphere, or with a `height` a capsule or a cylinder.
 */
export type Sweep = Cast & Look & ({
    size: Point;
} | {
    radius: number;
    height?: number;
    form?: "cylinder";
});
/**
 * What is known of an event.
 */
export type Why = {
    /**
     * A word for the rule that decided.
     */
    reason?: string | undefined;
    /**
     * A sentence that says why.
     */
    text?: string | undefined;
    /**
     * The CVars that decided.
     */
    cvars?: readonly string[] | undefined;
    /**
     * Whether it should stand out.
     */
    alarm?: boolean | undefined;
};
/**
 * Where the player is.
 */
export type Player = {
    at: Point;
    /**
     * Whether it is on the ground. A game with no gravity leaves this out.
     */
    stands?: boolean | undefined;
    onWall?: boolean | undefined;
    /**
     * Is true on the frame that put it elsewhere.
     */
    teleported?: boolean | undefined;
};
/**
 * What the player sees.
 */
export type Camera = {
    /**
     * In 2D, the middle of what it sees.
     */
    at: Point;
    target?: Point | undefined;
    up?: Point | undefined;
    /**
     * From top to bottom.
     */
    fovDeg?: number | undefined;
    aspect?: number | undefined;
    /**
     * The height of what it sees, if it has no perspective. 2D requires it.
     */
    height?: number | undefined;
};
/**
 * How to play the game from its start.
 */
export type Run = {
    /**
     * Ticks a second. Step by its inverse, and never by the clock.
     */
    hz: number;
    /**
     * The seed for all that is random.
     */
    seed: number;
    /**
     * Whether it is a replay, which needs no drawing. Otherwise someone plays.
     */
    isReplay: boolean;
};
