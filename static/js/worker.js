/* The service worker. It answers only when the server cannot, with the game that awake.js kept. */
addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(openPage(request));
  else if (new URL(request.url).pathname.startsWith("/assets/")) {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  }
});

async function openPage(request) {
  const cache = await caches.open("game");
  const response = await fetch(request).catch(() => null);
  // The link was replaced, or the game deleted.
  if (response?.status === 404) cache.delete(request, { ignoreSearch: true });
  if (response && ![502, 503, 504].includes(response.status)) return response;
  const kept = await cache.match(request, { ignoreSearch: true });
  const game = (await cache.keys()).find(({ url }) => url.includes("/games/"));
  return kept ?? response ?? (game ? Response.redirect(game.url) : Response.error());
}
