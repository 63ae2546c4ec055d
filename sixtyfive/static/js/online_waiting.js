// Shows seats being taken, and leaves for the cards when play starts.
import { follow } from "./online_link.js";

const form = document.getElementById("waiting");
let revision = Number(form?.dataset.revision);
let isLeaving = false;

async function refresh() {
  const known = revision;
  try {
    const response = await fetch(location.pathname, { headers: { "X-Live": "1" } });
    if (isLeaving || response.status >= 500) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("waiting");
    // A table goes back only when the site is restored from a backup.
    if (!fresh || Number(fresh.dataset.revision) < known) {
      isLeaving = true;
      // The cards must not open as far down as the QR code was.
      history.scrollRestoration = "manual";
      location.reload();
    } else if (Number(fresh.dataset.revision) > revision) {
      revision = Number(fresh.dataset.revision);
      for (const part of form.querySelectorAll("#seating, #no-shows")) {
        Idiomorph.morph(part, page.getElementById(part.id));
      }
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
