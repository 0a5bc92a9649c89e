/* The seats of a game under way. */
import "../setup/head-starts.js";

document.getElementById("reseat")?.addEventListener("click", (event) => {
  const row = event.target.closest("[data-up]")?.parentElement;
  if (!row) return;
  event.preventDefault();
  // Moving the other row leaves the focus where it is.
  row.after(row.previousElementSibling);
});

// A newcomer is either picked or typed, whichever came last.
document.querySelector("#join form")?.addEventListener("input", ({ target }) => {
  if (target.name === "pick") target.form.elements.name.value = "";
  if (target.name === "name") for (const pick of target.form.querySelectorAll("[name=pick]")) pick.checked = false;
});
