/* The page around the pocket edition. It holds Python in a worker and shows the app in a frame.

   A request goes from the frame to the service worker, from there to this page, and on to Python.
   Browsers that are too old must still get to say so, which is why there is no `await` outside a function. */
import { $ } from "../dom.js";
import { installBuild, refuseOlderBuilds, takeNewerBuild } from "./builds.js";
import { openDatabase } from "./database.js";
import {
  askForNames,
  offerFile,
  offerInstalling,
  show,
  showFailure,
  showStage,
  speak,
  urgeHomeScreen,
} from "./screens.js";

const ROOT = new URL("./", location).href;
const APP = `${ROOT}app/`;
// After a reload, the page before may hold the lock for a moment longer.
const LOCK_PATIENCE_MS = 800;
const SCHEMA = +document.body.dataset.schema;
const frame = $("#app");
let database, python, noted, tappedLink;
let isAwake = false;
let hasFailed = false;
let isTableKept = false;
let isAnswerToForm = false;

const recall = (name) => database.read("notes", (store) => store.get(name));
const remember = (name, value) => database.write("notes", (store) => store.put(value, name)).catch(console.warn);

/* Returns the name of the screen that says why this browser will not do, if it will not. */
function obstacle() {
  if (!isSecureContext) return "insecure";
  if (!window.WebAssembly || !window.DecompressionStream || !navigator.locks) return "old";
  return navigator.serviceWorker ? undefined : "refused";
}

/* Resolves when no other tab has the data. Two Pythons would overwrite each other's games. */
function becomeOnlyTab() {
  const telling = setTimeout(show, LOCK_PATIENCE_MS, "tab");
  return new Promise((resolve, reject) => {
    const holdUntilLeft = () => {
      clearTimeout(telling);
      resolve();
      return new Promise((release) => addEventListener("pagehide", () => release(python?.terminate())));
    };
    navigator.locks.request(`pocket ${ROOT}`, holdUntilLeft).catch(reject);
  });
}

/* Resolves when Python is awake. Requests can be sent at once, and wait their turn. */
function startPython(storedSchema) {
  // Ahead of the migration, since an older build could install itself while that runs.
  if (storedSchema < SCHEMA) remember("schema", SCHEMA);
  python = new Worker(new URL("python.js", import.meta.url), { type: "module" });
  python.postMessage({ root: ROOT, digest: document.body.dataset.digest });
  const fail = (error, detail) => {
    hasFailed = true;
    // Nothing was migrated, so the build before may be published again.
    if (!isAwake) remember("schema", storedSchema);
    showFailure(error, "failed", detail);
  };
  python.onerror = ({ message }) => fail("", message);
  return new Promise((resolve) => {
    python.onmessage = ({ data }) => {
      if (data.failure) fail(data.failure, data.detail);
      if (data.slow) $("#first-start").hidden = false;
      if (!data.awake) return;
      isAwake = true;
      performance.mark("awake");
      refuseOlderBuilds();
      resolve();
    };
  });
}

