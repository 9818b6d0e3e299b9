// Fetches a game, links its behaviours to the player, and drives that. Texts reach the page as
// `textContent` only.
"use strict";

/**
 * What `rekindle export` has written into the page.
 * @typedef {object} Game
 * @property {string} name
 * @property {string} version changes with the files, so that no cache mixes two exports
 * @property {string} manifest
 * @property {[string, number][]} files the paths and lengths of the parts of `game.data`
 * @property {number} bytes of all that is fetched
 * @property {{pages: number, slots: number}} room the memory and the table that both modules need
 * @property {boolean} capturesLog
 */

/** @type {Game} */
let game;
let player;
let isOver = false;
const wishes = { isFullscreen: false, locksPointer: false };
/** Until it has been granted once, so that the player can leave it. */
let owesFullscreen = false;
/** The files whose last save has failed. @type {Set<string>} */
const unsaved = new Set();

/** @param {string} id */
const element = (id) => document.getElementById(id);

/** Games on one host share its storage. */
const savePrefix = () => `rekindle/${game.name}/`;

/** What `src/page.rs` declares. */
const page = {
  /** @type {(level: string, message: string) => void} */
  log(level, message) {
    const write = { error: console.error, warning: console.warn }[level] ?? console.log;
    write("%s", message);
  },

  /** @type {(path: string, text?: string) => void} */
  save(path, text) {
    try {
      if (text === undefined) localStorage.removeItem(savePrefix() + path);
      else localStorage.setItem(savePrefix() + path, text);
      unsaved.delete(path);
    } catch (error) {
      page.log("error", `cannot write ${path}, which is left as it was: ${error.message}`);
      unsaved.add(path);
    }
    element("unsaved").hidden = unsaved.size === 0;
  },

  /** @type {(title: string | undefined, isFullscreen: boolean, locksPointer: boolean) => void} */
  wish(title, isFullscreen, locksPointer) {
    document.title = title ?? game.name;
    if (wishes.isFullscreen && !isFullscreen && document.fullscreenElement) document.exitFullscreen();
    if (wishes.locksPointer && !locksPointer) document.exitPointerLock();
    owesFullscreen = isFullscreen && (owesFullscreen || !wishes.isFullscreen);
    Object.assign(wishes, { isFullscreen, locksPointer });
    grantWishes();
  },

  quit() {
    end(document.title, "The game has ended.");
  },

  /** @param {string} cause */
  fail(cause) {
    end("The game cannot go on", cause);
  },
};

/** A browser allows these only just after a click or a key, so a refused one is tried again at the next click. */
function grantWishes() {
  if (isOver || navigator.userActivation?.isActive === false) return;
  const ignore = () => {};
  if (wishes.locksPointer && !document.pointerLockElement) element("canvas").requestPointerLock()?.catch(ignore);
  if (owesFullscreen) document.documentElement.requestFullscreen?.().then(() => (owesFullscreen = false), ignore);
}

/** @type {(heading: string, message: string, button: string) => Promise<void>} */
function ask(heading, message, button) {
  element("heading").textContent = heading;
  element("message").textContent = message;
  element("button").textContent = button;
  element("progress").hidden = true;
  element("cover").hidden = element("button").hidden = false;
  element("button").focus();
  return new Promise((resolve) => (element("button").onclick = () => resolve()));
}

/** @type {(heading: string, message: string) => void} */
function end(heading, message) {
  if (isOver) return;
  isOver = true;
  document.exitPointerLock?.();
  // The player may be in the middle of a call.
  setTimeout(() => player?.end());
  ask(heading, message, "Start again").then(() => location.reload());
  // A key that was held for the game must not press it.
  element("button").blur();
}

/** Runs the behaviours, whose panic is a trap. @param {() => void} work */
function guarded(work) {
  try {
    work();
  } catch (error) {
    if (isOver) return;
    const fault = player.explain(error.message);
    page.log("error", fault);
    end("The game has stopped at a fault", fault);
    const recording = player.recording(fault);
    if (recording === undefined) return void element("message").append("\n\nThis play could not be recorded.");
    element("recording").hidden = false;
    element("recording").href = URL.createObjectURL(new Blob([recording], { type: "application/json" }));
  }
}

/** @type {(name: string) => Promise<ArrayBuffer>} */
async function download(name) {
  if (location.protocol === "file:") {
    throw new Error("A browser plays it only from a web server. To try it, run `python3 -m http.server` in its folder.");
  }
  const response = await fetch(`${name}?${game.version}`);
  if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
  const count = new TransformStream({
    transform(chunk, out) {
      element("progress").value += chunk.length / game.bytes;
      out.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(count)).arrayBuffer();
}

/**
 * Returns the address of the behaviours' `RkLibrary`.
 * @type {(playerCode: ArrayBuffer, gameCode: ArrayBuffer) => Promise<number>}
 */
async function link(playerCode, gameCode) {
  const { memory, __indirect_function_table: table } = await wasm_bindgen({ module_or_path: playerCode });
  // The game lies just above the player, which must not have allocated anything there.
  memory.grow(game.room.pages - memory.buffer.byteLength / 65536);
  table.grow(game.room.slots - table.length);
  const imports = { env: { memory, __indirect_function_table: table } };
  const { exports } = (await WebAssembly.instantiate(gameCode, imports)).instance;
  exports.__wasm_call_ctors();
  if (game.capturesLog) exports.rekindle_capture_log?.();
  return exports.rekindle_library.value;
}

/** @param {ArrayBuffer} data */
function addFiles(data) {
  let start = 0;
  for (const [path, length] of game.files) {
    player.add_file(path, new Uint8Array(data, start, length));
    start += length;
  }
  try {
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith(savePrefix())) player.add_file(key.slice(savePrefix().length), new TextEncoder().encode(text));
    }
  } catch (error) {
    page.log("warning", `there are no saved games here: ${error.message}`);
  }
}

function listen() {
  const canvas = element("canvas");
  canvas.addEventListener("pointerdown", grantWishes);
  // Before eframe hears of the click, which it would otherwise take for one from outside.
  addEventListener("pointerdown", () => isOver || canvas.focus(), { capture: true });
  canvas.addEventListener("pointermove", (event) => isOver || player.move_mouse(event.movementX, event.movementY));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextlost", () => page.fail("The browser has taken the graphics card away."));
  // These would scroll the page that has the game in a frame.
  const scrolls = /^(Space|Arrow.*|Page.*|Home|End)$/;
  canvas.addEventListener("keydown", (event) => scrolls.test(event.code) && event.preventDefault());
  document.addEventListener("visibilitychange", () => isOver || player.pause_sound());
}

async function main() {
  game = JSON.parse(element("game").textContent);
  document.title = element("heading").textContent = game.name;
  if (!document.createElement("canvas").getContext("webgl2")) throw new Error("This browser has no WebGL 2.");
  const [playerCode, gameCode, data] = await Promise.all(["player.wasm", "game.wasm", "game.data"].map(download));
  const library = await link(playerCode, gameCode);
  player = new wasm_bindgen.Player();
  addFiles(data);

  // The click lets the page make sound, and gives it the keys.
  await ask(game.name, "", "Play");
  await player.show(element("canvas"));
  element("cover").hidden = true;
  element("canvas").focus();
  listen();
  guarded(() => player.begin(library, game.manifest));
  const frame = () => {
    if (isOver) return;
    requestAnimationFrame(frame);
    guarded(() => player.advance());
  };
  frame();
}

addEventListener("DOMContentLoaded", () => main().catch((error) => end("The game cannot be loaded", error.message ?? String(error))));
