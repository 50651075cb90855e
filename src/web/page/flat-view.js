// The puzzle laid flat: its net, its grids, or the user's own picture.

import { locate, seatOf } from "./geometry.js";
import { View, tilesOf, trace } from "./view.js";

/** @import {Flat, Picture, Scene, Shape, Solid, Vector} from "./types.js" */
/** @import {Hit, Projection, Tile} from "./view.js" */

const MARGIN = 14;

export class FlatView extends View {
  /** @type {Flat} */
  #flat = { size: [1, 1], isNet: false, shapes: [], captions: [] };
  /** @type {Solid | null} The solid, if this is its net. */
  #solid = null;
  /** @type {Tile[]} */
  #tiles = [];
  /** The least and the greatest coordinates of what is drawn. */
  #bounds = [
    [0, 0],
    [1, 1],
  ];

  /** @param {Scene} scene */
  load({ flat, solid }) {
    this.#flat = flat;
    this.#solid = flat.isNet ? solid : null;
    const stickers = this.#solid?.stickers.map(({ point }, index) => ({
      point,
      corners: flat.shapes[index].outlines[0],
    }));
    this.#tiles = tilesOf(stickers ?? []);
    const corners = this.#solid?.faces.flatMap((face) => face.flat) ?? [[0, 0], flat.size];
    this.#bounds = [Math.min, Math.max].map((most) =>
      [0, 1].map((axis) => most(...corners.map((at) => at[axis]))),
    );
  }

  /** @returns {Projection} */
  #projection() {
    const [[left, top], [right, bottom]] = this.#bounds;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.min(
      (width - 2 * MARGIN) / (right - left),
      (height - 2 * MARGIN) / (bottom - top),
      1.4,
    );
    const [x0, y0] = [(width - (left + right) * scale) / 2, (height - (top + bottom) * scale) / 2];
    return ([x, y]) => [x0 + x * scale, y0 + y * scale, scale];
  }

  /** @param {Picture} picture */
  draw(picture) {
    this.clear();
    const project = this.#projection();
    if (this.#solid) {
      this.#solid.faces.forEach((face) => this.drawBody(face.flat.map(project)));
      this.drawTiles(this.#tiles, project, picture);
      return;
    }
    const { shapes, captions } = this.#flat;
    const [, , scale] = project([0, 0]);
    for (const shape of shapes) {
      const { point, stroke } = shape;
      const [fill, opacity] = point === null ? (shape.fill ?? []) : [picture.paints[point].colour, 1];
      const path = pathOf(shape, project);
      if (fill) Object.assign(this.context, { fillStyle: fill, globalAlpha: opacity }).fill(path, "evenodd");
      this.context.globalAlpha = 1;
      if (stroke)
        Object.assign(this.context, { strokeStyle: stroke[0], lineWidth: stroke[1] * scale }).stroke(path);
      if (point !== null) this.drawLabel({ point, ...seatOf(shape.outlines[0]) }, project, picture);
    }
    captions.forEach((caption) => this.write(caption, project));
  }

  /**
   * @param {Vector} at
   * @returns {Hit | null}
   */
  pick(at) {
    const project = this.#projection();
    if (this.#solid) {
      for (const [index, { point, corners }] of this.#solid.stickers.entries()) {
        const place = locate(at, this.#tiles[index].corners.map(project), corners);
        if (place) return { point, place };
      }
      return null;
    }
    const [x, y] = at.map((length) => length * devicePixelRatio);
    const isHit = (/** @type {Shape} */ shape) =>
      this.context.isPointInPath(pathOf(shape, project), x, y, "evenodd");
    const point = this.#flat.shapes.findLast((shape) => shape.point !== null && isHit(shape))?.point ?? null;
    return point === null ? null : { point, place: null };
  }
}

/**
 * @param {Shape} shape
 * @param {Projection} project
 */
function pathOf({ outlines, point, fill }, project) {
  const path = new Path2D();
  for (const outline of outlines) {
    trace(path, outline.map(project));
    if (point !== null || fill) path.closePath();
  }
  return path;
}
