// Blanks the data in the module that JavaScript has no use for, or can compute. Nothing moves.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The first entry of Rust's table of powers of five, and the table's size. */
const POWERS_START = Buffer.from("5ad63b92d653f4ee3f3ba10629aa3f11", "hex");
const POWERS_BYTES = 651 * 16;

/** What only the command line's reports show. */
const PROSE = [
  /^#.*$/gm,
  /^(script|stored|summary) = ".*"$/gm,
  /^(sources|notes) = \[(.*|\n(.*\n)*?)\]$/gm,
  /^\[advice\](\n\w+ = ".*")*$/gm,
];

function find(haystack, needle, what) {
  const at = haystack.indexOf(needle);
  if (at < 0) throw new Error(`${what} is not in the module`);
  return at;
}

/** Blanks the table that `js/powers.ts` writes again, and returns its address in memory. */
export function blankPowersOfFive(wasm) {
  const module = new WebAssembly.Module(wasm);
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {};
  }
  const { memory } = new WebAssembly.Instance(module, imports).exports;
  const at = find(wasm, POWERS_START, "the table of powers of five");
  wasm.fill(0, at, at + POWERS_BYTES);
  return find(Buffer.from(memory.buffer), POWERS_START, "the table of powers of five");
}

/** Blanks the presets' prose. Their lines keep their numbers, which errors quote. */
export function blankProse(wasm, folder) {
  for (const name of readdirSync(folder)) {
    if (!name.endsWith(".toml") || name === "Cargo.toml") continue;
    const file = readFileSync(join(folder, name));
    let text = file.toString();
    for (const prose of PROSE) text = text.replace(prose, (found) => found.replace(/.+/g, ""));
    const at = find(wasm, file, name);
    wasm.fill(" ", at, at + file.length).write(text, at);
  }
}
