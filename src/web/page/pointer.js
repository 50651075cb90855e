// Mouse, touch and arrow keys on the puzzle.

import { find, part } from "./dom.js";
import { dot, middleOf } from "./geometry.js";

/** @import {Layers, Scene} from "./types.js" */
/** @import {Hit} from "./view.js" */
/** @import {Stage} from "./stage.js" */

/** A press that moves farther than this many pixels is a drag. */
const SLACK = 6;
/** A touch that lasts this many milliseconds turns clockwise. */
const HOLD = 400;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-30, 0], ArrowRight: [30, 0], ArrowUp: [0, -30], ArrowDown: [0, 30] };

/**
 * The face under the pointer and the grip that is nearest, unless the puzzle has no shape.
 * @param {Scene} scene
 * @param {Hit} hit
 */
function surroundings({ solid }, hit) {
  const sticker = solid?.stickers.find(({ point }) => point === hit.point);
  if (!solid || !sticker) return null;
  const place = hit.place ?? middleOf(sticker.corners);
  const grip = solid.grips.reduce((best, next) =>
    dot(next.direction, place) > dot(best.direction, place) ? next : best,
  );
  return { face: solid.faces[sticker.face], grip };
}

/** @param {PointerEvent} event */
function layersOf(event) {
  if (event.ctrlKey || event.metaKey) return "whole";
  return event.shiftKey ? "second" : /** @type {Layers} */ (find("layers", HTMLSelectElement).value);
}

/**
 * @param {Stage} stage
 * @param {(point: number, word: string | null) => void} onPress Gets the sticker, and the move that the press asks for.
 */
export function watchPointer(stage, onPress) {
  for (const view of [stage.solid, stage.flat]) {
    const { canvas } = view;
    /** @type {{first: PointerEvent, last: PointerEvent, isDrag: boolean} | null} */
    let press = null;

    /** @param {PointerEvent} event */
    const targetOf = (event) => {
      const { left, top } = canvas.getBoundingClientRect();
      const [scene, hit] = [stage.scene, view.pick([event.clientX - left, event.clientY - top])];
      return (
        scene && hit && { point: hit.point, slot: scene.slots[hit.point], near: surroundings(scene, hit) }
      );
    };
    /** @param {ReturnType<typeof targetOf>} target */
    const name = (target) => {
      const { slot = "", near = null } = target ?? {};
      part("hover").textContent = near
        ? `Face ${near.face.name} · grip ${near.grip.name} · piece ${slot}`
        : slot;
    };

    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerleave", () => name(null));
    canvas.addEventListener("pointercancel", () => (press = null));
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button === 1) return;
      press = { first: event, last: event, isDrag: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return name(targetOf(event));
      if (!event.isPrimary) return;
      press.isDrag ||=
        Math.hypot(event.clientX - press.first.clientX, event.clientY - press.first.clientY) > SLACK;
      if (!press.isDrag || view !== stage.solid) return;
      stage.solid.roll(event.clientX - press.last.clientX, event.clientY - press.last.clientY);
      press.last = event;
      stage.redraw(view);
      name(null);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (!press || !event.isPrimary) return;
      const { first, isDrag } = press;
      press = null;
      const target = isDrag ? null : targetOf(first);
      if (!target) return;
      const isHeld = first.pointerType !== "mouse" && event.timeStamp - first.timeStamp > HOLD;
      onPress(target.point, target.near?.grip[layersOf(first)][first.button === 2 || isHeld ? 0 : 1] ?? null);
    });
  }

  stage.solid.canvas.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.altKey || (!arrow && event.key !== "Home")) return;
    event.preventDefault();
    if (arrow) stage.solid.roll(...arrow);
    else stage.solid.faceFront();
    stage.redraw(stage.solid);
  });
}
