/* What every page needs, but for the table and the big screen. */
import { request } from "./transport.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && !document.cookie.includes(`zone=${zone}`)) {
  document.cookie = `zone=${zone}; path=/; max-age=34560000; samesite=lax`;
  // The dates on this page were written before the server knew the zone.
  if (document.querySelector("time") && document.cookie.includes(`zone=${zone}`)) location.reload();
}

addEventListener("click", (event) => {
  const { back, copy, done } = event.target.closest("[data-back], [data-copy]")?.dataset ?? {};
  if (back !== undefined && history.length > 1) {
    event.preventDefault();
    history.back();
  } else if (copy) {
    // Plain HTTP has no clipboard API.
    document.getElementById(copy).select();
    if (document.execCommand("copy")) event.target.textContent = done;
  }
});

// Looked up each time, because the import replaces the whole body.
const trouble = () => document.getElementById("trouble");

/* Shows the notice's sentence of that name, and offers to try `again`. */
function report(sentence, again) {
  const notice = trouble();
  notice.hidden = false;
  notice.firstElementChild.textContent = notice.dataset[sentence];
  notice.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) notice.hidden = true;
    if (button?.value === "again") again();
  };
}

function reportFailed({ request: { method, action }, sourceElement, sourceEvent }) {
  report("failed", () => htmx.ajax(method, action, { source: sourceElement, event: sourceEvent }));
}

addEventListener("htmx:before:request", () => (trouble().hidden = true));
addEventListener("htmx:error", ({ detail }) => detail.ctx && reportFailed(detail.ctx));
addEventListener("htmx:before:swap", (event) => {
  const { ctx, tasks } = event.detail;
  // Neither an error page nor a hotel's login page may take the place of what is shown.
  if (ctx.response?.status >= 400 || (ctx.select && !tasks[0]?.fragment.childElementCount)) {
    event.preventDefault();
    reportFailed(ctx);
  }
});

/* Loads this page again, unless that would end on the browser's error page. */
async function refresh() {
  const { health, posted } = trouble().dataset;
  document.body.classList.add("stale");
  const { status, text } = await request(health);
  // A damaged database is for the page itself to explain.
  if (status !== 200 && !text?.includes("storage_damaged")) {
    document.body.classList.remove("stale");
    report("stale", refresh);
  } else if (posted === undefined) {
    location.reload();
  } else {
    // Reloading the answer to a form would send the form again.
    location.replace(document.referrer || "/");
  }
}

// WebKit keeps plain-HTTP pages for Back and Forward, whatever Cache-Control says.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && !document.querySelector("[data-keeps-current]")) refresh();
});
