/* Has htmx renew the import's preview at each change, and keeps the user's place in it. */
const byId = (id) => document.getElementById(id);
const preview = (form) => htmx.trigger(form, "preview");
/* The request that is saving the games, which nothing may overtake. */
let saving = null;
/* What had the focus in a preview that a newer one is replacing. */
let focused = null;
/* How far each of its tables was scrolled. */
let scrolled = [];
/* Continue was tapped, which leads to the first question that is still open. */
let continued = false;

function fail(text) {
  const failure = byId("failure");
  failure.textContent = text || failure.dataset.lost;
  failure.hidden = false;
}

/* Handles an event of the import's forms in place of base.js, whose notice would not keep the message. */
function onRequest(name, handle) {
  document.addEventListener(name, (event) => {
    if (!event.detail.ctx?.sourceElement?.matches("[data-import]")) return;
    event.stopPropagation();
    handle(event.detail.ctx, event);
  });
}

onRequest("htmx:config:request", (ctx, event) => {
  if (saving) return event.preventDefault();
  if (ctx.request.body.get("do") === "import") saving = ctx;
  continued = ctx.request.body.get("do") === "preview";
  byId("failure").hidden = true;
});

onRequest("htmx:error", () => fail());

onRequest("htmx:finally:request", (ctx) => {
  if (saving === ctx && !ctx.hx?.redirect) saving = null;
  // So that choosing the same file again counts as a change.
  const { file } = ctx.sourceElement.elements;
  if (file && !ctx.request.signal.aborted) file.value = "";
});

onRequest("htmx:before:swap", ({ sourceElement: form }, event) => {
  const page = event.detail.tasks[0]?.fragment;
  if (!page?.querySelector("[data-import]")) {
    event.preventDefault();
    return fail(page?.querySelector("[role=alert]")?.textContent.trim());
  }
  const samePreview = form.id === "preview" && page.getElementById("preview");
  focused = samePreview && document.activeElement;
  scrolled = samePreview ? [...form.querySelectorAll(".scrolls")].map((box) => [box.scrollLeft, box.scrollTop]) : [];
  for (const { id, open } of samePreview ? form.querySelectorAll("details") : []) {
    // The server opens that one to offer a way past a refusal.
    if (open || id !== "reading") page.getElementById(id)?.toggleAttribute("open", open);
  }
});

// The preview of pasted cells is a step in the history, so that the phone's own Back also brings them back.
addEventListener("htmx:before:settle", () => {
  if (byId("back") && !history.state?.preview) history.pushState({ preview: true }, "");
  else if (!byId("back") && history.state?.preview) history.back();
});
addEventListener("popstate", () => byId("back")?.click());

addEventListener("htmx:before:settle", () => {
  if (!focused) {
    scrollTo(0, 0);
    return Object.assign(document.querySelector("h1"), { tabIndex: -1 }).focus();
  }
  document.querySelectorAll(".scrolls").forEach((table, index) => table.scrollTo(...(scrolled[index] ?? [0, 0])));
  const fields = focused.name && focused.name !== "answer" ? [...document.getElementsByName(focused.name)] : [];
  const again = fields.find(({ type, value }) => type === focused.type && value === focused.value) ?? fields[0];
  again?.focus({ preventScroll: true });
  if (continued) document.querySelector(".question:not(.answered)")?.scrollIntoView({ block: "center" });
});

// An answer that arrives while someone types would replace what they have typed.
addEventListener("input", ({ target }) => {
  if (target.form?.id === "preview" && !saving) htmx.trigger(target.form, "htmx:abort");
});

// A date counts as changed at every digit, so it waits until it is left.
const typing = (field) => field.type === "date" && field === document.activeElement && matchMedia("(pointer: fine)").matches;
addEventListener("focusout", ({ target }) => {
  if (target.form?.id === "preview" && target.dataset.changed && target.validity.valid) preview(target.form);
});

addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-import]")) return;
  if (target.files?.[0]?.size > target.dataset.most) {
    target.value = "";
    return fail(target.dataset.tooLarge);
  }
  if (typing(target)) target.dataset.changed = "yes";
  else if (target.files?.length || (target.form.id === "preview" && target.validity.valid)) preview(target.form);
});
