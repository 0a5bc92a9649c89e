/* The two switches, which each browser keeps for itself, and reading a phase out. live.js loads this when needed. */
import { $, $$, make, setAttributes } from "../dom.js";

// Without storage, a switch holds until the page is left.
const isOn = { aloud: false, awake: false };
try {
  for (const name in isOn) isOn[name] = !!localStorage[name];
} catch {
  // Both stay off.
}

function drawSwitches() {
  for (const button of $$("[data-switch]")) {
    // Where the browser has a lock for it, awake.js keeps the screen on unasked.
    const isNeeded = button.dataset.switch === "aloud" ? window.speechSynthesis : !navigator.wakeLock;
    setAttributes(button, { "aria-checked": String(isOn[button.dataset.switch]), hidden: !isNeeded && "" });
  }
}

function speak(text) {
  if (!window.speechSynthesis) return;
  const { lang } = document.documentElement;
  const utterance = new SpeechSynthesisUtterance(text);
  // The phone's own accent, if it has one in the page's language.
  utterance.lang = navigator.language.startsWith(lang) ? navigator.language : lang;
  // A page that nobody has tapped may not speak. The switch then shows as off, and so asks for that tap.
  utterance.onerror = ({ error }) => {
    if (error !== "not-allowed") return;
    isOn.aloud = false;
    drawSwitches();
  };
  if (text) speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

/* A silent video. Safari stays awake only for one that has a sound track, is not muted and has no `loop`. */
function playVideo() {
  if (!$("#awake")) {
    const video = make("video", { id: "awake", class: "spoken", playsinline: "", "aria-hidden": "true" });
    video.src = $("#poll").dataset.video;
    video.ontimeupdate = () => video.currentTime > video.duration / 2 && (video.currentTime = 0);
    document.body.append(video);
  }
  // Refused until the page has been tapped, and tried again at each tap.
  $("#awake")
    .play()
    .catch(() => {});
}

function keepAwake() {
  if (isOn.awake && !document.hidden && !navigator.wakeLock) playVideo();
  else $("#awake")?.pause();
}

function turn(button) {
  const name = button.dataset.switch;
  isOn[name] = !isOn[name];
  drawSwitches();
  if (name === "aloud" && isOn.aloud) speak(button.dataset.says);
  else if (name === "aloud") speechSynthesis.cancel();
  try {
    localStorage[name] = isOn[name] ? "on" : "";
  } catch {
    // See above.
  }
}

let wasTapped = false;
addEventListener("click", ({ target }) => {
  const button = target.closest("[data-switch], #read");
  if (button?.id === "read") speak($$("[data-own] :is(.tile, .words)").map((part) => part.textContent).join(": "));
  else if (button) turn(button);
  // An iPhone speaks later only if it first did so in answer to a tap.
  else if (isOn.aloud && !wasTapped) speak("");
  wasTapped = true;
  keepAwake();
});
addEventListener("visibilitychange", keepAwake);
document.addEventListener("drawn", drawSwitches);
document.addEventListener("news", ({ detail }) => isOn.aloud && speak(detail));
drawSwitches();
keepAwake();
