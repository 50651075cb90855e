// What the solid and the flat view share: a sharp canvas, and stickers on black plastic.

import { inset, plus, seatOf } from "./geometry.js";

/** @import {Caption, Picture, Vector} from "./types.js" */
/** @typedef {{point: number, corners: Vector[], inner: Vector[], middle: Vector, room: number, axes?: Vector[]}} Tile */
/** @typedef {(place: Vector) => Vector} Projection From the puzzle to the screen: x, y and the scale there. */
/** @typedef {{point: number, place: Vector | null}} Hit A sticker, and the place in space on it if that is known. */

const FONT_SIZE = 20;
const FLAT_AXES = [
  [1, 0],
  [0, 1],
];
const PLASTIC = "#16181d";
/** With more stickers than this, round corners are too small to see and too slow to draw. */
const MOST_ROUNDED = 1000;

/**
 * Prepares stickers for drawing, with the same gap round each.
 * @param {{point: number, corners: Vector[]}[]} stickers
 * @returns {Tile[]}
 */
export function tilesOf(stickers) {
  const seats = stickers.map(({ corners }) => seatOf(corners));
  // Weighted by area, so that a crowd of slivers does not thin the lines.
  const sum = (/** @type {number} */ power) => seats.reduce((total, { room }) => total + room ** power, 0);
  const typical = sum(3) / sum(2);
  const gap = Math.min(0.11 * typical, 0.011 * Math.sqrt(sum(2)));
  const radius = stickers.length > MOST_ROUNDED ? 0 : 2.6 * gap;
  return stickers.map(({ point, corners }, index) => {
    const { middle, room } = seats[index];
    return { point, corners, middle, room, inner: inset(corners, Math.min(gap, 0.3 * room), radius) };
  });
}

/**
 * @param {CanvasPath} path
 * @param {Vector[]} corners
 */
export function trace(path, corners) {
  path.moveTo(corners[0][0], corners[0][1]);
  for (let index = 1; index < corners.length; index++) path.lineTo(corners[index][0], corners[index][1]);
}

/**
 * @param {CanvasPath} path
 * @param {Vector[]} places Three for each corner.
 */
function traceRounded(path, places) {
  path.moveTo(places[0][0], places[0][1]);
  for (let index = 0; index < places.length; index += 3) {
    const [before, at, next] = places.slice(index, index + 3);
    path.lineTo(before[0], before[1]);
    path.quadraticCurveTo(at[0], at[1], next[0], next[1]);
  }
}

/**
 * @param {string} colour As `#rrggbb`.
 * @param {number} light
 */
function shaded(colour, light) {
  return `rgb(${[1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16) * light).join(" ")})`;
}

export class View {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** Clears the canvas, and gives it a pixel for each of the screen's. */
  clear() {
    const { canvas, context } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.clientWidth + 1, canvas.clientHeight + 1);
    context.lineJoin = "round";
    context.font = `600 ${FONT_SIZE}px system-ui, sans-serif`;
    context.textBaseline = "middle";
  }

  /**
   * Fills a polygon of the puzzle's body. Its line closes the seams with its neighbours.
   * @param {Vector[]} corners
   * @param {string} colour
   */
  drawBody(corners, colour = PLASTIC) {
    const { context } = this;
    context.beginPath();
    trace(context, corners);
    context.closePath();
    Object.assign(context, { fillStyle: colour, strokeStyle: PLASTIC, lineWidth: 1.5 });
    context.fill();
    context.stroke();
  }

  /**
   * @param {Tile[]} tiles
   * @param {Projection} project
   * @param {Picture} picture
   * @param {number} light
   */
  drawTiles(tiles, project, picture, light = 1) {
    const { context } = this;
    for (const [paint, alike] of Map.groupBy(tiles, (tile) => picture.paints[tile.point])) {
      context.fillStyle = shaded(paint.colour, light);
      for (const { inner, corners } of alike) {
        context.beginPath();
        (inner.length > corners.length ? traceRounded : trace)(context, inner.map(project));
        context.fill();
      }
    }
    if (picture.labels) tiles.forEach((tile) => this.drawLabel(tile, project, picture));
  }

  /**
   * @param {{point: number, middle: Vector, room: number, axes?: Vector[]}} seat
   * @param {Projection} project
   * @param {Picture} picture
   */
  drawLabel({ point, middle, room, axes }, project, { labels, paints }) {
    const text = labels?.[point];
    if (!text) return;
    const size = room * Math.min(1, 2.5 / (text.length + 0.4));
    this.write({ text, at: middle, size, colour: paints[point].ink, isCentred: true }, project, axes);
  }

  /**
   * Writes text on the puzzle, unless it would be too small to read.
   * @param {Caption} caption
   * @param {Projection} project
   * @param {Vector[]} axes The directions right and down, in the plane of the text.
   */
  write({ text, at, size, colour, isCentred }, project, axes = FLAT_AXES) {
    const [x, y, scale] = project(at);
    if (size * scale < 4) return;
    const [right, down] = axes.map((axis) => project(plus(at, axis, size / FONT_SIZE)));
    const { context } = this;
    Object.assign(context, { fillStyle: colour, textAlign: isCentred ? "center" : "left" });
    context.save();
    context.transform(right[0] - x, right[1] - y, down[0] - x, down[1] - y, x, y);
    context.fillText(text, 0, 0.05 * FONT_SIZE);
    context.restore();
  }
}
