// The one way to the engine.

/** @import {Fault, Replies} from "./types.js" */

/** A request that the engine refused, or that did not reach it. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * @template {keyof Replies} Kind
 * @param {Kind} kind
 * @param {object} [request]
 * @returns {Promise<Replies[Kind]>}
 */
export async function ask(kind, request = {}) {
  const response = await fetch("api", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ask: kind, ...request }),
    // A page that is closing must still be able to end its job.
    keepalive: kind === "cancel",
  }).catch(() => {
    throw new Refusal({ message: "polytwist does not answer; is `polytwist explore` still running?" });
  });
  const reply = response.ok ? await response.json() : { error: { message: await response.text() } };
  if (reply?.error) throw new Refusal(reply.error);
  return reply;
}

/**
 * @param {unknown} error
 * @returns {Fault}
 */
export function faultOf(error) {
  if (error instanceof Refusal) return error.fault;
  throw error;
}

let pending = 0;

/**
 * Marks the page as busy until some work is done.
 * @template T
 * @param {Promise<T>} work
 */
export async function whileBusy(work) {
  document.body.ariaBusy = String(++pending > 0);
  try {
    return await work;
  } finally {
    document.body.ariaBusy = String(--pending > 0);
  }
}

/**
 * Makes a task run one at a time. Calls made while it runs are answered by one more run, so it keeps up with any hand.
 * @param {() => Promise<void>} task
 */
export function coalesced(task) {
  /** @type {Promise<void> | null} */
  let running = null;
  let isWanted = false;
  const catchUp = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await task();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    isWanted = true;
    return (running ??= whileBusy(catchUp()));
  };
}
