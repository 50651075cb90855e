// Playing and scrubbing the alg. The engine gives each position; only the angle in between is made here.

import { ask, coalesced, whileBusy } from "./api.js";
import { button, find, part } from "./dom.js";

/** @import {Frame, Subject} from "./types.js" */
/** @import {Stage} from "./stage.js" */

/** The milliseconds that a move takes in an alg, and under the hand. */
const PLAYED = 420;
const HANDMADE = 170;

/** @type {(time: number) => number} */
const easeInOut = (time) => time * time * (3 - 2 * time);

export class Player {
  #stage;
  #scrubber = find("scrubber", HTMLInputElement);
  /** @type {Subject | null} */
  #subject = null;
  /** @type {Frame | null} */
  frame = null;
  /** The part of the frame's last move that is still to go. */
  #remaining = 0;
  /** Each new command takes the next number, which ends whatever ran under the one before. */
  #command = 0;
  /** @type {number | null} Where the player is going, while it moves. */
  #target = null;
  #isPlaying = false;
  #sought = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    button("rewind").onclick = () => this.seek(0);
    button("end").onclick = () => this.seek(Infinity);
    button("back").onclick = () => this.step(-1);
    button("step").onclick = () => this.step(1);
    button("play").onclick = () => this.toggle();
    button("fullscreen").hidden = !document.fullscreenEnabled;
    button("fullscreen").onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : part("theatre").requestFullscreen();
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber);
    this.#scrubber.onkeydown = (event) => {
      const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!way) return;
      event.preventDefault();
      this.step(way);
    };
  }

  /**
   * @param {Subject} subject
   * @param {Frame} frame
   * @param {boolean} turns Whether to show its last move being made.
   */
  load(subject, frame, turns) {
    const command = this.stop();
    this.#subject = subject;
    this.#show(frame, 0);
    if (!turns) return;
    // The scrubber stays at the end: the turn shown may have been merged into the move before.
    this.#animate(HANDMADE, command, (time) => this.#stage.wind((1 - time) ** 2));
  }

  /** Ends what is under way, and returns the number of the next command. */
  stop() {
    this.#target = null;
    this.#setPlaying(false);
    return ++this.#command;
  }

  /** @param {number} time In moves from the start. */
  seek(time) {
    this.stop();
    this.#sought = time;
    return this.#catchUp();
  }

  #catchUp = coalesced(async () => {
    const [command, time] = [this.#command, Math.min(this.#sought, this.frame?.length ?? 0)];
    const subject = this.#subject;
    const frame = await this.#fetch(Math.ceil(time - 1e-6));
    // A later seek is no reason to drop this one: a fast hand would see nothing until it stopped.
    const isWanted = subject === this.#subject && (command === this.#command || this.#target === null);
    if (isWanted) this.#show(frame, Math.max(0, frame.at - time), command === this.#command);
  });

  /** @param {number} way */
  step(way) {
    const time = (this.#isPlaying ? null : this.#target) ?? (this.frame?.at ?? 0) - this.#remaining;
    return this.#travel(way > 0 ? Math.floor(time) + 1 : Math.ceil(time) - 1, false);
  }

  async toggle() {
    if (this.#isPlaying) return this.#travel(this.frame?.at ?? 0, false);
    const isAtEnd = this.frame?.at === this.frame?.length && this.#remaining === 0;
    return this.play(isAtEnd ? 0 : null);
  }

  /** @param {number | null} start */
  async play(start) {
    if (start !== null) await this.seek(start);
    await this.#travel(Infinity, true);
  }

  /**
   * @param {number} wanted
   * @param {boolean} isPlaying
   */
  #travel(wanted, isPlaying) {
    const command = this.stop();
    const target = Math.max(0, Math.min(wanted, this.frame?.length ?? 0));
    this.#target = target;
    this.#setPlaying(isPlaying);
    const travel = async () => {
      while (this.frame && command === this.#command) {
        const { at } = this.frame;
        const isForward = target >= at;
        const [from, to] = [this.#remaining, isForward ? 0 : 1];
        if (this.frame.alg !== null) {
          const frame = await this.#fetch(at);
          if (command === this.#command) this.#show(frame, 0);
        } else if (from !== to) {
          const speed = Number(find("speed", HTMLSelectElement).value);
          await this.#animate((Math.abs(to - from) * PLAYED) / speed, command, (time) => {
            this.#remaining = time === 1 ? to : from + (to - from) * easeInOut(time);
            this.#stage.wind(this.#remaining);
            this.#moveScrubber();
          });
        } else if (at === target) {
          this.stop();
        } else {
          const frame = await this.#fetch(isForward ? at + 1 : at - 1);
          if (command === this.#command) this.#show(frame, 1 - to);
        }
      }
    };
    return whileBusy(travel().finally(() => command === this.#command && this.stop()));
  }

  /**
   * @param {number} duration
   * @param {number} command
   * @param {(time: number) => void} draw Gets times up to 1, until another command is given.
   */
  async #animate(duration, command, draw) {
    const start = performance.now();
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (let time = 0; time < 1;) {
      await new Promise(requestAnimationFrame);
      if (command !== this.#command) return;
      time = Math.min(1, (performance.now() - start) / duration);
      draw(isStill ? 1 : time);
    }
  }

  /** @param {number} at */
  async #fetch(at) {
    // After a move by hand, the frame has that move as its last, and not the alg's.
    return at === this.frame?.at && this.frame.alg === null
      ? this.frame
      : ask("frame", { ...this.#subject, at });
  }

  /**
   * @param {Frame} frame
   * @param {number} remaining
   */
  #show(frame, remaining, movesScrubber = true) {
    [this.frame, this.#remaining] = [frame, remaining];
    this.#stage.showFrame(frame, remaining);
    const { at, length, last, solved, facelets } = frame;
    const { setup = "", stickers = "" } = this.#subject?.position ?? {};
    this.#scrubber.max = String(length);
    this.#scrubber.ariaValueText = `${at} of ${length} moves`;
    if (movesScrubber) this.#moveScrubber();
    part("counter").textContent = `${at} / ${length}${last && frame.alg === null ? ` · ${last.name}` : ""}`;
    part("solved").textContent = solved && !frame.fault && (at > 0 || setup || stickers) ? "Solved" : "";
    part("position").hidden = facelets === null || facelets.length > 3000;
    part("facelets").textContent = facelets;
  }

  #moveScrubber() {
    this.#scrubber.valueAsNumber = (this.frame?.at ?? 0) - this.#remaining;
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    button("play").ariaLabel = isPlaying ? "Pause" : "Play";
  }
}
