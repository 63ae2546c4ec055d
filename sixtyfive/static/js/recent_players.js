// A tap on a recent player puts the name in the next empty seat.
const form = document.querySelector("[data-seats]");
const seats = [...form.querySelectorAll("input[list]")];
const buttons = [...form.querySelectorAll("[data-player]")];
const nameOn = (button) => button.textContent.trim();

function disableSeated() {
  for (const button of buttons) {
    button.disabled = seats.some((seat) => seat.value === nameOn(button));
  }
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    const empty = seats.find((seat) => !seat.value);
    if (empty) empty.value = nameOn(button);
    disableSeated();
  });
}
form.addEventListener("input", disableSeated);
disableSeated();
