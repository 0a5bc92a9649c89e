/* Records that games have left the phone by their link. */
const form = document.getElementById("sent");

document.getElementById("home-link")?.addEventListener("click", () => {
  // If this fails, the games go on being counted as only here, which is the safe mistake.
  fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => {});
});
