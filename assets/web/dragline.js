// Starts the lab, and gives it what src/bin/dragline/window/platform/web.rs asks of a page.
// gl.js, from miniquad, supplies `canvas`, `importObject`, `plugins` and the `wasm_` globals.
"use strict";

/** One byte more than the lab accepts, so that it can say that a file is too large. */
const MOST_FILE_BYTES = 16 * 2 ** 20 + 1;

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);

/** @type {(address: number, length: number) => Uint8Array} */
const bytesAt = (address, length) => new Uint8Array(wasm_memory.buffer, address, length);

/** @type {(ending: string) => string} */
const addressWith = (ending) => location.origin + location.pathname + ending;

/** @type {(text: string) => void} */
function showStatus(text) {
  element("status").textContent = text;
  element("status").hidden = false;
}

/**
 * What the lab can ask for. An answer is text, or is taken as yes or no.
 * @type {Record<string, (...texts: string[]) => string | boolean | null | void>}
 */
const services = {
  scene: () => new URLSearchParams(location.search).get("scene"),
  // Any other fragment, such as #top, is no business of the lab's.
  fragment: () => location.hash.startsWith("#link") && location.hash,
  showAddress: (ending) => history.replaceState(null, "", addressWith(ending)),
  hasTouchScreen: () => matchMedia("(pointer: coarse)").matches,
  describe: (text) => canvas.setAttribute("aria-label", text),
  chooseFile: () => element("file").click(),
  recall: (key) => localStorage.getItem(`dragline ${key}`),
  remember(key, text) {
    if (text) localStorage.setItem(`dragline ${key}`, text);
    else localStorage.removeItem(`dragline ${key}`);
    return true;
  },
  download(name, text) {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([text], { type: name.endsWith(".csv") ? "text/csv" : "application/toml" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
  // The link is shown too, since a page that is not served over HTTPS has no clipboard.
  copyLink(ending) {
    element("link").value = addressWith(ending);
    element("copied").textContent = "Copy this link. It opens the scene as you have tuned it.";
    element("share").showModal();
    element("link").select();
    navigator.clipboard?.writeText(element("link").value).then(
      () => (element("copied").textContent = "Copied. The link opens the scene as you have tuned it."),
      () => {},
    );
  },
};

let answer = new Uint8Array();

/** @type {Record<string, (address: number, length: number) => number | void>} */
const imports = {
  dragline_ask(address, length) {
    const [name, ...texts] = new TextDecoder().decode(bytesAt(address, length)).split("\0");
    answer = new Uint8Array();
    try {
      answer = new TextEncoder().encode(String(services[name](...texts) || ""));
    } catch (error) {
      // Storage that is full or forbidden, for one. The lab takes no answer as no.
      console.warn(error);
    }
    return answer.length;
  },
  dragline_answer: (address, length) => bytesAt(address, length).set(answer),
};

/**
 * Hands a file to the lab. gl.js's own way garbles names that are not ASCII, and has no limit.
 * @type {(file: File | undefined) => Promise<void>}
 */
async function openFile(file) {
  if (!file) return;
  const read = await file.slice(0, MOST_FILE_BYTES).arrayBuffer().catch(() => null);
  if (!read) return alert(`Dragline cannot read ${file.name}. Is it a folder?`);
  const parts = [new TextEncoder().encode(file.name), new Uint8Array(read)].flatMap((bytes) => {
    const address = wasm_exports.allocate_vec_u8(bytes.length);
    bytesAt(address, bytes.length).set(bytes);
    return [address, bytes.length];
  });
  wasm_exports.on_files_dropped_start();
  wasm_exports.on_file_dropped(...parts);
  wasm_exports.on_files_dropped_finish();
  canvas.focus();
}

/**
 * Keeps from the browser only the keys that the lab uses; gl.js would take F5 and the rest.
 * @type {(event: KeyboardEvent) => void}
 */
function pressKey(event) {
  const hasControl = event.ctrlKey || event.metaKey;
  const isLetter = [...event.key].length === 1;
  const latin = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
  const isOurs = hasControl
    ? /^([asoyz]|Space|Arrow.*)$/i.test(latin)
    : isLetter || /^(Arrow.*|Page.*|Tab|Backspace|Home|End)$/.test(event.key);
  if (isOurs && !event.altKey) event.preventDefault();
  const modifiers =
    (event.shiftKey ? SAPP_MODIFIER_SHIFT : 0) |
    (hasControl ? SAPP_MODIFIER_CTRL : 0) |
    (event.altKey ? SAPP_MODIFIER_ALT : 0);
  wasm_exports.key_down(into_sapp_keycode(event.code), modifiers, event.repeat);
  if (isLetter) wasm_exports.key_press(event.key.codePointAt(0));
}

/** Mends and adds to the listeners that gl.js has set. @type {() => void} */
function listen() {
  canvas.onkeydown = pressKey;
  canvas.onkeypress = null;
  canvas.oncontextmenu = (event) => event.preventDefault();
  // On the window, a drag is followed to its end outside the page.
  [window.onmousemove, window.onmouseup] = [canvas.onmousemove, canvas.onmouseup];
  canvas.onmousemove = canvas.onmouseup = null;
  // Safari opens a file picker or the clipboard only during the click that asked for it.
  for (const name of ["mouseup", "touchend"]) addEventListener(name, () => wasm_exports.frame());
  canvas.onblur = () => wasm_exports.focus(false);

  window.ondrop = (event) => {
    event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  };
  element("file").onchange = async () => {
    await openFile(element("file").files[0]);
    element("file").value = "";
  };
  element("share").onclose = () => canvas.focus();
  // A link that is pasted over this page's address differs only after the #, and loads nothing.
  window.onhashchange = () => location.reload();

  canvas.addEventListener("webglcontextlost", (event) => {
    // This asks the browser to restore it.
    event.preventDefault();
    showStatus("The browser has taken the graphics away. Reload the page to go on; your tuning is kept.");
  });
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError && element("status").hidden) {
      showStatus("Dragline has stopped on a fault of its own. Reload the page to go on.");
    }
  });
}

/**
 * Wraps the module's functions so that none is entered while another is running. A browser fires
 * some events at once, as it does `blur` when the lab opens a dialog in mid-frame. Such a call waits
 * until the running one has returned.
 * @type {(exports: WebAssembly.Exports) => Record<string, any>}
 */
function oneCallAtATime(exports) {
  /** The first is the one that is running. @type {(() => void)[]} */
  const calls = [];
  /** @type {(exported: Function) => Function} */
  const queued = (exported) => (/** @type {number[]} */ ...values) => {
    if (calls.push(() => exported(...values)) > 1) return;
    try {
      for (const call of calls) call();
    } finally {
      calls.length = 0;
    }
  };
  // The allocator answers its caller and touches nothing of the lab's, so a frame may use it.
  const entries = Object.entries(exports).map(([name, exported]) => [
    name,
    typeof exported === "function" && name !== "allocate_vec_u8" ? queued(exported) : exported,
  ]);
  return Object.fromEntries(entries);
}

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
  Object.assign(importObject.env, imports);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  add_missing_functions_stabs(module);
  wasm_exports = oneCallAtATime((await WebAssembly.instantiate(module, importObject)).exports);
  wasm_memory = wasm_exports.memory;
  plugins.forEach((plugin) => plugin.on_init?.());
  wasm_exports.main();
  listen();
  element("status").hidden = true;
  canvas.focus();
}

start().catch((/** @type {Error} */ error) => {
  const advice = location.protocol === "file:" ? " Open it through a web server, not as a file." : "";
  showStatus(`Dragline could not start: ${error.message}.${advice}`);
});