function askPython(request) {
  const { port1, port2 } = new MessageChannel();
  python.postMessage(request, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/* The copy that play/awake.js keeps of the last table. Its pad takes hands while nothing answers. */
const keptTable = (url) => caches.match(url, { cacheName: "game", ignoreSearch: true });

/* An outdated copy would ask for a hand that is saved already, so it goes before any write is answered. */
async function dropKeptTable() {
  isTableKept = false;
  const cache = await caches.open("game");
  for (const { url } of await cache.keys()) if (url.startsWith(`${APP}games/`)) await cache.delete(url);
}

function keepTable() {
  if (!isTableKept) frame.contentDocument?.dispatchEvent(new Event("current"));
  isTableKept = true;
}

async function respond(request) {
  const isPage = request.mode === "navigate";
  if (isPage) isAnswerToForm = request.method !== "GET";
  const kept = !isAwake && isPage && request.method === "GET" && (await keptTable(request.url));
  if (kept) return { status: 200, headers: [...kept.headers], body: new Uint8Array(await kept.arrayBuffer()) };
  const [response] = await Promise.all([askPython(request), request.method === "GET" || dropKeptTable()]);
  // A poll has found the table up to date.
  if (request.method === "GET" && response.status === 204) keepTable();
  const headers = new Headers(response.headers);
  const name = isPage && headers.get("X-File-Name");
  if (!name) return response;
  // A form around the link records that its file has left the phone.
  const receipt = tappedLink?.closest("form[data-after-file]");
  const file = new File([response.body], name, { type: headers.get("Content-Type").split(";")[0] });
  offerFile(file).then(() => receipt?.submit());
  // The frame stays on its page.
  return { status: 204, headers: [] };
}

/* Notes the frame's page for the next opening, unless it is the answer to a form. */
function notePlace() {
  const page = frame.contentDocument;
  // A page that is still arriving has no element yet.
  if (hasFailed || !page?.documentElement || !page.URL.startsWith(APP) || isAnswerToForm) return;
  const place = { path: page.URL.slice(APP.length), language: page.documentElement.lang };
  if (JSON.stringify(place) !== JSON.stringify(noted)) remember("place", place);
  noted = place;
}

function adoptPage() {
  const page = frame.contentDocument;
  if (hasFailed || !page?.URL.startsWith(APP)) return;
  isTableKept = false;
  delete frame.dataset.resumed;
  document.title = page.title;
  speak(page.documentElement.lang);
  show();
  frame.contentWindow.focus();
  notePlace();
  offerInstalling(page);
  page.addEventListener("click", ({ target }) => {
    tappedLink = target.closest(`a:not([href^="blob:"])`);
    // Browsers fetch a download past the service worker, from a host that does not have it.
    tappedLink?.removeAttribute("download");
  });
}

async function open() {
  database = await openDatabase(ROOT);
  const place = history.state?.place ?? (await recall("place"));
  speak(place?.language, ...navigator.languages);
  offerInstalling(document);
  const chosen = await urgeHomeScreen(!!place);
  const welcomed = !place && askForNames();
  const showWaiting = () => show(place ? "waking" : "welcome");
  showWaiting();
  await installBuild(ROOT);
  await becomeOnlyTab();
  await takeNewerBuild();
  const storedSchema = (await recall("schema")) ?? 0;
  if (storedSchema > SCHEMA) return show("newer");
  showWaiting();
  showStage("start");
  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => port.postMessage(await respond(data));
  const awake = startPython(storedSchema);
  // Not awaited, because Firefox asks the user.
  navigator.storage?.persist?.();
  if (chosen || !place || !(await keptTable(APP + place.path))) await awake;
  showStage("ready");
  const url = APP + (chosen ?? place?.path ?? (await welcomed));
  frame.addEventListener("load", adoptPage);
  if (history.state) history.replaceState(null, "");
  // To the page it is a new visit, and the pad would start a correction afresh.
  frame.dataset.resumed = "yes";
  return frame.contentWindow.location.replace(url);
}

addEventListener("click", ({ target }) => {
  // Not in the database, which may be full.
  const place = { path: "", language: document.documentElement.lang };
  if (target.closest("[data-home]")) history.replaceState({ place }, "");
  if (target.closest("[data-reload], [data-home]")) location.reload();
});
// The referee changes its address without loading. Noting it as the page is left would be too late: WebKit
// freezes the page with the write open, and the next one waits for it for ever.
setInterval(notePlace, 1000);
// Back from another site. Python was stopped on leaving.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

speak(...navigator.languages);
if (obstacle()) show(obstacle());
// A host that cannot be reached gives a TypeError. The other errors are storage's.
else open().catch(({ name }) => showFailure(name, name === "TypeError" ? "broken" : "refused"));
