// Measures the time from an input event to the first frame that shows its effect. It asserts nothing.

import { Tab, startBrowser, startServer } from "./harness.js";

const RUNS = 20;
const [server, browser] = await Promise.all([startServer(), startBrowser()]);

/** The clock starts at the event's own time stamp, and stops when the solid view's next drawing has been rendered. */
async function time(tab, kind, act) {
  await tab.page.evaluate((kind) => {
    const context = document.getElementById("solid").getContext("2d");
    window.measured = new Promise((resolve) => {
      const start = ({ timeStamp }) => {
        context.clearRect = (...area) => {
          delete context.clearRect;
          context.clearRect(...area);
          // A message posted during a frame arrives once that frame has been painted.
          const channel = new MessageChannel();
          channel.port1.onmessage = () => resolve(performance.now() - timeStamp);
          channel.port2.postMessage(null);
        };
      };
      addEventListener(kind, start, { once: true, capture: true });
    });
  }, kind);
  await act();
  const milliseconds = await tab.page.evaluate(() => window.measured);
  await tab.settle();
  // The turn must end before the next run, and runs should not all start at one phase of the screen's refresh.
  await tab.page.waitForTimeout(200 + 17 * Math.random());
  return milliseconds;
}

for (const puzzle of process.argv.length > 2 ? process.argv.slice(2) : ["megaminx", "40x40x40"]) {
  const tab = await Tab.open(browser, server.address, { puzzle });
  const { page } = tab;
  const { x, y, width, height } = await page.locator("#solid").boundingBox();
  const inputs = [
    ["click", "#solid", "pointerup", () => page.mouse.click(x + 0.42 * width, y + 0.6 * height)],
    ["key in the alg box", "#alg", "keydown", () => page.keyboard.press("R")],
    [
      "change of depth",
      "#cuts input",
      "keydown",
      (run) => page.keyboard.press(run % 2 ? "ArrowLeft" : "ArrowRight"),
    ],
    ["turning the view", "#solid", "keydown", () => page.keyboard.press("ArrowLeft")],
  ];
  for (const [name, target, kind, act] of inputs) {
    await page.locator(target).first().focus();
    const times = [];
    for (let run = 0; run < RUNS; run++) times.push(await time(tab, kind, () => act(run)));
    times.sort((one, other) => one - other);
    console.log(
      `${puzzle}, ${name}: median ${times[RUNS / 2].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms`,
    );
  }
  await tab.close();
}
server.stop();
await browser.close();
