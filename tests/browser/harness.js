// Starts the program and a browser, and works the page as a person does.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
const program = process.env.POLYTWIST_BIN ?? join(root, "target/debug/polytwist");

/** The output of the program. */
export const polytwist = (...words) =>
  execFileSync(program, ["--no-cache", ...words], { encoding: "utf8", maxBuffer: 1 << 26 });

/** The facelets after an alg, as the command line has them. */
export const faceletsAfter = (puzzle, alg) => JSON.parse(polytwist("apply", "--json", puzzle, alg)).facelets;

export async function startServer(...words) {
  const child = spawn(
    program,
    ["explore", "-q", "--no-open", "--no-cache", "--memory", "64", "--port", "0", ...words],
    {
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const ended = once(child, "exit").then(() => [null]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  assert.ok(address, "the explorer ended at once");
  return { address, stop: () => child.kill() };
}

export function startBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  assert.ok(executablePath, "these tests need `chromium` on the PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export const DESKTOP = { viewport: { width: 1360, height: 820 } };
export const PHONE = {
  viewport: { width: 375, height: 720 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};

/** One tab. Each call that acts returns when the page has caught up. */
export class Tab {
  /** Script errors, and requests to anywhere but the explorer. */
  faults = [];

  static async open(browser, address, fields = {}, device = DESKTOP) {
    const tab = new Tab();
    const context = await browser.newContext({
      ...device,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const page = (tab.page = await context.newPage());
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => tab.faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && tab.faults.push(message.text()));
    page.on("request", (request) => request.url().includes(address) || tab.faults.push(request.url()));
    if (process.env.POLYTWIST_PAGE_FROM_DISK) {
      await page.route(/\/([\w-]+\.(js|css))?$/, (route) => {
        const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
        return route.fulfill({ path: join(root, "src/web/page", name) });
      });
    }
    await page.goto(`${address}#${new URLSearchParams(fields)}`);
    await tab.settle();
    return tab;
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  /** Waits for the engine's replies, and for the picture that follows. */
  settle() {
    return this.page.evaluate(async () => {
      do await new Promise(requestAnimationFrame);
      while (document.body.ariaBusy !== "false");
      await new Promise(requestAnimationFrame);
    });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name) {
    await this.button(name).click();
    await this.settle();
  }

  async fill(selector, text) {
    await this.page.fill(selector, text);
    await this.settle();
  }

  async check(label, isOn) {
    await this.page.getByLabel(label, { exact: true }).setChecked(isOn);
    await this.settle();
  }

  async key(name) {
    await this.page.keyboard.press(name);
    await this.settle();
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  value(selector) {
    return this.page.inputValue(selector);
  }

  /** A place on a canvas, well inside the region in which hovering shows text that matches. */
  async find(canvas, pattern) {
    const place = await this.page.locator(canvas).evaluate((element, source) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const [places, hover, step] = [[], document.getElementById("hover"), Math.sqrt(width * height) / 55];
      // Hidden, its text changes without a new layout for each place.
      hover.hidden = true;
      for (let y = top; y < top + height; y += step) {
        for (let x = left; x < left + width; x += step) {
          element.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
          if (new RegExp(source).test(hover.textContent)) places.push({ x, y });
        }
      }
      hover.hidden = false;
      const spread = (at) =>
        places.reduce((sum, other) => sum + Math.hypot(at.x - other.x, at.y - other.y), 0);
      return places.map((at) => [spread(at), at]).sort((one, other) => one[0] - other[0])[0]?.[1];
    }, pattern.source);
    assert.ok(place, `nowhere on ${canvas} does hovering show ${pattern}`);
    return place;
  }

  async click({ x, y }, { button = "left", holding } = {}) {
    if (holding) await this.page.keyboard.down(holding);
    await this.page.mouse.click(x, y, { button });
    if (holding) await this.page.keyboard.up(holding);
    await this.settle();
  }

  /** The colour that a canvas has at a place on the page. */
  colourAt(canvas, place) {
    return this.page.locator(canvas).evaluate((element, { x, y }) => {
      const { left, top } = element.getBoundingClientRect();
      const at = [x - left, y - top].map((length) => length * devicePixelRatio);
      return [
        ...element
          .getContext("2d")
          .getImageData(...at, 1, 1)
          .data.slice(0, 3),
      ];
    }, place);
  }

  /** Everything that a canvas shows. */
  pixels(canvas) {
    return this.page.locator(canvas).evaluate((element) => element.toDataURL());
  }

  async scrubTo(time) {
    await this.page.locator("#scrubber").evaluate((slider, value) => {
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
    }, time);
    await this.settle();
  }
}
