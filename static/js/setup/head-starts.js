/* The fields of a head start, on New game and under Players and seats. */
document.addEventListener("click", ({ target }) => {
  const input = target.closest("[data-sign]")?.nextElementSibling;
  if (!input) return;
  input.value = /^[-−]/.test(input.value) ? input.value.slice(1) : `-${input.value}`;
  input.focus();
});

// The rules beside the seats can be drawn again with another list of phases.
document.getElementById("rules")?.addEventListener("htmx:after:swap", ({ currentTarget }) => {
  const numbers = currentTarget.dataset.phases.split(" ");
  document.querySelectorAll(".completed .chips").forEach((chips, row) => {
    const ticked = [...chips.querySelectorAll(":checked")].map(({ value }) => value);
    const chipFor = (number) => {
      const chip = chips.firstElementChild.cloneNode(true), value = `${row}:${number}`;
      Object.assign(chip.querySelector("input"), { value, checked: ticked.includes(value) });
      chip.querySelector("span").textContent = number;
      return chip;
    };
    chips.replaceChildren(...numbers.map(chipFor));
  });
});
