/* What only HTTPS allows: a screen that stays on, and this game's page without a connection. */
if (isSecureContext && $("#poll")) {
  // The browser lets go of the lock whenever the page is hidden.
  const stayAwake = () => document.hidden || !live.number || navigator.wakeLock?.request("screen").catch(() => {});
  addEventListener("visibilitychange", stayAwake);
  stayAwake();

  const keepPage = async () => {
    const cache = await caches.open("game");
    const files = $$("script[src], link[rel=stylesheet]").map((tag) => tag.src || tag.href);
    const page = location.origin + location.pathname;
    const html = `<!doctype html>${document.documentElement.outerHTML}`;
    await cache.put(page, new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
    const kept = (await cache.keys()).map(({ url }) => url);
    await cache.addAll(files.filter((url) => !kept.includes(url)));
    for (const url of kept) if (url !== page && !files.includes(url)) cache.delete(url);
  };
  const keep = () => window.caches && keepPage().catch(() => {});
  navigator.serviceWorker?.register("/worker.js").then(keep, () => {});
  document.addEventListener("live", ({ detail: before }) => live.version !== before.version && keep());
}
