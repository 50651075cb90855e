// The explorer, worked as a person would, on a cube and on a puzzle that is no cube.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { PHONE, Tab, faceletsAfter, polytwist, startBrowser, startServer } from "./harness.js";

const [server, browser] = await Promise.all([startServer(), startBrowser()]);
after(() => (server.stop(), browser.close()));

const GREY = [128, 128, 128];
const WHITE = [255, 255, 255];

const PUZZLES = [
  {
    puzzle: "3x3x3",
    description: /^c f 0\.3333/,
    positions: "43,252,003,274,489,856,000",
    orbit: "EDGES 12 × 2",
    front: [0x44, 0xee, 0x00],
    whole: "x",
    critical: { depth: 0, pieces: 8 },
    hopeless: "R L U2 F U' D F2 R2 B2 L U2 F' B' U R2 D F2 U R2 U",
  },
  {
    puzzle: "megaminx",
    description: /^d f 0\.7$/,
    positions: "100,669,616,553,523,347,122,516,032,313,645,505,168,688,116,411,019,768,627,200,000,000,000",
    orbit: "EDGES 30 × 2",
    front: [0x00, 0x88, 0x00],
    whole: "Rv",
    critical: { depth: 1 / Math.sqrt(5), pieces: 50 },
    hopeless: "(R++ D-- R-- D++ U)9",
  },
];

/** Declares a test that gets a tab at an address with these fields. */
function inTab(title, fields, body, device) {
  test(title, async () => {
    const tab = await Tab.open(browser, server.address, fields, device);
    await body(tab, tab.page).finally(() => tab.close());
  });
}

