// Shows seats being taken, and leaves for the cards when play starts.
import { follow } from "./online_link.js";

const form = document.getElementById("waiting");
let revision = Number(form?.dataset.revision);
let isLeaving = false;

async function refresh() {
  try {
    const response = await fetch(location.pathname, { headers: { "X-Live": "1" } });
    if (isLeaving || response.status >= 500) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("waiting");
    if (!fresh) {
      isLeaving = true;
      location.reload();
    } else if (Number(fresh.dataset.revision) > revision) {
      revision = Number(fresh.dataset.revision);
      Idiomorph.morph(document.getElementById("seating"), page.getElementById("seating"));
    }
  } catch {
    // The next poll tries again.
  }
}

if (form) {
  // A reload must not cut off the answer that hands this browser its seat.
  form.addEventListener("submit", () => (isLeaving = true));
  window.addEventListener("pageshow", () => (isLeaving = false));
  follow(form.dataset.api, refresh);
}
