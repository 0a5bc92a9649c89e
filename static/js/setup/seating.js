/* The seats of a new game. The rows stay where they are, and names move between them. */
import "./head-starts.js";

const form = document.getElementById("new-game");
const all = (selector) => [...form.querySelectorAll(selector)];
const key = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");

const names = all("[name=name]"), deals = all("[name=dealer]"), picks = all("[name=pick]");
const addPlayer = document.getElementById("add-player");
const rowOf = (element) => names.indexOf(element.closest("li").querySelector("[name=name]"));

const tidy = () => {
  const keys = names.map((input) => key(input.value));
  names.forEach((input, row) => {
    // One empty row waits after the last name.
    const needed = row < form.dataset.leastRows || keys.slice(row - 1).some(Boolean) || deals[row].checked;
    input.parentElement.classList.toggle("spare", !needed && input !== document.activeElement);
  });
  for (const pick of picks) pick.checked = keys.includes(key(pick.value));
  for (const note of all("[data-child]")) note.hidden = !keys.includes(key(note.dataset.child));
  addPlayer.disabled = keys.every(Boolean);
  document.getElementById("table-decks").hidden = keys.filter(Boolean).length <= form.dataset.perDeck;
};

// The deal stays with its player, or goes to the first seat if they leave.
const rearrange = (change) => {
  // A head start moves with its name.
  const entry = (input) => (input.type === "checkbox" ? "checked" : "value");
  const rows = names.map((input) => [input, ...input.parentElement.querySelectorAll(".head-start input")]);
  const seats = rows.map((inputs, row) => ({ typed: inputs.map((input) => input[entry(input)]), deals: deals[row].checked }));
  change(seats);
  rows.forEach((inputs, row) => inputs.forEach((input, i) => (input[entry(input)] = seats[row]?.typed[i] ?? "")));
  deals[Math.max(seats.findIndex((seat) => seat.deals), 0)].checked = true;
  tidy();
};

// Until somebody chooses, it is the first seat that deals, whoever sits there.
let dealerChosen = !deals[0].checked;

form.addEventListener("input", ({ target }) => {
  if (target.name === "dealer") dealerChosen = true;
  if (target.name === "pick") {
    const row = names.findIndex((input) => key(input.value) === (target.checked ? "" : key(target.value)));
    if (row >= 0 && target.checked) names[row].value = target.value;
    else if (row >= 0) rearrange((seats) => seats.splice(row, 1));
  }
  tidy();
});

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-up], [data-remove]");
  if (!button) return;
  const row = rowOf(button);
  if ("remove" in button.dataset) return rearrange((seats) => seats.splice(row, 1));
  rearrange((seats) => seats.splice(row - 1, 0, ...seats.splice(row, 1)));
  if (!dealerChosen) deals[0].checked = true;
  names[row - 1].parentElement.querySelector(row > 1 ? "[data-up]" : "[name=dealer]").focus();
});

addPlayer.addEventListener("click", () => names.find((input) => !key(input.value)).focus());

// Enter goes to the next row. On an empty or the last row it starts the game.
form.addEventListener("keydown", (event) => {
  const next = names[names.indexOf(event.target) + 1];
  if (event.key !== "Enter" || event.isComposing || event.target.name !== "name") return;
  if (!next || !key(event.target.value)) return;
  event.preventDefault();
  next.focus();
});

addEventListener("pageshow", tidy);
form.addEventListener("htmx:after:swap", tidy);
tidy();
