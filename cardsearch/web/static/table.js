// Moving from one position to another without a reload, and showing values as they come.

import { ask, fault, showStopped } from "./ask.js";

const one = (selector) => document.querySelector(selector);
let leaving = new AbortController(); // Closing the stream of values cancels its search.
const edited = new Set(); // The fields that were changed, and not yet applied.

async function go(address, remember = true) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const text = await (await ask(address, { signal }))?.text().catch(() => null);
  if (!text || signal.aborted) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  const focused = document.activeElement.id;
  for (const id of edited) page.getElementById(id)?.replaceWith(document.getElementById(id));
  if (remember) history.pushState(null, "", address);
  one("main").replaceWith(page.querySelector("main"));
  (document.getElementById(focused) ?? one("#turn"))?.focus({ preventScroll: true });
  follow(signal);
}

async function follow(signal) {
  const response = one("#status") && (await ask(one("#status").dataset.values, { signal }));
  if (!response) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
    if (signal.aborted) return;
    if (value === undefined) return showStopped(true);
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    const latest = lines.findLast(Boolean);
    if (latest && show(JSON.parse(latest))) return;
  }
}

// Returns whether that was the last news.
function show({ status, count, cards = {}, html, error, done }) {
  one("#status").hidden = Boolean(done);
  if (status) {
    one("#status span").textContent = status;
    if (count[1]) Object.assign(one("#status progress"), { max: count[1], value: count[0] });
    else one("#status progress").removeAttribute("value");
  }
  if (error) one("#values").replaceChildren(fault(error));
  if (html) one("#values").innerHTML = html;
  for (const [name, card] of Object.entries(cards)) {
    const [average, belief] = one(`[data-card="${name}"]`).querySelectorAll("small");
    average.textContent = card.average + (card.best_average ? " *" : "");
    belief.textContent = card.belief + (card.best_belief ? " *" : "");
  }
  return done;
}

async function saveReport(button) {
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Writing the report…" });
  const response = await ask(button.dataset.address, { signal: leaving.signal });
  if (response?.ok) {
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: "report.html" }).click();
  } else if (response) button.parentElement.after(fault((await response.json()).error));
  Object.assign(button, { disabled: false, textContent: label });
}

document.addEventListener("input", (event) => edited.add(event.target.id));

document.addEventListener("click", (event) => {
  if (event.target.id === "report") saveReport(event.target);
  const link = event.target.closest('a[href^="/table"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  edited.clear();
  go(`/table?${new URLSearchParams(new FormData(event.target))}`);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select, .sheet") || event.altKey || event.ctrlKey || event.metaKey) return;
  const link = one(`[aria-keyshortcuts="${event.shiftKey ? "Shift+" : ""}${CSS.escape(event.key)}"]`);
  if (!link) return;
  event.preventDefault();
  go(link.href);
});

addEventListener("popstate", () => go(location.href, false));
addEventListener("pagehide", () => leaving.abort());
addEventListener("pageshow", () => follow((leaving = new AbortController()).signal));