for (const { puzzle, ...known } of PUZZLES) {
  const assertPosition = async (tab, alg) =>
    assert.equal(await tab.text("#facelets"), faceletsAfter(puzzle, alg));
  const assertAlg = async (tab, alg) => {
    assert.equal(await tab.value("#alg"), alg);
    await assertPosition(tab, alg);
  };

  describe(puzzle, () => {
    inTab("the list, the description and the details", { puzzle: "skewb", alg: "R" }, async (tab, page) => {
      await page.selectOption("#names", puzzle);
      await tab.settle();
      assert.match(await tab.value("#description"), known.description);
      const details = (await tab.text("#details")).replaceAll("\u200b", "");
      assert.ok(details.includes(known.positions) && details.includes(known.orbit), details);
      await assertAlg(tab, "");

      await tab.fill("#description", "o q 1");
      assert.match(await tab.text("#description-fault"), /“q” is not a cut/);
      await assertPosition(tab, "");
      await tab.fill("#description", "o f 1/3");
      assert.equal(await tab.text("#description-fault"), "");
      assert.match(await tab.text("#details"), /42, with 72 stickers/);
    });

    inTab("a slider reshapes the puzzle and catches", { puzzle }, async (tab, page) => {
      const slider = page.getByLabel("Depth of face cut 1");
      const { x, y, width, height } = await slider.boundingBox();
      const at = (depth) => [x + 8 + ((width - 16) * depth) / 0.99, y + height / 2];
      await page.mouse.move(...at(Number(await slider.inputValue())));
      await page.mouse.down();
      await page.mouse.move(...at(known.critical.depth + 0.01), { steps: 8 });
      await tab.settle();
      assert.match(await tab.text("#details"), new RegExp(`Pieces${known.critical.pieces},`));
      await page.mouse.up();
      await tab.settle();
      assert.ok(Math.abs((await slider.inputValue()) - known.critical.depth) < 1e-9);

      await tab.key("ArrowRight");
      assert.doesNotMatch(await tab.text("#cuts"), /critical/);
      await tab.press("Add a vertex cut");
      assert.match(await tab.value("#description"), /^. f \S+ v \S+$/);
      await tab.press("Remove face cut 1");
      const description = await tab.value("#description");
      assert.match(description, /^. v \S+$/);
      assert.equal(await tab.text("#facelets"), faceletsAfter(description, ""));
    });

    inTab("clicks turn the nearest grip, and merge", { puzzle }, async (tab, page) => {
      const right = await tab.find("#solid", /^Face R · grip R · piece R$/);
      const turns = [
        [{}, "R'"],
        [{ button: "right" }, ""],
        [{ button: "right" }, "R"],
        [{ button: "right" }, "R2"],
        [{ holding: "Shift" }, "R2 2R'"],
        [{ holding: "Control", button: "right" }, `R2 2R' ${known.whole}`],
        [{ holding: "Meta" }, "R2 2R'"],
      ];
      for (const [how, alg] of turns) {
        await tab.click(right, how);
        await assertAlg(tab, alg);
      }
      await tab.press("Step back");
      await assertPosition(tab, "R2");
      await tab.check("Block moves", true);
      await tab.press("Rewind");
      await tab.click(right, { holding: "Shift", button: "right" });
      await tab.click(await tab.find("#flat", /^Face D · grip D · piece D$/));
      await tab.press("F");
      await assertAlg(tab, "R2 2R' r D' F");

      // No click is lost when they come faster than the replies.
      await tab.press("Reset");
      await page.evaluate(() => {
        const keys = [...document.querySelectorAll("#moves button")];
        for (const word of "R U U F' L".split(" ")) keys.find((key) => key.textContent === word).click();
      });
      await tab.settle();
      await assertAlg(tab, "R U2 F' L");
    });

    inTab(
      "both views show the position, and the solid can be dragged round",
      { puzzle },
      async (tab, page) => {
        const places = {};
        for (const canvas of ["#solid", "#flat"])
          places[canvas] = await tab.find(canvas, /^Face U .* piece UR$|piece U_R$/);
        for (const [alg, colour] of [
          ["", WHITE],
          ["R", known.front],
        ]) {
          await tab.fill("#alg", alg);
          for (const [canvas, place] of Object.entries(places)) {
            const shown = await tab.colourAt(canvas, place);
            assert.ok(
              shown.every((value, index) => Math.abs(value - colour[index]) < 40),
              `${canvas} ${alg}: ${shown}`,
            );
          }
        }
        await assert.rejects(tab.find("#solid", /^Face B /));
        const { x, y } = await tab.find("#solid", /^Face F /);
        await page.mouse.move(x + 250, y);
        await page.mouse.down();
        await page.mouse.move(x - 200, y, { steps: 4 });
        await page.mouse.up();
        await tab.settle();
        await tab.find("#solid", /^Face B /);
        await assertAlg(tab, "R");
      },
    );

    inTab("the boxes follow the typing, and say what is wrong", { puzzle }, async (tab, page) => {
      await page.locator("#alg").pressSequentially("[R, U] F");
      await tab.settle();
      await assertAlg(tab, "[R, U] F");
      await page.keyboard.type(" <b>");
      await tab.settle();
      assert.equal(await page.getAttribute("#alg", "aria-invalid"), "true");
      assert.match(await tab.text("#alg-fault"), /</);
      assert.equal(await page.locator("#alg-fault b").count(), 0);
      await assertPosition(tab, "");
      for (let count = 0; count < 4; count++) await tab.key("Backspace");
      assert.equal(await tab.text("#alg-fault"), "");
      await tab.fill("#setup", "L Q");
      assert.equal(await tab.text("#setup-fault mark"), "Q");
      await tab.fill("#setup", "L D");
      await assertPosition(tab, "L D [R, U] F");
      await tab.press("Rewind");
      await assertPosition(tab, "L D");
    });

    inTab("the player", { puzzle, alg: "R U2 F' L" }, async (tab, page) => {
      await page.selectOption("#speed", "16");
      const presses = { Rewind: "", Step: "R", End: "R U2 F' L", "Step back": "R U2 F'", Play: "R U2 F' L" };
      for (const [name, alg] of Object.entries(presses)) {
        await tab.press(name);
        await assertPosition(tab, alg);
      }
      const pictures = new Set();
      for (const time of [1, 1.3, 1.6, 2]) {
        await tab.scrubTo(time);
        pictures.add(await tab.pixels("#solid"));
      }
      assert.equal(pictures.size, 4);
      await assertPosition(tab, "R U2");

      await tab.fill("#alg", "(R U)500");
      await tab.button("Play").click();
      await page.waitForFunction(() => /^[2-9] \//.test(document.getElementById("counter").textContent));
      await tab.press("Pause");
      const made = Number(await tab.value("#scrubber"));
      assert.ok(Number.isInteger(made) && made < 1000);
      await assertPosition(tab, Array.from({ length: made }, (_, index) => "RU"[index % 2]).join(" "));

      await tab.press("Full screen");
      await page.waitForFunction(() => document.fullscreenElement?.id === "theatre");
    });

    inTab("scramble, solve and reset", { puzzle }, async (tab, page) => {
      await page.selectOption("#speed", "0.25");
      await tab.press("Scramble");
      const scramble = await tab.value("#setup");
      assert.ok(scramble.split(" ").length > 12 && !scramble.includes("//"), scramble);
      await assertPosition(tab, scramble);
      await tab.button("Solve").click();
      await tab.button("Pause").waitFor();
      await tab.press("End");
      assert.equal(await tab.text("#solved"), "Solved");
      assert.ok(
        JSON.parse(polytwist("apply", "--json", puzzle, `${scramble} ${await tab.value("#alg")}`)).solved,
      );
      await tab.press("Reset");
      assert.equal(await tab.value("#setup"), "");
      await assertAlg(tab, "");
    });

    inTab("an optimal solution, and cancelling one", { puzzle, alg: "R U U' F L'" }, async (tab, page) => {
      await page.selectOption("#speed", "16");
      await tab.press("Solve optimally");
      await assertAlg(tab, "R U U' F L'\n// a shortest solution, 3 moves\nL F' R'");
      assert.equal(await tab.text("#solved"), "Solved");

      await tab.fill("#alg", known.hopeless);
      await tab.button("Solve optimally").click();
      await page.locator("#job progress[value]").waitFor();
      await tab.press("Cancel");
      assert.ok(await page.isHidden("#job"));
      assert.doesNotMatch(await tab.value("#alg"), /shortest/);
    });

    inTab("painting enters a position, or says why it is none", { puzzle }, async (tab, page) => {
      const [top, front] = [await tab.find("#solid", /piece U_?F$/), await tab.find("#solid", /piece F_?U$/)];
      await tab.press("Paint");
      const paint = async (face, place) => {
        await page.getByLabel(`Colour of face ${face}`, { exact: true }).check();
        await tab.click(place);
      };
      await paint("F", top);
      assert.match(await tab.text("#stickers-fault"), /stickers of one colour/);
      await paint("U", front);
      assert.match(await tab.text("#stickers-fault"), /flip/);
      assert.ok(await tab.button("Use this position").isDisabled());

      await tab.fill("#stickers", faceletsAfter(puzzle, "R U"));
      await tab.press("Use this position");
      await assertPosition(tab, "R U");
      await page.reload();
      await tab.settle();
      await tab.fill("#alg", "U' R'");
      assert.equal(await tab.text("#solved"), "Solved");
    });

    inTab("actions give what the command line gives", { puzzle, alg: "R" }, async (tab, page) => {
      const result = async (name) => {
        await tab.press(name);
        const text = await tab.value("#result-text");
        await tab.press("Close");
        return text;
      };
      const modes = {
        ksolve: ["--ksolve"],
        KPuzzle: ["--kpuzzle"],
        GAP: ["--gap"],
        SVG: ["--3d", "--alg", "R"],
        "Schreier-Sims": ["--ss", "-v"],
        "Canonical sequences": ["--canon"],
      };
      for (const [name, words] of Object.entries(modes))
        assert.equal(await result(name), polytwist("-q", ...words, puzzle));
      assert.notEqual(faceletsAfter(puzzle, await result("Scramble text")), faceletsAfter(puzzle, ""));

      const flags = {
        "All moves": "--allmoves",
        "Block moves": "--outerblockmoves",
        "No orientation": "--noorientation",
        Optimize: "--optimize",
      };
      for (const label of Object.keys(flags)) await tab.check(label, true);
      await tab.check("Edges", false);
      const expected = polytwist("-q", "--ksolve", "--noedges", ...Object.values(flags), puzzle);
      await tab.press("ksolve");
      await tab.press("Copy");
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), expected);
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
      assert.equal(download.suggestedFilename(), `${puzzle}.tws`);
      assert.equal(readFileSync(await download.path(), "utf8"), expected);
    });

    inTab("switches change the picture", { puzzle }, async (tab, page) => {
      await tab.check("3D", false);
      assert.ok(await page.isHidden("#solid"));
      const pieces = { Corners: /^Face U .* U_?R_?F$/, Edges: /^Face U .* U_?F$/, Centres: /piece U$/ };
      for (const [label, pattern] of Object.entries(pieces)) {
        const place = await tab.find("#flat", pattern);
        assert.deepEqual(await tab.colourAt("#flat", place), WHITE);
        await tab.check(label, false);
        assert.deepEqual(await tab.colourAt("#flat", place), GREY);
        await tab.check(label, true);
      }
      const plain = await tab.pixels("#flat");
      await tab.check("All moves", true);
      assert.equal(await tab.pixels("#flat"), plain);
      await tab.check("Sticker numbers", true);
      assert.notEqual(await tab.pixels("#flat"), plain);
    });

    inTab("the address, and the keyboard alone", { puzzle, setup: "F" }, async (tab, page) => {
      while (!(await page.evaluate(() => document.activeElement.textContent === "R")))
        await page.keyboard.press("Tab");
      await tab.key("Enter");
      await tab.key("Tab");
      await tab.key("Space");
      await assertPosition(tab, "F");
      await page.goBack();
      await tab.settle();
      await page.reload();
      await tab.settle();
      assert.equal(await tab.value("#alg"), "R");
      await assertPosition(tab, "F R");
      await tab.key(",");
      await assertPosition(tab, "F");
      await tab.key("Space");
      await assertPosition(tab, "F R");

      const before = await tab.pixels("#solid");
      await page.focus("#solid");
      await tab.key("ArrowLeft");
      assert.notEqual(await tab.pixels("#solid"), before);
      await tab.key("?");
      assert.ok(await page.isVisible("#manual"));
    });

    inTab(
      "a phone",
      { puzzle },
      async (tab, page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
        const { x, y } = await tab.find("#solid", /piece F$/);
        const finger = await page.context().newCDPSession(page);
        const touch = async (seconds, ...path) => {
          const timestamp = Date.now() / 1000;
          await finger.send("Input.dispatchTouchEvent", {
            type: "touchStart",
            touchPoints: [{ x, y }],
            timestamp,
          });
          for (const at of path)
            await finger.send("Input.dispatchTouchEvent", {
              type: "touchMove",
              touchPoints: [at],
              timestamp,
            });
          await finger.send("Input.dispatchTouchEvent", {
            type: "touchEnd",
            touchPoints: [],
            timestamp: timestamp + seconds,
          });
          await tab.settle();
        };
        await touch(0.05);
        await page.selectOption("#layers", "second");
        await touch(0.6);
        await tab.button("U").tap();
        await tab.settle();
        await assertAlg(tab, "F' 2F U");
        await touch(0.1, { x: x - 80, y }, { x: x - 130, y });
        await assertAlg(tab, "F' 2F U");
      },
      PHONE,
    );
  });
}

