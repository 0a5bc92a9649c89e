/* The shell's own screens, which templates/pocket/shell.html has in each language. */
import { $, $$ } from "../dom.js";

/* Uses the first of these languages that the shell has. */
export function speak(...tags) {
  const templates = $$("template[lang]");
  const found = [...tags, "en"].map((tag) => templates.find(({ lang }) => lang === tag?.toLowerCase().split("-")[0]));
  const template = found.find(Boolean);
  document.documentElement.lang = template.lang;
  $("#screens").replaceChildren(template.content.cloneNode(true));
}

/* Shows the screen of this name in place of the app, or with no name the app. */
export function show(name, detail = "") {
  for (const screen of $$("[data-screen]")) screen.hidden = screen.dataset.screen !== name;
  $("#shell").hidden = !name;
  $("#app").hidden = !!name;
  $("#detail").textContent = detail;
}

/* Shows the screen that explains an error of this name, or else the screen `otherwise`. */
export function showFailure(error, otherwise, detail) {
  const screen = { QuotaExceededError: "full", SecurityError: "refused", CompileError: "old" }[error];
  show(screen ?? otherwise, screen ? "" : detail);
}

/* The share of the first visit's bar that stands for the download. The rest is Python's first start. */
const DOWNLOAD_SHARE = 0.7;

export function showProgress({ loaded, total }) {
  const megabytes = (bytes) =>
    (bytes / 1e6).toLocaleString(document.documentElement.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  $("progress").value = (DOWNLOAD_SHARE * loaded) / total;
  const amount = $("#amount");
  amount.textContent = amount.dataset.text.replace("{loaded}", megabytes(loaded)).replace("{total}", megabytes(total));
}

/* Says how far the first visit has come: "download", "start" or "ready". */
export function showStage(name) {
  for (const stage of $$("[data-stage]")) stage.hidden = stage.dataset.stage !== name;
  $("progress").value = { download: 0, start: DOWNLOAD_SHARE, ready: 1 }[name];
}

/* Takes the players' names while the app arrives. Resolves with the app's page to go on to. */
export function askForNames() {
  const form = $("#names");
  const fields = [...form.elements.name];
  const names = () => fields.map(({ value }) => value.trim()).filter(Boolean);
  // "Try again" loads the page anew.
  JSON.parse(sessionStorage.names ?? "[]").forEach((name, index) => (fields[index].value = name));
  form.oninput = () => (sessionStorage.names = JSON.stringify(names()));
  form.onkeydown = (event) => {
    const next = event.key === "Enter" && event.target.value && fields[fields.indexOf(event.target) + 1];
    if (next) event.preventDefault();
    if (next) next.focus();
  };
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      form.classList.add("waiting");
      const query = new URLSearchParams(names().map((name) => ["name", name]));
      resolve(event.submitter?.value || `games/new?${query}`);
    };
  });
}

/* In an iPhone's tab, Safari deletes the games after a week without a visit. Asks once for each tab.

   Resolves if the user stays, with the app's page that they chose, if any. */
export async function urgeHomeScreen(hasGames) {
  if (navigator.standalone !== false || !navigator.maxTouchPoints || sessionStorage.staysInTab) return undefined;
  $("#carry-over").hidden = !hasGames;
  show("home-screen");
  const path = await new Promise((resolve) => {
    for (const button of $$("[data-stay]")) button.onclick = () => resolve(button.value);
  });
  sessionStorage.staysInTab = "yes";
  return path || undefined;
}

let installPrompt;

/* Shows a page's Install button while the browser has a prompt to give. */
export function offerInstalling(page) {
  for (const button of $$("[data-install]", page)) {
    button.hidden = !installPrompt;
    button.onclick = () => {
      installPrompt.prompt();
      installPrompt = undefined;
      offerInstalling(page);
    };
  }
}

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installPrompt = event;
  for (const page of [document, $("#app").contentDocument]) offerInstalling(page);
});

/* Saves the file, by way of a phone's share sheet where there is one. Resolves once it has left. */
export function offerFile(file) {
  const [dialog, link] = [$("#file"), $("#download")];
  // Chrome shares no JSON, and the import goes by what a file holds.
  const files = [file.type.endsWith("json") ? new File([file], `${file.name}.txt`, { type: "text/plain" }) : file];
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(file), download: file.name });
  return new Promise((resolve) => {
    const done = () => resolve(dialog.close());
    // Chrome says only now if it shares no file of this kind.
    const share = () => navigator.share({ files }).then(done, ({ name }) => name === "AbortError" || link.click());
    link.onclick = done;
    $("#share").onclick = share;
    $("h2", dialog).textContent = file.name;
    if (!navigator.maxTouchPoints || !navigator.canShare?.({ files })) link.click();
    // The share sheet needs a recent tap, and a large file takes longer than that to make.
    else if (navigator.userActivation?.isActive) share();
    else dialog.showModal();
  });
}
