// Makes the pictures in docs/images again. ImageMagick's `convert` keeps the screenshots small.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { DESKTOP, PHONE, Tab, polytwist, startBrowser, startServer } from "./harness.js";

const path = (name) => resolve(import.meta.dirname, "../../docs/images", name);
const SUNE = "R U R' U R U2 R'";
const LAST_LAYER = "UF,UR,UB,UL,URF,UBR,ULB,UFL";

const pictures = {
  "pyraminx.svg": ["--3d", "--alg", "U L' r", "pyraminx"],
  "cube.svg": ["--3d", "--alg", "F L F U' R U F2 L2 U' L' B D' B' L2 U", "3x3x3"],
  "fto.svg": ["--3d", "--alg", "R U'", "fto"],
  "megaminx.svg": ["--3d", "--alg", "R U F'", "megaminx"],
  "icosahedron.svg": ["--3d", "--alg", "FREGU", "i v 0.85"],
  "net.svg": ["--svg", "--labels", "--alg", "R", "3x3x3"],
  "sune.svg": ["--view=top", `--case=${SUNE}`, "--only=U", `--orient-only=${LAST_LAYER}`, "3x3x3"],
  "animation.svg": ["--3d", "--animate", "--alg", "[R, U]", "3x3x3"],
  "triangle.svg": ["--svg", "--alg", "1", "triangle"],
};
for (const [name, words] of Object.entries(pictures)) writeFileSync(path(name), polytwist(...words));

const [server, browser] = await Promise.all([startServer(), startBrowser()]);
const screenshots = [
  ["explorer.png", DESKTOP, { puzzle: "megaminx", alg: "R U2 F' L2 BL DR' U R'" }],
  ["explorer-phone.png", { ...PHONE, colorScheme: "dark" }, { puzzle: "4x4x4", alg: "R U2 f' 2R" }],
];
for (const [name, device, fields] of screenshots) {
  const tab = await Tab.open(browser, server.address, fields, device);
  await tab.scrubTo((await tab.page.getAttribute("#scrubber", "max")) - 0.6);
  const input = await tab.page.screenshot();
  execFileSync("convert", ["png:-", "+dither", "-colors", "255", "-strip", `png8:${path(name)}`], { input });
  await tab.close();
}
server.stop();
await browser.close();
