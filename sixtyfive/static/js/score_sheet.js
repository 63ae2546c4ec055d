// Adds up a score sheet as it is typed. The server does the same sums, and has the last word.
const form = document.querySelector("[data-sheet]");
const rule = (name) => Number(form.dataset[name]);
const boxesOf = (row) => [...row.querySelectorAll("input")];
const rows = [...form.querySelectorAll("tr[data-deal]")];
const final = boxesOf(form.querySelector("[data-final]"));
const won = form.querySelector("[data-won]");
const typed = new WeakSet();

const isFilled = (row) => boxesOf(row).some((box) => box.value.trim());
const victoryPoints = (points) => (points >= rule("double") ? 2 : points >= rule("win") ? 1 : 0);

function dealIn(row) {
  const [ns, ew] = boxesOf(row).map((box) => (box.value.trim() ? Number(box.value) : null));
  const deal = [ns ?? rule("deal") - ew, ew ?? rule("deal") - ns];
  const adds = deal.every(Number.isInteger) && deal[0] + deal[1] === rule("deal");
  return adds && Math.min(...deal) >= rule("least") ? deal : null;
}

function addUp() {
  const lastFilled = rows.findLastIndex(isFilled);
  let total = [0, 0];
  let winner = -1;
  let anyWrong = false;
  rows.forEach((row, index) => {
    row.hidden = index > lastFilled + (winner < 0 ? 1 : 0) && !row.contains(document.activeElement);
    const deal = isFilled(row) ? dealIn(row) : null;
    if (deal) total = total.map((sum, side) => sum + victoryPoints(deal[side]));
    if (winner < 0) winner = total.findIndex((sum) => sum >= rule("target"));
    // The 3 of 36 is no mistake yet.
    const halfTyped = row.contains(document.activeElement) && document.activeElement.value.length < 2;
    const wrong = isFilled(row) && !deal && !halfTyped;
    anyWrong ||= wrong;
    boxesOf(row).forEach((box, side) => {
      box.placeholder = deal ? deal[side] : "";
      box.setAttribute("aria-invalid", wrong);
    });
    row.querySelector("[data-total]").textContent = deal ? total.join("–") : "";
  });
  final.forEach((box, side) => (box.placeholder = lastFilled < 0 ? "" : total[side]));
  form.querySelector("[data-wrong]").hidden = !anyWrong;
  won.hidden = winner < 0;
  if (winner >= 0) {
    won.textContent = won.dataset.won.replace("{winner}", () => final[winner].labels[0].textContent);
  }
}

/** Write the cookie that kept_sheet.py reads when this page is opened again. */
function keep() {
  const filled = [...new FormData(form)].filter(([name, text]) => text && name !== "csrfmiddlewaretoken");
  const seconds = 12 * 60 * 60;
  document.cookie = `sheet=${new URLSearchParams(filled)}; path=${location.pathname}; max-age=${seconds}; samesite=lax`;
}

form.addEventListener("input", ({ target }) => {
  typed.add(target);
  // A number that came with the page gives way. Two typed numbers are checked against each other.
  for (const box of target.closest("tr[data-deal]")?.querySelectorAll("input") ?? []) {
    if (!typed.has(box)) box.value = "";
  }
  addUp();
  if ("kept" in form.dataset) keep();
});

// Enter goes down the column, and saves when there is nowhere left to go.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("td input")) return;
  const row = event.target.closest("tr");
  const side = boxesOf(row).indexOf(event.target);
  let next;
  if (!rows.includes(row)) next = isFilled(row) ? side === 0 && final[1] : boxesOf(rows[0])[side];
  else if (isFilled(row) && !dealIn(row)) next = event.target;
  else if (isFilled(row) && row.nextElementSibling?.hidden === false) {
    next = boxesOf(row.nextElementSibling)[side];
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});

form.querySelector("[data-add-up]").hidden = true;
addUp();
