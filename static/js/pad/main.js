/* Connects the pad to the browser: taps and answers go to the reducer, and its state to the view. */
import { $, say } from "../dom.js";
import * as live from "../play/live.js";
import { post } from "../transport.js";
import { isSent, shownHand } from "./hands.js";
import { isIdle } from "./reducer.js";
import { Session } from "./session.js";
import { draw, wide } from "./view.js";

const page = JSON.parse($("#dock").dataset.pad);
const session = new Session(page, live.shown, crypto.getRandomValues(new Uint32Array(3)).join("-"), perform);
let screen;
// Whether the user has moved the focus since the last tap, so that Enter means the control that has it.
let isAiming = false;
// The link or button whose tap waits for the connection, and the one that is being let through.
let held, allowed;

const stayAwake = () => isSecureContext && import("../play/awake.js");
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
  const before = screen;
  screen = draw(session.state);
  if (screen.ready && !before?.ready) isAiming = false;
  // In the frame's own layout, and not an extra one now.
  const hasMoved = screen.panel.row?.seat !== before?.panel.row?.seat || screen.banner.text !== before?.banner.text;
  if (hasMoved) requestAnimationFrame(revealRow);
  if (screen.own && !before?.own) live.loadSwitches();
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

/* The correction's page becomes the table's. */
function showTable() {
  live.release();
  document.body.classList.add("with-sheet");
  history.replaceState(history.state, "", page.urls.table);
  stayAwake();
}

function perform(effect) {
  // After the frame that shows the tap.
  if (effect.send) setTimeout(send, effect.send.url === page.urls.share ? 60 : 0, effect.send);
  if (effect.wait) setTimeout(dispatch, effect.wait, effect.event);
  if (effect.say) say(effect.say);
  if (effect.poll) check();
  if (effect.reload) location.reload();
  if (effect.close) location.replace($("#leave").href);
  if (effect.resume) showTable();
  if (effect.proceed) {
    allowed = held;
    held?.click();
  }
}

function leave(element) {
  held = element;
  dispatch({ type: "leave", back: !element || element.id === "leave" });
}

/* The hand and the seat are those that were drawn around the element. */
function tap(element, action, value) {
  const { hand } = element.closest("[data-hand]").dataset;
  const seat = element.closest("[data-seat]")?.dataset.seat ?? $("#pad").dataset.seat;
  dispatch({ type: "tap", action, value, hand, seat: seat && +seat });
  isAiming = false;
  if (action === "save") requestAnimationFrame(revealRow);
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
    const target = event.target.closest("[data-do]");
    const link = event.target.closest("a, form[method=post] button");
    if ((link ?? target)?.closest("#sheet")) $("#sheet").close();
    if (link) follow(event, link);
    else if (target) tap(target, target.dataset.do, target.value);
  },
  true,
);

/* At a laptop, totals can simply be typed, and Enter finishes a total or the hand. */
function actionOf({ key }) {
  const { row } = screen.panel;
  const isTyping = row && session.state.digits && shownHand(session.state).typing;
  if (/^\d$/.test(key)) return row && "digit";
  if (key === "Backspace") return isTyping && "erase";
  if (key !== "Enter" || isAiming) return undefined;
  return isTyping ? "next" : screen.ready && !screen.closed && "save";
}

// Enter on a digit key that the keyboard has just pressed presses it again.
let isOnDigit = false;
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (event.key !== "Enter") isOnDigit = false;
  else if (isAiming) isOnDigit = event.target.matches("[data-taps=many]");
  const action = !isOnDigit && actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || action !== "save") tap($("#pad"), action, event.key);
});
addEventListener("focusin", () => (isAiming = true));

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
  if (persisted && screen.correcting && (await live.poll())) location.reload();
  else if (persisted) dispatch();
});

const seat = new URLSearchParams(location.search).get("seat");
// In the pocket edition it is the page around this one that reloads.
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload" || !!frameElement?.dataset.resumed;
session.open({ reloaded, seat: seat && +seat });
dispatch();
live.keepChecking(check);
if (!page.correcting) stayAwake();
