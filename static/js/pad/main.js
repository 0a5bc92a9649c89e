/* Connects the pad to the browser: taps and answers go to the reducer, and its state to the view. */
import { $, say } from "../dom.js";
import * as live from "../play/live.js";
import { post } from "../transport.js";
import { isSent, shownHand } from "./hands.js";
import { isIdle } from "./reducer.js";
import { Session } from "./session.js";
import { draw, wide } from "./view.js";

if (isSecureContext) import("../play/awake.js");

const DOUBLE_TAP_MS = 350;
// These change what lies under the thumb, so the second half of a double tap must not land.
const GUARDED = [
  "out",
  "laid",
  "total",
  "rest",
  "next",
  "phase",
  "sit",
  "save",
  "force",
  "change",
  "look",
  "discard",
  "nextHand",
  "takeTheirs",
  "keepMine",
  "keepOwn",
  "restore",
  "closeKeys",
  "wholeTable",
  "ownScreen",
  "count",
];

const page = JSON.parse($("#dock").dataset.pad);
const session = new Session(page, live.shown, crypto.getRandomValues(new Uint32Array(3)).join("-"), perform);
let screen;
let lastTap = {};
// The link or button whose tap waits for the connection, and the one that is being let through.
let held, allowed;

const needsServer = () => session.state.online === false || session.state.hands.some(isSent);
const mustStay = () => session.state.online === false && !isIdle(session.state);

// Back cannot be cancelled. While it could only lead to an error page, the page adds an entry to the history,
// and steps forward to it again.
let holdsBack = false;

function guardBack() {
  if (holdsBack || history.state?.held || !mustStay()) return;
  history.pushState({ held: true }, "");
  holdsBack = true;
}

addEventListener("popstate", () => {
  if (history.state?.held) return;
  if (!mustStay()) return history.back();
  history.forward();
  leave(null);
});

function dispatch(...events) {
  session.dispatch(...events);
  if (!session.state.hands.length) return;
  screen = draw(session.state);
  guardBack();
}

async function check() {
  const asked = session.state.game.revision;
  dispatch({ type: "polled", game: await live.poll(), asked });
}

async function send(request) {
  const asked = live.shown.revision;
  const { html, ...answer } = await post(request.url, request.body, page.csrf);
  if (html) answer.game = live.show(html, asked);
  dispatch({ type: "answered", request, answer: html && !answer.game ? {} : answer });
}

function perform(effect) {
  // After the frame that shows the tap.
  if (effect.send) setTimeout(send, effect.send.url === page.urls.share ? 60 : 0, effect.send);
  if (effect.wait) setTimeout(dispatch, effect.wait, effect.event);
  if (effect.say) say(effect.say);
  if (effect.poll) check();
  if (effect.reload) location.reload();
  if (effect.close) location.replace($("#leave").href);
  if (effect.proceed) {
    allowed = held;
    held?.click();
  }
}

function leave(element) {
  held = element;
  dispatch({ type: "leave" });
}

/* The hand and the seat are those that were drawn around the element. */
function tap(element, action, value) {
  const { hand } = element.closest("[data-hand]").dataset;
  const seat = element.closest("[data-seat]")?.dataset.seat ?? $("#pad").dataset.seat;
  const before = screen.panel.row?.seat;
  dispatch({ type: "tap", action, value, hand, seat: seat && +seat });
  // In the frame's own layout, and not an extra one now.
  if (action === "save" || screen.panel.row?.seat !== before) requestAnimationFrame(revealRow);
}

const revealRow = () => $("[data-on]")?.scrollIntoView({ block: "nearest" });

function showSheet() {
  $("#sheet").showModal();
  dispatch();
}

function follow(event, link) {
  if (link === allowed) return void (allowed = null);
  if (!needsServer() && !screen.ahead) return;
  if (link.matches("[data-sheet]")) showSheet();
  else if (needsServer()) leave(link);
  else return;
  event.preventDefault();
}

addEventListener(
  "click",
  (event) => {
    const { at, key, box } = lastTap;
    const { clientX: x, clientY: y, timeStamp } = event;
    const target = event.target.closest("[data-do]");
    const samePlace = box && (target === key || (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom));
    if (samePlace && timeStamp - at < DOUBLE_TAP_MS) return event.preventDefault();
    const link = event.target.closest("a, form[method=post] button");
    if ((link ?? target)?.closest("#sheet")) $("#sheet").close();
    if (link) return follow(event, link);
    if (!target) return;
    const action = target.dataset.do;
    lastTap = GUARDED.includes(action) ? { at: timeStamp, key: target, box: target.getBoundingClientRect() } : {};
    tap(target, action, target.value);
  },
  true,
);

// At a laptop, totals can simply be typed.
let typed = false;
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]") || !screen.panel.row) return;
  const typing = session.state.digits && shownHand(session.state).typing;
  const action = /^\d$/.test(event.key) ? "digit" : typing && { Backspace: "erase", Enter: "next" }[event.key];
  // Enter on a digit key presses that key, unless the digits came from the keyboard.
  if (!action || (action === "next" && event.target.closest(".digits") && !typed)) return;
  event.preventDefault();
  typed = action !== "next";
  tap($("#pad"), action, event.key);
});

// A question cannot be put off: the hands behind it wait for the answer.
addEventListener("close", () => dispatch(), true);
$("#ask").addEventListener("cancel", () => tap($("#ask"), "cancel"));
// A phone with an unsaved hand does not follow a rematch.
document.addEventListener("rematch", (event) => isIdle(session.state) || event.preventDefault());
wide.addEventListener("change", () => dispatch());
addEventListener("storage", ({ key }) => key === session.storage.key && !document.hidden && dispatch());
addEventListener("visibilitychange", () => document.hidden || dispatch());
addEventListener("pageshow", async ({ persisted }) => {
  // The scores that a correction started from may have changed since.
  if (persisted && page.correcting && (await live.poll())) location.reload();
  else if (persisted) dispatch();
});

const seat = new URLSearchParams(location.search).get("seat");
// In the pocket edition it is the page around this one that reloads.
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload" || !!frameElement?.dataset.resumed;
session.open({ reloaded, seat: seat && +seat });
dispatch();
live.keepChecking(check);
