/* The score sheet. */
document.getElementById("print").addEventListener("click", () => print());

// Back to the list as it was left, with its filters and its place.
const list = new URL("../../history", location);
if (document.referrer.startsWith(list) && !document.querySelector(".notice.good")) {
  document.querySelector(".bar > .tool").dataset.back = "";
}
