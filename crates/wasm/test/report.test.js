// The command line's HTML report, in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, open } from "./support/browser.js";
import { buildCommand } from "./support/command.js";

const folder = mkdtempSync(join(tmpdir(), "substep-"));
let browser;
let substep;

before(async () => {
  substep = buildCommand();
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Opens the report of a diff. The test fails if the page throws, or asks for anything. */
async function report(t, words, options) {
  execFileSync(substep, ["diff", ...words.split(" "), "-o", "report.html"], {
    cwd: folder,
    stdio: "pipe",
  });
  const address = pathToFileURL(join(folder, "report.html")).href;
  const { page, errors, requests } = await open(browser, address, options);
  t.after(() => assert.deepEqual({ errors, requests }, { errors: [], requests: [address] }));
  return page;
}

test("leads with the verdict, marks the first difference, and tells values on hover", async (t) => {
  const page = await report(t, "cocos galacean --trace hitch");
  assert.match(await page.innerText("h1 + ul"), /^After a 0.5 s hitch Cocos owes/);
  const titles = await page.locator("#plots figcaption").allInnerTexts();
  assert.deepEqual(titles, ["Steps per frame", "Simulated time (s)", "Backlog (s)"]);
  assert.equal(await page.getByText("first difference: frame 120").count(), 3);

  const plot = page.locator("#plots svg").first();
  const x = Number(await plot.locator(".marker").getAttribute("x1"));
  await plot.hover({ position: { x: x - 10, y: 50 } });
  assert.match(await page.innerText(".tip"), /Cocos: 1 \(frame 120\)\nGalacean: 19 \(frame 120\)/);
});

test("plays a scene side by side, with a scrubber", async (t) => {
  const page = await report(t, "cocos galacean --scene fall");
  await page.selectOption("#case", "steady-30");
  const heights = async () =>
    (await page.locator(".where").allInnerTexts()).map((text) => Number(text.split(", ")[1]));
  const [cocos, galacean] = await heights();
  assert.ok(cocos > galacean + 300, `${cocos} and ${galacean}`);
  await page.fill("#scrubber", "0");
  assert.ok((await heights()).every((height) => height > 99));
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 2);
});

test("fits a phone, follows dark mode, and tells lines apart without colour", async (t) => {
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  const page = await report(t, "cocos galacean unity playcanvas --scene jump", phone);
  const look = await page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    paper: getComputedStyle(document.body).backgroundColor,
    dashes: [...document.querySelectorAll("#legend path")].map((line) =>
      line.getAttribute("stroke-dasharray"),
    ),
  }));
  assert.equal(look.width, 360);
  assert.ok(look.paper.match(/\d+/g).every((channel) => channel < 50));
  assert.equal(new Set(look.dashes).size, 4);
});

test("shows a name that is markup as text", async (t) => {
  const name = "</script><script>throw 1</script><img>";
  writeFileSync(join(folder, "a.toml"), `schema = 1\nname = '${name}'\nextends = 'cocos'`);
  writeFileSync(join(folder, "b.toml"), `[[body]]\nname = '${name}'\nshape = { ball = 1 }`);
  const page = await report(t, "a.toml unity --trace hitch --scene b.toml");
  assert.equal(await page.innerText("#legend span"), name);
  assert.ok((await page.innerText(".where")).startsWith(name));
  assert.equal(await page.locator("img").count(), 0);
});
