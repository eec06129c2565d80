// Starts the lab, and gives it what src/bin/dragline/window/platform/web.rs asks of a page.
// gl.js, from miniquad, supplies `canvas`, `importObject`, `plugins` and the `wasm_` globals.
"use strict";

const statusLine = /** @type {HTMLElement} */ (document.getElementById("status"));

/** @type {(address: number, length: number) => Uint8Array} */
const bytesAt = (address, length) => new Uint8Array(wasm_memory.buffer, address, length);

/** @type {(address: number, length: number) => string} */
const textAt = (address, length) => new TextDecoder().decode(bytesAt(address, length));

/** @type {Record<string, (...numbers: number[]) => number | void>} */
const page = {
  dragline_scene(buffer, capacity) {
    const scene = new URLSearchParams(location.search).get("scene") ?? "";
    return new TextEncoder().encodeInto(scene, bytesAt(buffer, capacity)).written;
  },
  dragline_download(name, nameLength, text, textLength) {
    const link = document.createElement("a");
    link.download = textAt(name, nameLength);
    link.href = URL.createObjectURL(new Blob([textAt(text, textLength)], { type: "application/toml" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
  dragline_describe(text, length) {
    canvas.setAttribute("aria-label", textAt(text, length));
    statusLine.hidden = true;
  },
};

/**
 * Loads the module from its bytes, so that it does not matter what type the server gives it.
 * @returns {Promise<void>}
 */
async function start() {
  if (!document.createElement("canvas").getContext("webgl")) {
    throw new Error("it needs WebGL, which this browser lacks or has switched off");
  }
  const response = await fetch("dragline.wasm");
  if (!response.ok) {
    throw new Error(`the server answered ${response.status} for dragline.wasm`);
  }
  register_plugins(plugins);
  Object.assign(importObject.env, page);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  add_missing_functions_stabs(module);
  wasm_exports = (await WebAssembly.instantiate(module, importObject)).exports;
  wasm_memory = wasm_exports.memory;
  plugins.forEach((plugin) => plugin.on_init?.());
  wasm_exports.main();
  canvas.focus();
}

start().catch((/** @type {Error} */ error) => {
  const advice = location.protocol === "file:" ? " Open it through a web server, not as a file." : "";
  statusLine.textContent = `Dragline could not start: ${error.message}.${advice}`;
});
