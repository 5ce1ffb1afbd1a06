// Builds the package into dist/: the module, the JavaScript and its types.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { blankPowersOfFive, blankProse } from "./shrink.js";

process.chdir(join(import.meta.dirname, ".."));

/** Runs `command`, which has no quotes, with `more` arguments. Returns its output. */
function run(command, more = [], env = {}) {
  const [program, ...args] = command.trim().split(/\s+/);
  const options = { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, ...env } };
  try {
    return execFileSync(program, [...args, ...more], options).toString();
  } catch (error) {
    console.error(`${error.stdout ?? ""}${error.message}`);
    return process.exit(1);
  }
}

function buildModule() {
  const toolchain = join(run("bash scripts/toolchain.sh").trim(), "bin");
  run(
    `cargo build --locked --lib --profile wasm --target wasm32-unknown-unknown
     -Zbuild-std=std,panic_abort -Zbuild-std-features=optimize_for_size`,
    [],
    {
      PATH: `${toolchain}:${process.env.PATH}`,
      RUSTC: join(toolchain, "rustc"),
      RUSTC_BOOTSTRAP: "1",
      // These drop the text of panics, and with it every path of the building machine.
      RUSTFLAGS:
        "-Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none -Zfmt-debug=none",
    },
  );
  const { target_directory } = JSON.parse(run("cargo metadata --no-deps --format-version 1"));
  const module = join(target_directory, "wasm32-unknown-unknown/wasm/substep_wasm.wasm");
  run("cargo run --locked --quiet --features bindings --bin bindings", [module, "build"]);

  const wasm = readFileSync("build/bindings_bg.wasm");
  const layout = `export const POWERS_ADDRESS = ${blankPowersOfFive(wasm)};\n`;
  writeFileSync("build/layout.js", layout);
  writeFileSync("build/layout.d.ts", "export const POWERS_ADDRESS: number;\n");
  blankProse(wasm, "../../presets");
  writeFileSync("build/blanked.wasm", wasm);
  // More inlining and merging make the file smaller, but its gzip larger.
  run(`wasm-opt build/blanked.wasm -o dist/substep.wasm --strip-debug --strip-producers
       --strip-target-features
       --one-caller-inline-max-function-size 60 --low-memory-unused
       --skip-pass=merge-similar-functions --gufa -Oz --flatten --rereloop -Oz -Oz
       --reorder-functions-by-name`);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
buildModule();
run("tsc --emitDeclarationOnly");
await build({
  input: ["js/index.ts", "js/galacean.ts", "js/playcanvas.ts"],
  output: {
    dir: "dist",
    minify: true,
    sourcemap: true,
    chunkFileNames: "[name].js",
    codeSplitting: { groups: [{ name: "shared", minShareCount: 2 }] },
  },
});
for (const name of readdirSync("../..").filter((file) => file.startsWith("LICENSE"))) {
  copyFileSync(join("../..", name), name);
}
