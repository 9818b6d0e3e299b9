// Plays exported games in Chromium, from a server on loopback that sends no special headers.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const zlib = require("node:zlib");
const { PNG } = require("pngjs");
const puppeteer = require("puppeteer-core");

const work = process.argv[2];
const PATIENCE = 120_000;
const SCENE = "scenes/<!--</script><img src=x onerror=isHacked=true>.toml";

function rekindle(...args) {
  const env = { ...process.env, CARGO_TARGET_DIR: path.join(work, "target") };
  const run = spawnSync(process.env.REKINDLE, args, { cwd: work, env, encoding: "utf8", maxBuffer: Infinity });
  return { ...run, said: run.stdout + run.stderr };
}

function write(file, contents) {
  fs.mkdirSync(path.dirname(path.join(work, file)), { recursive: true });
  fs.writeFileSync(path.join(work, file), contents);
}

/** Returns what the export said. */
function exported(name, template, prepare = () => {}) {
  for (const folder of [name, `site/${name}`]) fs.rmSync(path.join(work, folder), { recursive: true, force: true });
  assert.equal(rekindle("new", name, ...(template ? ["--template", template] : [])).status, 0);
  prepare();
  const { status, said } = rekindle("export", name, "--target", "web", "--out", `site/${name}`);
  assert.equal(status, 0, said);
  return said;
}

async function eventually(what, check) {
  for (const deadline = Date.now() + PATIENCE; !(await check()); await new Promise((go) => setTimeout(go, 100))) {
    assert.ok(Date.now() < deadline, `it never came about that ${what}`);
  }
}

async function open(browser, address, before = () => {}) {
  const page = await browser.newPage();
  const lines = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("console", (line) => lines.push(`${line.type()}: ${line.text()}`));
  page.on("pageerror", (error) => lines.push(`error: ${error}`));
  await page.evaluateOnNewDocument(before);
  await page.goto(address);
  const text = (id) => page.$eval(id, (it) => it.textContent);
  const play = async () => {
    await page.waitForSelector("#button", { visible: true });
    assert.equal(await text("#button"), "Play", await text("#message"));
    await page.click("#button");
    await page.waitForSelector("#cover", { hidden: true });
  };
  const frames = (count) => page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, count);
  const logged = (part) => eventually(`the game logs ${part}`, () => lines.some((it) => it.includes(part)));
  const picture = async (name) => PNG.sync.read(Buffer.from(await page.screenshot({ path: path.join(work, `${name}.png`) }))).data;
  return { page, lines, text, play, frames, logged, picture };
}

const pixels = (data) => new Uint32Array(Uint8Array.from(data).buffer);

function changedShare(before, after) {
  const isChanged = (_, index) => [0, 1, 2].some((it) => Math.abs(before[4 * index + it] - after[4 * index + it]) > 24);
  return pixels(after).filter(isChanged).length / (after.length / 4);
}

async function checkSample(browser, site, name) {
  const game = await open(browser, `${site}/${name}/index.html`);
  await game.play();
  await game.frames(10);
  const title = await game.picture(`${name}-title`);
  assert.ok(new Set(pixels(title)).size > 500, "the title is drawn");
  await game.page.keyboard.press("Enter");
  await eventually("Enter begins the level", async () => changedShare(title, await game.picture(name)) > 0.1);
  await game.page.keyboard.down("d");
  await game.page.keyboard.press("Space");
  await game.frames(10);
  assert.ok(new Set(pixels(await game.picture(name))).size > 500, "the level is drawn");
  assert.deepEqual(game.lines.filter((it) => it.startsWith("error")), []);
  await game.page.close();

  const files = fs.readdirSync(path.join(work, "site", name)).map((it) => fs.readFileSync(path.join(work, "site", name, it)));
  const bytes = files.reduce((sum, it) => sum + zlib.gzipSync(it).length, 0);
  assert.ok(bytes < 5e6, `${bytes} bytes`);
  console.log(`ok: ${name}, ${(bytes / 1e6).toFixed(2)} MB with gzip`);
}

