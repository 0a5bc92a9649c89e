/* Keeps #live up to date. Others listen for "live" on the document. */
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const readLive = () => JSON.parse($("#live").dataset.state);
const say = (text) => { $("#said").textContent = text; };

let live = readLive();
// Unknown until the first request has come back, or failed to.
let offline;
// Replaced where there is a pad: a phone with an unsaved hand does not follow a rematch.
let mayLeave = () => true;

function setOffline(value) {
  if (offline === value) return;
  offline = value;
  document.body.classList.toggle("offline", value);
  document.dispatchEvent(new Event("connection"));
}

async function showLive(html) {
  // A poll may have overtaken this answer.
  if (+/"revision": ?(\d+)/.exec(html)[1] < live.revision) return;
  await htmx.swap({ text: html, target: $("#live"), swap: "outerMorph", sourceElement: $("#poll") });
}

/* `afresh` asks for the whole of #live even if the game has not changed. */
function poll(afresh) {
  if (afresh) live.revision = -1;
  $("#poll")?.dispatchEvent(new Event("wake"));
}

htmx.config.morphIgnore.push("open", "data-on");

$("#poll")?.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (document.hidden) return event.preventDefault();
  ctx.request.body.set("revision", (ctx.asked = live.revision));
});

$("#poll")?.addEventListener("htmx:error", () => setOffline(true));

$("#poll")?.addEventListener("htmx:after:request", (event) => {
  const { response, text, asked } = event.detail.ctx;
  if (response.headers.has("HX-Refresh")) return;
  // A proxy's error or a hotel's login page must not replace the scores.
  const changed = response.status === 200 && text.includes('id="live"');
  setOffline(!changed && response.status !== 204);
  if (!changed || asked !== live.revision) event.preventDefault();
});

// Straight after the morph and before the browser draws it.
addEventListener("htmx:before:settle", ({ target }) => {
  if (target.id !== "live") return;
  const before = live;
  live = readLive();
  if (live.version !== before.version) say(live.said);
  document.dispatchEvent(new CustomEvent("live", { detail: before }));
  if (live.rematch && !before.rematch && mayLeave()) location.href = live.rematch;
});

for (const name of ["visibilitychange", "online", "pageshow"]) {
  addEventListener(name, (event) => event.persisted !== false && poll());
}

addEventListener("click", (event) => {
  const menu = $("#menu");
  if (menu?.open && !event.target.closest("#menu > summary")) menu.open = false;
});

addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !$("#menu")?.open) return;
  $("#menu").open = false;
  $("#menu > summary").focus();
});
