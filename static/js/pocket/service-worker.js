/* The pocket edition's service worker. It keeps one build's files, and passes the app's requests to the shell.

   Python cannot live here, because browsers stop an idle service worker. The build puts `BUILD` in front. */
/* global BUILD */
const ROOT = registration.scope;
const APP = `${ROOT}app/`;
// Several editions can share one host.
const CACHE_PREFIX = `pocket ${ROOT} `;
const CACHE = CACHE_PREFIX + BUILD.id;
const TYPES = {
  css: "text/css",
  html: "text/html; charset=utf-8",
  js: "text/javascript",
  json: "application/json",
  mjs: "text/javascript",
  png: "image/png",
  svg: "image/svg+xml",
  wasm: "application/wasm",
  webmanifest: "application/manifest+json",
};
const PACKED = /\.packed$/;
const FILES = new Map(BUILD.files.map((file) => [ROOT + file.url.replace(PACKED, ""), file]));
const unanswered = new Set();

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(removeOtherBuilds()));
addEventListener("message", (event) => {
  if (event.data === "claim") event.waitUntil(clients.claim());
  if (event.data === "take over") skipWaiting();
  // The shell that was asked is gone, and a newer build cannot take over while a request is open.
  if (event.data === "give up") for (const giveUp of unanswered) giveUp();
});
addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.replace(/[?#].*/, "");
  const file = address === ROOT ? `${ROOT}index.html` : address;
  if (FILES.has(file)) event.respondWith(openFile(file));
  else if (address.startsWith(APP)) event.respondWith(unlessGivenUp(openInApp(request)));
});

function unlessGivenUp(response) {
  return new Promise((resolve, reject) => {
    unanswered.add(reject);
    response.then(resolve, reject).finally(() => unanswered.delete(reject));
  });
}

/* The number of the last migration that the phone's data has had, as the shell has noted it. */
function storedSchema() {
  return new Promise((resolve) => {
    const opening = indexedDB.open(`pocket ${ROOT}`);
    // Making the database is left to database.js.
    opening.onupgradeneeded = () => opening.transaction.abort();
    opening.onerror = () => resolve(0);
    opening.onsuccess = () => {
      const note = opening.result.transaction("notes").objectStore("notes").get("schema");
      note.onsuccess = note.onerror = () => resolve(note.result ?? 0);
      opening.result.close();
    };
  });
}

/* Fails unless this build can read the data and every file arrives whole. The build before then stays in use. */
async function install() {
  if (registration.active && (await storedSchema()) > BUILD.schema) throw new Error("the data needs a newer build");
  const news = new BroadcastChannel(ROOT);
  const total = BUILD.files.reduce((sum, { bytes }) => sum + bytes, 0);
  let loaded = 0;
  const count = (bytes) => news.postMessage({ loaded: (loaded += bytes), total });
  const results = await Promise.allSettled([...FILES.keys()].map((address) => openFile(address, count)));
  const failure = results.find(({ status }) => status === "rejected");
  if (!failure) return;
  await caches.delete(CACHE);
  news.postMessage({ failure: failure.reason.name });
  throw failure.reason;
}

async function download(address, count = () => {}) {
  const { url, sha256 } = FILES.get(address);
  const reader = (await fetch(url, { cache: "no-cache" })).body.getReader();
  const chunks = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    count(read.value.length);
  }
  const blob = new Blob(chunks);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  if ([...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("") !== sha256) {
    throw new Error(`${url} arrived damaged`);
  }
  const content = PACKED.test(url) ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob;
  const headers = { "Content-Type": TYPES[address.split(".").pop()] ?? "application/octet-stream" };
  await (await caches.open(CACHE)).put(address, new Response(await new Response(content).arrayBuffer(), { headers }));
}

async function removeOtherBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  }
}

async function openFile(address, count) {
  const find = () => caches.match(address, { cacheName: CACHE });
  // Another site on the same host may have cleared the caches.
  return (await find()) ?? download(address, count).then(find);
}

async function openInApp(request) {
  if (request.destination === "document") return Response.redirect(ROOT);
  // A table that was kept under an earlier build has its scripts kept with it.
  const kept = request.url.startsWith(`${APP}assets/`) && (await caches.match(request.url));
  if (kept) return kept;
  const { status, headers, body } = await askShell(request);
  const location = new Headers(headers).get("Location");
  if (location && status >= 300 && status < 400) return Response.redirect(new URL(location, request.url), status);
  return new Response(body?.length ? body : null, { status, headers });
}

/* Asks every tab. Only the one that runs Python answers. */
async function askShell(request) {
  const { url, method, mode, referrer } = request;
  const headers = { ...Object.fromEntries(request.headers), referer: referrer };
  const message = { url, method, mode, headers, body: new Uint8Array(await request.arrayBuffer()) };
  const windows = await clients.matchAll();
  return new Promise((resolve) => {
    for (const tab of windows.filter(({ url }) => !url.startsWith(APP))) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      tab.postMessage(message, [port2]);
    }
  });
}
