// The package as a user gets it: from `npm pack`, installed in an empty folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { launchBrowser, open, serve } from "./support/browser.js";
import { PACKAGE, recordings, REPOSITORY } from "./support/data.js";
import { examples } from "./support/examples.js";

const folder = mkdtempSync(join(tmpdir(), "substep-"));
const installed = join(folder, "node_modules/substep");
const [example] = examples(join(PACKAGE, "README.md"), "js");
let browser;

function run(program, args, cwd = folder) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

function write(files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

function runModule(code) {
  write({ "main.js": code });
  return run(process.execPath, ["main.js"]).trimEnd().split("\n");
}

/** Asserts that the page at `address` logs `lines`, and no error. */
async function assertLogs(address, lines) {
  const { page, logs, errors } = await open(browser, address);
  for (let waits = 0; waits < 600 && logs.length < lines.length && !errors.length; waits++) {
    await page.waitForTimeout(100);
  }
  await page.close();
  assert.deepEqual({ logs, errors }, { logs: lines, errors: [] });
}

before(async () => {
  run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], PACKAGE);
  const [tarball] = readdirSync(folder);
  write({ "package.json": '{ "type": "module" }' });
  run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("has one wasm file, which with all the JavaScript is under 100 kB gzipped", (t) => {
  const files = readdirSync(installed, { recursive: true }).filter((f) => /\.(js|wasm)$/.test(f));
  assert.equal(files.filter((name) => name.endsWith(".wasm")).length, 1);
  const sizes = files.map((name) => gzipSync(readFileSync(join(installed, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes: ${files.map((name, at) => `${name} ${sizes[at]}`).join(", ")}`);
  assert.ok(total < 100_000, `${total} bytes`);
});

test("brings no other package along", () => {
  const names = readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(names, ["substep"]);
});

test("carries the licences, and the version of the crates", () => {
  const read = (...path) => readFileSync(join(...path), "utf8");
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    assert.equal(read(installed, name), read(REPOSITORY, name));
  }
  const [, version] = /^version = "(.*)"$/m.exec(read(REPOSITORY, "Cargo.toml"));
  assert.equal(JSON.parse(read(installed, "package.json")).version, version);
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(PACKAGE, "package-lock.json"), "utf8"), /"resolved"/);
});

test("the README's example runs in node", () => {
  assert.deepEqual(runModule(example.code), example.prints);
});

test("says what to do before init and after a failed one, and loads from bytes", () => {
  const lines = runModule(`
    import { readFileSync } from "node:fs";
    import { init, Stepper } from "substep";
    const help = (error) => console.log(error.message.split("help: ")[1]);
    try { Stepper.builtin("cocos"); } catch (error) { help(error); }
    await init(new Uint8Array(8)).catch(help);
    await init(readFileSync(new URL(import.meta.resolve("substep/substep.wasm"))));
    console.log(Stepper.builtin("unity").advance(0.05).steps);
  `);
  const serveIt = "serve `substep/substep.wasm`, and pass its address or bytes to `init`";
  assert.deepEqual(lines, ["`await init()` first", serveIt, "2"]);
});

test("a frame allocates nothing", () => {
  write({ "allocation.js": readFileSync(join(PACKAGE, "test/support/allocation.js")) });
  const flags = ["--no-concurrent-recompilation", "--min-semi-space-size=64", "--expose-gc"];
  const bytes = JSON.parse(run(process.execPath, [...flags, "allocation.js"]));
  assert.ok(bytes.control >= 12, `a copy of each frame must show, found ${bytes.control}`);
  for (const name of ["cocos", "playcanvas", "godot"]) {
    assert.ok(bytes[name] < 0.1, `${bytes[name]} bytes a frame under ${name}`);
  }
});

test("loads in a browser from a plain module script", async (t) => {
  const [{ code, prints }] = examples(join(REPOSITORY, "docs/javascript.md"), "html");
  const recording = recordings("recordings/godot").at(0);
  write({
    "plain.html": code,
    "replay.html": `<script type="module">
      import { init, Stepper } from "./node_modules/substep/dist/index.js";
      await init();
      const stepper = Stepper.builtin("godot").set(${JSON.stringify(recording.settings)});
      console.log(String(${JSON.stringify(recording.dt)}.map((dt) => stepper.advance(dt).steps)));
    </script>`,
  });
  const { origin, close } = await serve(folder);
  t.after(close);
  await assertLogs(`${origin}/plain.html`, prints);
  await assertLogs(`${origin}/replay.html`, [String(recording.steps)]);
});

test("the README's example runs under Vite, built and served, with no configuration", async (t) => {
  write({
    "index.html": '<script type="module" src="/main.js"></script>',
    "main.js": example.code,
  });
  const config = { root: folder, configFile: false, logLevel: "silent" };
  await vite.build(config);
  const built = await serve(join(folder, "dist"));
  t.after(built.close);
  await assertLogs(`${built.origin}/index.html`, example.prints);

  const server = await vite.createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await assertLogs(server.resolvedUrls.local[0], example.prints);
});

test("the types take right uses and refuse wrong ones", () => {
  mkdirSync(join(folder, "node_modules/@galacean"));
  for (const engine of ["playcanvas", "@galacean/engine"]) {
    symlinkSync(join(PACKAGE, "node_modules", engine), join(folder, "node_modules", engine));
  }
  write({ "uses.ts": readFileSync(join(PACKAGE, "test/support/uses.ts")) });
  const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
  const flags = "--noEmit --strict --skipLibCheck --target es2022 --module nodenext".split(" ");
  assert.equal(run(process.execPath, [tsc, ...flags, "uses.ts"]), "");
});
