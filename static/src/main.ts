// The entry point: offers the editor to the Rust side, then starts that.

import { copyText, downloadText, onServer, readText } from "./browser.ts";
import { stepByClicker } from "./clicker.ts";
import { Editor } from "./editor.ts";
import start from "./frontend.js";
import { loadedLanguages, loadLanguages } from "./second-module.ts";
import { Viewer } from "./viewer.ts";

// frontend/src/bridge.rs and languages.rs declare these.
Object.assign(globalThis, {
  entail: {
    Editor,
    Viewer,
    copyText,
    downloadText,
    readText,
    onServer,
    loadLanguages,
    loadedLanguages,
  },
});

addEventListener("keydown", stepByClicker, { capture: true });

// After a panic the Rust side answers no more, which must not look like a slow run.
addEventListener("error", ({ error }: ErrorEvent): void => {
  if (!(error instanceof WebAssembly.RuntimeError) || document.getElementById("crash")) return;
  const textContent = "This page has run into a fault. Reload it; your draft is kept.";
  const notice = { id: "crash", className: "notice", role: "alert", textContent };
  document.body.append(Object.assign(document.createElement("p"), notice));
});

const loading = document.getElementById("loading");
try {
  await start();
  loading?.remove();
} catch (error) {
  loading?.replaceChildren("Entail could not start. Check the connection and reload the page.");
  throw error;
}
