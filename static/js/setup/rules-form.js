/* Has the server draw the rules form again after each change, so that the rules live in one place. */
import { showDrawnChoices } from "../controls.js";

const rules = document.getElementById("rules");
// Each request replaces the one before it, so it carries every edit that the form does not show yet.
let edits = [];
// The button that sends the form once those edits are in it.
let sendWith = null;
let wasOpen, shownError;

const redraw = (edit) => htmx.trigger(rules, "redraw", { edits: [...edits, edit] });

rules.addEventListener("change", () => redraw("redraw"));
rules.addEventListener("click", (event) => {
  const button = event.target.closest("[name=edit]");
  if (!button) return;
  event.preventDefault();
  redraw(button.value);
});
// Enter confirms what was typed here; it does not send the whole form.
rules.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[inputmode]")) return;
  event.preventDefault();
  redraw(event.target.name === "count" ? "generate" : "redraw");
});
rules.closest("form").addEventListener("submit", (event) => {
  if (edits.every((edit) => edit === "redraw")) return;
  event.preventDefault();
  sendWith = event.submitter;
});

rules.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  edits = ctx.sourceEvent.detail.edits;
  for (const edit of edits) ctx.request.body.append("edit", edit);
});
rules.addEventListener("htmx:before:swap", () => (wasOpen = rules.querySelector("details").open));
rules.addEventListener("htmx:after:swap", () => {
  showDrawnChoices(rules);
  for (const input of rules.querySelectorAll("input[inputmode]")) {
    if (input !== document.activeElement) input.value = input.defaultValue;
  }
  rules.querySelector("details").open ||= wasOpen;
  if (edits.includes("another")) {
    document.getElementById("our-rules")?.setAttribute("open", "");
    document.getElementById("guide").scrollIntoView();
  }
  document.getElementById("rules-summary")?.replaceChildren(rules.dataset.summary);
  showError();
  noteInAddress();
  edits = [];
  sendWith?.click();
  sendWith = null;
});
// Edits that failed have been reported. Only "Try again" sends them once more.
rules.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceEvent.detail.edits === edits) [edits, sendWith] = [[], null];
});

// A reload then draws the rules as they are now.
function noteInAddress() {
  const address = new URL(location.href);
  for (const name of ["shown", "base"]) address.searchParams.set(name, document.getElementById(name).value);
  history.replaceState(history.state, "", address);
}

// The reason for a refusal may lie far down a long list of phases, or behind the main button.
function showError() {
  const error = rules.closest("form").querySelector(":is(#rules, #our-rules) .notice.bad");
  const words = error?.textContent;
  if (error && words !== shownError) error.scrollIntoView({ block: "center" });
  shownError = words;
}
showError();

// Enter in the rule set's name saves the rules; it does not start the game.
document.getElementById("rules_name")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  event.target.form.elements.save_rules.click();
});

// A phone's keyboard covers the page without making it shorter.
function lift() {
  const { scale, height, offsetTop } = visualViewport;
  const covered = scale > 1.01 ? 0 : Math.max(innerHeight - height - offsetTop, 0);
  document.documentElement.style.setProperty("--keyboard", `${covered}px`);
}
visualViewport.addEventListener("resize", lift);
visualViewport.addEventListener("scroll", lift);
