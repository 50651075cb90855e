// Long work, one job at a time, with its progress and a way to cancel it.

import { ask, faultOf, whileBusy } from "./api.js";
import { button, find, notify, part, sentence } from "./dom.js";

/** @import {Replies} from "./types.js" */

const POLL_INTERVAL = 150;

/** @typedef {{name: string, isCancelled: boolean, isDropped: boolean, end: Promise<unknown>}} Job */

/** @type {Job | null} */
let current = null;

/** Stops the job. What it has found by then is still used. */
function cancel() {
  if (!current) return;
  current.isCancelled = true;
  ask("cancel", { job: current.name }).catch(faultOf);
}

/** Stops the job and discards its result, because what it was about has changed. */
export function dropJob() {
  if (current) current.isDropped = true;
  cancel();
}

button("cancel").onclick = cancel;
addEventListener("pagehide", cancel);

/**
 * @template {"solve" | "action"} Kind
 * @param {string} title
 * @param {Kind} kind
 * @param {object} request
 * @returns {Promise<Replies[Kind] | null>} Null if there is no result to use.
 */
export async function runJob(title, kind, request) {
  while (current) {
    dropJob();
    await current.end;
  }
  const name = crypto.randomUUID();
  const started = performance.now();
  notify(null);
  const follow = async () => {
    // The first word may have overtaken the job itself.
    if (job.isCancelled) cancel();
    const progress = await ask("progress", { job: name }).catch(() => null);
    if (current !== job) return;
    const bar = find("job-progress", HTMLProgressElement);
    if (progress) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
    const seconds = Math.floor((performance.now() - started) / 1000);
    const task = job.isCancelled ? "Stopping" : sentence(progress?.task ?? title);
    part("job-task").textContent = `${task} · ${seconds} s`;
    part("job").hidden = false;
  };
  const timer = setInterval(follow, POLL_INTERVAL);
  const end = whileBusy(ask(kind, { ...request, job: name }))
    .catch((error) => {
      if (!job.isCancelled) notify(faultOf(error).message);
      return null;
    })
    .finally(() => {
      clearInterval(timer);
      part("job").hidden = true;
      current = null;
    });
  /** @type {Job} */
  const job = { name, isCancelled: false, isDropped: false, end };
  current = job;
  const reply = await end;
  return job.isDropped ? null : reply;
}
