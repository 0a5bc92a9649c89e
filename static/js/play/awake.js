/* What only HTTPS allows, and so is loaded only there: a screen that stays on, and this game's page without a connection. */
import { shown } from "./live.js";

// The browser lets go of the lock whenever the page is hidden.
function stayAwake() {
  if (document.hidden || !shown.next) return;
  if (navigator.wakeLock) navigator.wakeLock.request("screen").catch(() => {});
}

async function keepPage() {
  const cache = await caches.open("game");
  const files = performance
    .getEntriesByType("resource")
    .map(({ name }) => name)
    .filter((url) => url.includes("/assets/"));
  const page = location.origin + location.pathname;
  const html = `<!doctype html>${document.documentElement.outerHTML}`;
  await cache.put(page, new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  const kept = (await cache.keys()).map(({ url }) => url);
  await cache.addAll([...new Set(files)].filter((url) => !kept.includes(url)));
  for (const url of kept) if (url !== page && !files.includes(url)) cache.delete(url);
}

addEventListener("visibilitychange", stayAwake);
stayAwake();
const keep = () => keepPage().catch(() => {});
// The pocket edition shows the app in a frame, and has a service worker of its own.
if (frameElement) document.addEventListener("current", keep);
else navigator.serviceWorker?.register("/worker.js", { type: "module" }).then(keep, () => {});
document.addEventListener("scores", keep);
