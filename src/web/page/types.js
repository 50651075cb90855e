// The shapes of requests and replies. The Rust side is in the folder above.

/** @typedef {number[]} Vector */
/** @typedef {{puzzle: string, switches: string[]}} Choice */
/** @typedef {{stickers: string, setup: string, alg: string}} Position */
/** @typedef {{choice: Choice, position: Position}} Subject */
/** @typedef {{message: string, field?: string | null, place?: string[] | null, offset?: number | null}} Fault */

/** @typedef {{colour: string, ink: string, sign: string}} Paint */
/** @typedef {{kind: string, depth: number, low: number, high: number, critical: number[]}} Cut */
/** @typedef {{move: {cut: number, depth: number, reach: number}} | {add: string} | {remove: number}} Change */
/** @typedef {"outer" | "second" | "whole"} Layers */
/** @typedef {{name: string, direction: Vector} & Record<Layers, string[]>} Grip Each pair of words turns clockwise and back. */
/** @typedef {{point: number, face: number, corners: Vector[]}} Sticker */
/** @typedef {{text: string, at: Vector, isCentred: boolean, size: number, colour: string}} Caption */
/** @typedef {{outlines: Vector[][], point: number | null, fill?: [string, number], stroke?: [string, number]}} Shape */

/**
 * @typedef {object} Solid
 * @property {{yaw: number, pitch: number, distance: number, radius: number}} viewpoint
 * @property {{name: string, letter: string, normal: Vector, outline: Vector[], flat: Vector[]}[]} faces
 * @property {Sticker[]} stickers
 * @property {Grip[]} grips
 */

/**
 * @typedef {object} Flat
 * @property {Vector} size
 * @property {boolean} isNet Whether its shapes are the solid's stickers, corner for corner.
 * @property {Shape[]} shapes
 * @property {Caption[]} captions
 */

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {string | null} description
 * @property {string[]} notes
 * @property {Cut[]} cuts
 * @property {string[][]} moves
 * @property {Paint[]} paints Those of the faces come first.
 * @property {number[]} paintOf The paint of each sticker, by its home.
 * @property {number[]} numbers The number of each sticker, by its home.
 * @property {string[]} slots The name of each point's slot.
 * @property {Flat} flat
 * @property {Solid | null} solid
 */

/** @typedef {{direction: Vector, top: number | null, bottom: number | null, angle: number, ends: Vector[][]}} Slab */

/**
 * @typedef {object} Frame
 * @property {number[]} origins For each point, the home of the sticker that is there.
 * @property {string | null} facelets
 * @property {boolean} solved
 * @property {number} at
 * @property {number} length
 * @property {{name: string, slabs: Slab[]} | null} last The move that led here.
 * @property {string | null} alg
 * @property {Fault | null} fault
 * @property {Record<string, string[]>} notes For each box, how its doubtful parts were read.
 */

/**
 * @typedef {object} Picture What the views draw.
 * @property {Paint[]} paints The paint at each point.
 * @property {string[] | null} labels The text at each point, if there is any.
 * @property {Slab[]} slabs The turn that is under way, if any.
 * @property {number} remaining The part of that turn that is still to go.
 */

/**
 * @typedef {object} Details
 * @property {number} pieces
 * @property {number} stickers
 * @property {{name: string, pieces: number, orientations: number}[]} orbits
 * @property {string | {at_least: string, at_most: string}} positions
 * @property {string | null} toy
 */

/** @typedef {{text: string, extension: string}} Result */

/**
 * @typedef {object} Replies The reply to each kind of request.
 * @property {{names: string[], choice: Choice}} opening
 * @property {Scene} scene
 * @property {Details} details
 * @property {string} recut
 * @property {Frame} frame
 * @property {null} check
 * @property {{solution: string, length: number, optimal: boolean}} solve
 * @property {Result} action
 * @property {{task: string, done: number, total: number} | null} progress
 * @property {boolean} cancel
 */

export {};
