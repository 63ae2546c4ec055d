// Adds up a score sheet as it is typed. The server does the same sums, and has the last word.
const form = document.querySelector("[data-sheet]");
const rule = (name) => Number(form.dataset[name]);
const boxesOf = (row) => [...row.querySelectorAll("input")];
const rows = [...form.querySelectorAll("tr[data-deal]")];
const final = boxesOf(form.querySelector("[data-final]"));
const won = form.querySelector("[data-won]");
const typed = new WeakSet();
// A match of fixed length counts points, and one to a target counts victory points.
const isFixed = "deals" in form.dataset;

const isFilled = (row) => boxesOf(row).some((box) => box.value.trim());
const victoryPoints = (points) => (points >= rule("double") ? 2 : points >= rule("win") ? 1 : 0);

const worth = (points) => (isFixed ? points : victoryPoints(points));
const isWhole = (total) => total[0] + total[1] >= rule("deals") * rule("deal");

/** Both sides' points over so many deals, from one box or two, or null if they are impossible. */
function pointsIn(boxes, deals) {
  const [ns, ew] = boxes.map((box) => (box.value.trim() ? Number(box.value) : null));
  const whole = deals * rule("deal");
  const points = [ns ?? whole - ew, ew ?? whole - ns];
  const adds = points.every(Number.isInteger) && points[0] + points[1] === whole;
  return adds && Math.min(...points) >= deals * rule("least") ? points : null;
}

const dealIn = (row) => pointsIn(boxesOf(row), 1);

/** The side that has won at this score, or -1. */
function winnerAt(total) {
  if (!isFixed) return total.findIndex((sum) => sum >= rule("target"));
  return isWhole(total) ? total.findIndex((sum, side) => sum > total[1 - side]) : -1;
}

function addUp() {
  const lastFilled = rows.findLastIndex(isFilled);
  let total = [0, 0];
  let winner = -1;
  let anyWrong = false;
  rows.forEach((row, index) => {
    row.hidden = index > lastFilled + (winner < 0 ? 1 : 0) && !row.contains(document.activeElement);
    const deal = isFilled(row) ? dealIn(row) : null;
    if (deal) total = total.map((sum, side) => sum + worth(deal[side]));
    if (winner < 0) winner = winnerAt(total);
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
  const typedTotal = isFixed && lastFilled < 0 && pointsIn(final, rule("deals"));
  if (typedTotal) [total, winner] = [typedTotal, winnerAt(typedTotal)];
  final.forEach((box, side) => (box.placeholder = lastFilled < 0 && !typedTotal ? "" : total[side]));
  for (const part of form.querySelectorAll("[data-level], [data-if-level]")) {
    part.hidden = !isWhole(total) || total[0] !== total[1];
  }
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
  const linked = isFixed ? "tr[data-deal], tr[data-final]" : "tr[data-deal]";
  for (const box of target.closest(linked)?.querySelectorAll("input") ?? []) {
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
  if (!rows.includes(row)) next = isFilled(row) ? !isFixed && side === 0 && final[1] : boxesOf(rows[0])[side];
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
