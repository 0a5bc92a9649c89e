/* Shows that an export is being made, until its file has arrived. */
const failure = document.getElementById("failure");
/* Lets the link's own request reach the pocket edition's Python first. */
const HEAD_START_MS = 300;

/* A page is never told that a link's download has begun, so it fetches the file itself. */
async function fetchAndSave(link) {
  const response = await fetch(link.href);
  const name = response.headers.get("X-File-Name");
  // Anything else is a page that says what went wrong.
  if (!name) return location.assign(link.href);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/* The pocket edition offers the link's file in its own way, and answers one request at a time. */
async function waitForPython() {
  await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
  await fetch(document.getElementById("trouble").dataset.health);
}

for (const link of document.querySelectorAll("[data-export]")) {
  link.addEventListener("click", async (event) => {
    if (link.hasAttribute("aria-busy")) return event.preventDefault();
    const inPocket = link.dataset.export === "pocket";
    if (!inPocket) event.preventDefault();
    link.setAttribute("aria-busy", "true");
    failure.hidden = true;
    await (inPocket ? waitForPython() : fetchAndSave(link)).catch(() => (failure.hidden = false));
    link.removeAttribute("aria-busy");
  });
}
