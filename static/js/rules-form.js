/* Has the server draw the rules form again after each change, so that the rules live in one place. */
{
  const rules = document.getElementById("rules");
  let action, wasOpen;
  const redraw = (edit) => {
    action = edit;
    htmx.trigger(rules, "redraw");
  };

  rules?.addEventListener("change", () => redraw("redraw"));
  rules?.addEventListener("click", (event) => {
    const button = event.target.closest("[name=edit]");
    if (!button) return;
    event.preventDefault();
    redraw(button.value);
  });
  // Enter confirms what was typed here; it does not send the whole form.
  rules?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("[inputmode]")) return;
    event.preventDefault();
    redraw(event.target.name === "count" ? "generate" : "redraw");
  });

  rules?.addEventListener("htmx:config:request", ({ detail }) => detail.ctx.request.body.set("edit", action));
  rules?.addEventListener("htmx:before:swap", (event) => {
    // The form is complete without a redraw, so an error page must not take its place.
    if (event.detail.ctx.response.status !== 200) event.preventDefault();
    wasOpen = rules.querySelector("details").open;
  });
  const noAnswer = ({ detail }) => {
    if (detail.error?.name === "AbortError" || action === "redraw") return;
    const notice = document.getElementById("no-answer");
    notice.hidden = false;
    notice.scrollIntoView({ block: "nearest" });
  };
  rules?.addEventListener("htmx:error", noAnswer);
  rules?.addEventListener("htmx:response:error", noAnswer);
  rules?.addEventListener("htmx:after:swap", () => {
    // A morph sets attributes, which a control that was touched no longer follows.
    for (const input of rules.querySelectorAll("input")) {
      input.checked = input.defaultChecked;
      if (input.inputMode && input !== document.activeElement) input.value = input.defaultValue;
    }
    for (const select of rules.querySelectorAll("select")) select.value = select.querySelector("[selected]")?.value ?? "";
    rules.querySelector("details").open ||= wasOpen;
  });

  // After a refused Start, the reason may lie far down a long list of phases.
  rules?.querySelector(".notice.bad:not([hidden])")?.scrollIntoView({ block: "center" });

  // A phone's keyboard covers the page without making it shorter.
  const view = window.visualViewport;
  const lift = () => {
    const covered = view.scale > 1.01 ? 0 : Math.max(innerHeight - view.height - view.offsetTop, 0);
    document.documentElement.style.setProperty("--keyboard", `${covered}px`);
  };
  view?.addEventListener("resize", lift);
  view?.addEventListener("scroll", lift);
}
