// A pile of slips from the number pad alone: Enter moves on, and the table's names show as a check.
const form = document.querySelector("[data-slip]");
const { table, ns, ew, deals } = form.elements;

function showNames() {
  const row = document.querySelector(`[data-table="${Number(table.value)}"]`);
  document.getElementById("ns-name").value = row?.dataset.ns ?? "";
  document.getElementById("ew-name").value = row?.dataset.ew ?? "";
}

// In a match of fixed length, the two totals add up to this.
const whole = Number(form.dataset.whole);

function showOtherTotal() {
  for (const [box, other] of [[ns, ew], [ew, ns]]) {
    const rest = other.value.trim() ? whole - Number(other.value) : NaN;
    box.placeholder = rest >= 0 ? rest : "";
  }
}

function after(box) {
  if (box === table) return ns;
  if (whole) return box === ns ? ew : box === ew && !ns.value && !ew.value && deals;
  if (box === ns) return ns.value ? ew : deals;
  return box === ew && !ew.value ? deals : null;
}

form.addEventListener("keydown", (event) => {
  const next = event.key === "Enter" && after(event.target);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});

table.addEventListener("input", showNames);
showNames();
form.addEventListener("input", showOtherTotal);
showOtherTotal();
// After a refusal, typing replaces the mistake.
form.querySelector("[autofocus][value]")?.select();
