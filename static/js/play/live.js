/* Runs #live and keeps it up to date. Its `data-state` is the game, as web/play/live.py describes it. */
import { $, $$, say } from "../dom.js";
import { request } from "../transport.js";

// The server is asked every second while scores are being entered, and otherwise less often.
const [BUSY_MS, RESTING_MS] = [1000, 3200];
// How long after a tap or a change the table counts as busy: with nothing entered, and with a hand begun.
const [LULL_MS, COUNTING_MS] = [20_000, 300_000];
let stirredAt = Date.now();
const { url } = $("#poll").dataset;
// A correction's screen only takes the data, and keeps the table's newest markup aside.
let aside = $("#table")?.content.firstElementChild;

export let shown = JSON.parse($("#live").dataset.state);

const FOCUSABLE = "a, button, summary";

/* The markup without what differs at every answer, or with every entry. */
function lookOf(element) {
  const copy = element.cloneNode(true);
  for (const token of $$("[name=csrf_token]", copy)) token.remove();
  return copy.innerHTML;
}

let look = lookOf($("#live"));

/* Marks a list that goes on beyond its last row in sight. */
function watchEnd() {
  const [root, end] = [$("main"), $("#end")];
  const mark = (entries) => root.classList.toggle("goes-on", !entries.at(-1).isIntersecting);
  if (end) new IntersectionObserver(mark, { root, rootMargin: "6px" }).observe(end);
}

watchEnd();

export const loadSwitches = () => import("./switches.js").catch(() => {});
try {
  if (localStorage.aloud || localStorage.awake) loadSwitches();
} catch {
  // Without storage, both start off.
}

const tell = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));

// The menu closes on any tap but one that unfolds it or turns a switch, and on Escape.
addEventListener("click", ({ target }) => {
  stirredAt = Date.now();
  if (target.closest("#menu")) loadSwitches();
  if ($("#menu")?.open && !target.closest("#menu :is(summary, .switch)")) $("#menu").open = false;
});

// The pad lies under the open menu, so the keyboard must not reach it either.
addEventListener("toggle", () => $("#dock")?.toggleAttribute("inert", !!$("#menu")?.open), true);

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !$("#menu")?.open) return;
  $("#menu").open = false;
  $("#menu > summary").focus();
});

/* While a hand is being entered only the data changes, so nothing is replaced under a finger. */
function replace(fresh) {
  const [old, freshLook] = [$("#live"), lookOf(fresh)];
  old.dataset.state = fresh.dataset.state;
  if (look === freshLook) return;
  look = freshLook;
  const [top, focus] = [$("main").scrollTop, $$(FOCUSABLE, old).indexOf(document.activeElement)];
  for (const { id } of $$("details[id][open]", old)) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  old.replaceWith(fresh);
  $("main").scrollTop = top;
  watchEnd();
  tell("drawn");
  // Once the pad has enabled its buttons.
  if (focus >= 0) setTimeout(() => $$(FOCUSABLE, fresh)[focus]?.focus({ preventScroll: true }));
}

/* Shows this markup unless a newer one has overtaken it since `asked`, the revision shown at the request.
   Returns the game now shown, or nothing if the markup is somebody else's, such as a hotel's login page. */
export function show(html, asked) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("live");
  if (!fresh?.dataset.state) return undefined;
  const [before, game] = [shown, JSON.parse(fresh.dataset.state)];
  if (game.build !== before.build) return location.reload();
  if (game.revision <= before.revision && asked !== before.revision) return shown;
  shown = game;
  if (game.revision !== before.revision) stirredAt = Date.now();
  if (aside) {
    aside = fresh;
    return shown;
  }
  replace(fresh);
  if (game.version !== before.version) {
    say(game.said);
    tell("scores");
    if (game.hands.length > before.hands.length || (before.next && !game.next)) tell("news", game.news);
  }
  if (game.rematch && !before.rematch && tell("rematch")) location.href = game.rematch;
  fetchRecords();
  return shown;
}

/* Puts the table in the place of a correction. */
export function release() {
  replace(aside);
  aside = undefined;
}

/* The records that a game broke. If they do not come, the next poll asks again. */
async function fetchRecords() {
  const place = $("[data-records]:empty:not([aria-busy])");
  if (!place) return;
  place.setAttribute("aria-busy", true);
  const { text = "" } = await request(place.dataset.records);
  const found = new DOMParser().parseFromString(text, "text/html").querySelector(".records");
  if (found) place.replaceWith(found);
  else place.removeAttribute("aria-busy");
}

/* Returns the game as the server has it, or nothing if the server is out of reach. */
export async function poll() {
  const asked = shown.revision;
  const address = `${url}?revision=${asked}&history=${shown.history}`;
  const { status, headers, text } = await request(address, { headers: { "HX-Request": "true" } });
  // The link was replaced, or the game deleted.
  if (headers?.has("HX-Refresh")) return location.reload();
  if (status !== 204) return status === 200 ? show(text, asked) : undefined;
  fetchRecords();
  return shown;
}

/* Calls `check` again and again while the page is in view, and at once when it comes back. */
export function keepChecking(check) {
  let running = 0;
  async function run() {
    if (document.hidden) return;
    running++;
    await check().finally(() => running--);
  }
  const isBusy = () => Date.now() - stirredAt < (Object.keys(shown.draft).length ? COUNTING_MS : LULL_MS);
  setInterval(() => running || (isBusy() && run()), BUSY_MS);
  setInterval(() => running || isBusy() || run(), RESTING_MS);
  for (const name of ["visibilitychange", "online", "offline"]) addEventListener(name, run);
  addEventListener("pageshow", ({ persisted }) => persisted && run());
  fetchRecords();
}
