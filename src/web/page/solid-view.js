// The puzzle in perspective. Each slab of a turn is convex, so drawing them from back to front is exact.

import { after, clip, dot, isClockwise, locate, rotation, times, transpose } from "./geometry.js";
import { View, tilesOf } from "./view.js";

/** @import {Picture, Slab, Solid, Vector} from "./types.js" */
/** @import {Hit, Projection, Tile} from "./view.js" */

const LIGHT = [-0.25, 0.62, 0.74];
const INSIDE = "#2b2e36";
/** @type {Slab} */
const WHOLE = { direction: [0, 1, 0], top: null, bottom: null, angle: 0, ends: [] };

/**
 * How far inside a slab a place is.
 * @param {Slab} slab
 * @param {Vector} place
 */
function depthIn({ direction, top, bottom }, place) {
  const height = dot(direction, place);
  return Math.min((top ?? Infinity) - height, height - (bottom ?? -Infinity));
}

/**
 * The directions right and down on a face. The top and the bottom are read from the front.
 * @param {Vector} normal
 */
function uprightAxes([x, y, z]) {
  const slope = Math.hypot(x, z);
  const [across, along] = slope < 1e-3 ? [0, 1] : [x / slope, z / slope];
  return [
    [along, 0, -across],
    [y * across, -slope, y * along],
  ];
}

export class SolidView extends View {
  /** @type {{normal: Vector, outline: Vector[], tiles: Tile[]}[]} */
  #faces = [];
  #viewpoint = { yaw: 0, pitch: 0, distance: 5, radius: 1 };
  #pose = rotation([0, 1, 0], 0);

  /** @param {Solid} solid */
  load({ faces, stickers, viewpoint }) {
    const tiles = tilesOf(stickers);
    const isSameSolid = faces.length === this.#faces.length;
    this.#faces = faces.map((face, index) => ({
      ...face,
      tiles: tiles
        .filter((_, at) => stickers[at].face === index)
        .map((tile) => ({ ...tile, axes: uprightAxes(face.normal) })),
    }));
    this.#viewpoint = viewpoint;
    if (!isSameSolid) this.faceFront();
  }

  faceFront() {
    this.#pose = after(rotation([1, 0, 0], this.#viewpoint.pitch), rotation([0, 1, 0], -this.#viewpoint.yaw));
  }

  /**
   * Rolls the puzzle as a hand would that moved this many pixels.
   * @param {number} right
   * @param {number} down
   */
  roll(right, down) {
    const length = Math.hypot(right, down);
    if (length === 0) return;
    this.#pose = after(
      rotation([down / length, right / length, 0], (1.3 * length) / this.#reach()),
      this.#pose,
    );
  }

  /** The radius on the screen that the puzzle may fill. */
  #reach() {
    return 0.47 * Math.min(this.canvas.clientWidth, this.canvas.clientHeight);
  }

  /**
   * @param {Vector[]} pose
   * @returns {Projection}
   */
  #projection([[a, b, c], [d, e, f], [g, h, i]] = this.#pose) {
    const { distance, radius } = this.#viewpoint;
    const [left, top] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const zoom = (this.#reach() / radius) * distance;
    return ([x, y, z]) => {
      const scale = zoom / (distance - (g * x + h * y + i * z));
      return [left + (a * x + b * y + c * z) * scale, top - (d * x + e * y + f * z) * scale, scale];
    };
  }

  /** @param {Picture} picture */
  draw(picture) {
    this.clear();
    const eye = times(transpose(this.#pose), [0, 0, this.#viewpoint.distance]);
    const slabs = picture.slabs.length > 0 && picture.remaining > 0 ? picture.slabs : [WHOLE];
    for (const slab of slabs.toSorted((one, other) => depthIn(one, eye) - depthIn(other, eye))) {
      // The stickers are those after the turn, so the slab is wound back by what remains of it.
      const pose = after(this.#pose, rotation(slab.direction, -slab.angle * picture.remaining));
      const project = this.#projection(pose);
      const ends = slab.ends.map((end) => end.map(project));
      ends.filter(isClockwise).forEach((end) => this.drawBody(end, INSIDE));
      const parts = this.#faces.map((face) => {
        const band = clip(face.outline, slab.direction, slab.bottom ?? -Infinity, slab.top ?? Infinity);
        return { ...face, outline: band.map(project) };
      });
      const visible = parts.filter(({ outline }) => isClockwise(outline));
      visible.forEach(({ outline }) => this.drawBody(outline));
      for (const { normal, tiles } of visible) {
        const light = 1 - Math.min(0.34, Math.max(0, 0.27 * (0.9 - dot(times(pose, normal), LIGHT))));
        const inside = slab === WHOLE ? tiles : tiles.filter((tile) => depthIn(slab, tile.middle) > 0);
        this.drawTiles(inside, project, picture, light);
      }
    }
  }

  /**
   * @param {Vector} at
   * @returns {Hit | null}
   */
  pick(at) {
    const project = this.#projection();
    for (const { outline, tiles } of this.#faces) {
      const shown = outline.map(project);
      if (!isClockwise(shown) || !locate(at, shown, outline)) continue;
      for (const { point, corners } of tiles) {
        const place = locate(at, corners.map(project), corners);
        if (place) return { point, place };
      }
    }
    return null;
  }
}
