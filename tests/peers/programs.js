// Running polytwist and the programs that it is compared with.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "polytwist-peers-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** The standard output of a program that must succeed. */
export function run(program, args, input = "") {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    input,
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 300_000,
  });
  assert.equal(status, 0, `${program} ${args.join(" ")}: ${error ?? stderr + stdout.slice(-300)}`);
  return stdout;
}

export const polytwist = (args, input) =>
  run(process.env.POLYTWIST_BIN, ["--quiet", "--cache-dir", folder, ...args], input);

export const sizes = (args) => JSON.parse(polytwist(["--json", "--ss", ...args]));

/** Writes a file that is removed when the tests end, and returns its path. */
export function save(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** The value of a GAP expression after each file is read. One process does them all, as GAP starts slowly. */
export function inGap(files, expression) {
  const steps = files.map((text, index) => `Read("${save(`${index}.g`, text)}"); Print(${expression}, "\\n");`);
  const script = ['SetPrintFormattingStatus("*stdout*", false);', ...steps].join("\n");
  return run("gap", ["-q", "-A", "--quitonbreak"], script).trim().split("\n");
}