function prepareProbe() {
  write("probe/src/lib.rs", fs.readFileSync(path.join(__dirname, "../fixtures/shipped.rs")));
  fs.rmSync(path.join(work, "probe/scenes/main.toml"));
  write(`probe/${SCENE}`, "[[entity]]\nid = 'cube'\nmesh = {}\nscript = [{ behaviour = 'Probe' }]\n");
  const manifest = fs.readFileSync(path.join(work, "probe/Cargo.toml"), "utf8");
  write("probe/Cargo.toml", manifest.replace("scenes/main.toml", SCENE));
  write("probe/mods/cheat.lua", "print('hello')");
  const sounds = path.join(__dirname, "../../behaviours/assets/sounds");
  write("probe/assets/beep.wav", fs.readFileSync(path.join(sounds, fs.readdirSync(sounds).find((it) => it.endsWith(".wav")))));
}

/** Runs in the page: stands in for a gamepad, and listens to what Web Audio is given. */
function fakeHardware() {
  const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
  window.pad = { id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons, timestamp: 0 };
  navigator.getGamepads = () => [window.pad];
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...args) {
    window.hasSounded ||= this.context.state === "running" && this.buffer.getChannelData(0).some((it) => Math.abs(it) > 0.01);
    return start.apply(this, args);
  };
}

async function checkProbe(browser, site) {
  const { page, text, play, frames, logged, picture } = await open(browser, `${site}/probe/index.html`, fakeHardware);
  await play();
  await logged("play 1");
  await page.reload();
  await play();
  await logged("play 2");
  await page.waitForFunction(() => document.title === "<b>Title</b>");
  await frames(5);

  await page.keyboard.down("w");
  await frames(2);
  await page.keyboard.press("Control");
  await frames(2);
  await page.keyboard.press("q");
  await logged("W is held: true");

  await page.keyboard.press("b");
  await page.waitForFunction(() => window.hasSounded);
  await page.evaluate(() => (window.pad.axes[1] = -1));
  await frames(5);
  await page.evaluate(() => (window.pad.buttons[0] = { pressed: true, value: 1 }));
  await logged("south, with the stick at [0, 1]");

  await page.keyboard.press("f");
  await page.waitForSelector("#recording", { visible: true });
  const message = await text("#message");
  const [, tick] = message.match(/^src\/lib.rs:\d+: panic in Probe at tick (\d+): <img src=x/) ?? assert.fail(message);
  await picture("fault");
  assert.deepEqual(await page.evaluate(() => [window.isHacked, document.querySelectorAll("img, b").length]), [null, 0]);
  write("probe/recordings/fault.json", await page.evaluate(async () => (await fetch(document.querySelector("#recording").href)).text()));
  assert.match(rekindle("test", "probe").said, new RegExp(`panic in Probe .*at tick ${tick}:`));

  fs.rmSync(path.join(work, "site/probe/game.data"));
  await page.setCacheEnabled(false);
  await page.reload();
  await page.waitForSelector("#button", { visible: true });
  assert.equal(await text("#message"), "game.data: the server answered 404");
  console.log("ok: saved games, sound, a gamepad, a fault and its recording, and names stay text");
}

async function main() {
  const samples = ["arena", "platformer"];
  samples.forEach((name) => exported(name, name));
  assert.match(exported("probe", null, prepareProbe), /warning: a browser runs no mods.*mods\/cheat.lua/);

  const server = http.createServer((request, response) => {
    fs.readFile(path.join(work, "site", new URL(request.url, "http://localhost").pathname), (error, bytes) => {
      response.writeHead(error ? 404 : 200).end(bytes);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const site = `http://127.0.0.1:${server.address().port}`;
  const args = ["--no-sandbox", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  const browser = await puppeteer.launch({ executablePath: "/usr/bin/chromium", pipe: true, args, defaultViewport: { width: 960, height: 540 } });
  try {
    await checkProbe(browser, site);
    for (const name of samples) await checkSample(browser, site, name);
  } finally {
    await browser.close();
    server.close();
  }
}

main();
