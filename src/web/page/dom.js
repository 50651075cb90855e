// Finding and making elements. Text only ever goes in as text.

/** @import {Fault} from "./types.js" */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Turns a box red and says why, or clears it.
 * @param {HTMLElement} box
 * @param {Fault | null | undefined} fault
 */
export function showFault(box, fault) {
  box.ariaInvalid = String(Boolean(fault));
  const message = part(`${box.id}-fault`);
  message.replaceChildren(fault ? sentence(fault.message) : "");
  const [before, wrong, after] = fault?.place ?? [];
  if (wrong && (before || after)) {
    message.append(
      make("code", {}, before.slice(-16), make("mark", {}, wrong.slice(0, 40)), after.slice(0, 16)),
    );
  }
}

/** @param {string} message One of the engine's, which start in lower case and quote with backticks. */
export function sentence(message) {
  return message.replace(/^(?!polytwist)./, (first) => first.toUpperCase()).replace(/`([^`]*)`/g, "“$1”");
}

/** @param {string | null} message What went wrong outside any box, or nothing. */
export function notify(message) {
  part("notice").hidden = message === null;
  part("notice-text").textContent = sentence(message ?? "");
}