inTab("vertex moves on a pyraminx", { puzzle: "pyraminx" }, async (tab) => {
  await tab.click(await tab.find("#solid", /grip U /));
  assert.equal(await tab.value("#alg"), "u'");
  await tab.check("Vertex moves", true);
  await tab.press("GAP");
  assert.equal(await tab.value("#result-text"), polytwist("-q", "--gap", "--vertexmoves", "pyraminx"));
});

inTab("a 40x40x40 turns and scrambles", { puzzle: "40x40x40" }, async (tab, page) => {
  const { x, y, width, height } = await page.locator("#solid").boundingBox();
  await tab.click({ x: x + 0.42 * width, y: y + 0.6 * height }, { holding: "Shift" });
  assert.equal(await tab.value("#alg"), "2F'");
  await tab.press("Scramble");
  assert.match(await tab.value("#setup"), /^\/\/ 960 random moves/);
});

inTab("the triangle", { puzzle: "triangle" }, async (tab) => {
  const top = await tab.find("#flat", /LETTERS:top/);
  const left = await tab.colourAt(
    "#flat",
    await tab.find("#flat", /LETTERS:left/).then(({ x, y }) => ({ x: x - 45, y })),
  );
  await tab.press("1");
  assert.deepEqual(await tab.colourAt("#flat", { x: top.x - 45, y: top.y }), left);
  await tab.press("Solve");
  assert.equal(await tab.text("#solved"), "Solved");
});

