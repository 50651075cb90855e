// The two views of the puzzle, kept in step.

import { find } from "./dom.js";
import { FlatView } from "./flat-view.js";
import { SolidView } from "./solid-view.js";

/** @import {Frame, Picture, Scene} from "./types.js" */

export class Stage {
  solid = new SolidView(find("solid", HTMLCanvasElement));
  flat = new FlatView(find("flat", HTMLCanvasElement));
  /** @type {Scene | null} */
  scene = null;
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Set<SolidView | FlatView>} */
  #stale = new Set();
  #showsNumbers = false;

  constructor() {
    for (const view of [this.solid, this.flat])
      new ResizeObserver(() => this.redraw(view)).observe(view.canvas);
  }

  /** @param {Scene} scene */
  load(scene) {
    [this.scene, this.#picture] = [scene, null];
    if (scene.solid) this.solid.load(scene.solid);
    this.flat.load(scene);
  }

  /** @param {{isSolid: boolean, showsNumbers: boolean}} switches */
  arrange({ isSolid, showsNumbers }) {
    this.solid.canvas.hidden = !(isSolid && this.scene?.solid);
    this.#showsNumbers = showsNumbers;
  }

  /**
   * @param {Frame} frame
   * @param {number} remaining The part of its last move that is still to go.
   */
  showFrame({ origins, last }, remaining) {
    if (!this.scene) return;
    const { paints, paintOf, numbers, solid } = this.scene;
    const painted = origins.map((home) => paints[paintOf[home]]);
    const signs = solid ? null : painted.map((paint) => paint.sign);
    const labels = this.#showsNumbers ? origins.map((home) => String(numbers[home] || "")) : signs;
    this.show({ paints: painted, labels, slabs: last?.slabs ?? [], remaining });
  }

  /** @param {Picture} picture */
  show(picture) {
    this.#picture = picture;
    this.redraw(this.solid);
    this.redraw(this.flat);
  }

  /**
   * Moves the turning slices, at once: the caller is in an animation frame.
   * @param {number} remaining
   */
  wind(remaining) {
    if (this.#picture) this.#picture.remaining = remaining;
    this.#stale.add(this.solid);
    this.#draw();
  }

  /** @param {SolidView | FlatView} view */
  redraw(view) {
    if (this.#stale.size === 0) requestAnimationFrame(() => this.#draw());
    this.#stale.add(view);
  }

  #draw() {
    for (const view of this.#stale) {
      if (this.#picture && !view.canvas.hidden) view.draw(this.#picture);
    }
    this.#stale.clear();
  }
}