inTab("an address that names no puzzle", { puzzle: "<img src=x>" }, async (tab, page) => {
  assert.match(await tab.text("#description-fault"), /no puzzle named “<img src=x>”/);
  assert.equal(await page.locator("#description-fault img").count(), 0);
  assert.equal(await tab.text("#facelets"), faceletsAfter("3x3x3", ""));
});

test("a puzzle from a file is played in the user's own picture", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "polytwist-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const [puzzle, picture] = ["swap.tws", "swap.svg"].map((name) => join(folder, name));
  writeFileSync(puzzle, "Name <i>swap</i>\nSet A 2 1\nSolved\nA\n1 2\nEnd\nMove S\nA\n2 1\nEnd\n");
  writeFileSync(
    picture,
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><script>console.error("it ran")</script>
     <rect id="A-l0-o0" width="1" height="1" fill="red"/><rect id="A-l1-o0" x="1" width="1" height="1" fill="blue"/></svg>`,
  );
  const own = await startServer(puzzle, "--picture", picture);
  context.after(own.stop);
  const tab = await Tab.open(browser, own.address);
  assert.equal(await tab.value("#names"), "<i>swap</i>");
  const first = await tab.find("#flat", /A:1/);
  assert.deepEqual(await tab.colourAt("#flat", first), [255, 0, 0]);
  await tab.press("S");
  assert.deepEqual(await tab.colourAt("#flat", first), [0, 0, 255]);
  await tab.close();
});

test("an animated picture plays with no script, and ends in the alg's position", async () => {
  const page = await browser.newPage({ viewport: { width: 300, height: 300 } });
  const frames = async (words, times) => {
    await page.setContent(polytwist("--3d", "--animate", ...words, "skewb"));
    const shots = [];
    for (const time of times) {
      await page
        .locator("svg")
        .evaluate((svg, time) => (svg.pauseAnimations(), svg.setCurrentTime(time)), time);
      shots.push((await page.screenshot()).toString("base64"));
    }
    return shots;
  };
  const [start, early, late, end] = await frames(["--alg", "R U"], [0.5, 1.12, 1.22, 2.6]);
  assert.equal(new Set([start, early, late, end]).size, 4);
  assert.ok(end === (await frames(["--case", "U' R'"], [0.5]))[0]);
  await page.close();
});
