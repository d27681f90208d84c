// Moving from one position to another without a reload, and showing a search as it goes.

import { ask, fault, one, showStopped } from "./ask.js";

const PACE = 600; // The least time for a defender's card, in milliseconds, so that each can be seen.
const FRAME = 20; // A new search waits so long, for the table to be painted first.

let leaving = new AbortController(); // Closing a search's stream cancels the search.
const edited = new Set(); // The fields that were changed, and not yet applied.

async function go(address, { method = "GET", remember = false } = {}) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const text = await (await ask(address, { method, signal }))?.text().catch(() => null);
  if (!text || signal.aborted) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  const focused = document.activeElement.id;
  for (const id of edited) page.getElementById(id)?.replaceWith(document.getElementById(id));
  if (method === "GET" && one("#behind")) page.querySelector("h1").after(one("#behind"));
  if (remember) history.pushState(null, "", address);
  one("main").replaceWith(page.querySelector("main"));
  (one("#outcome") ?? document.getElementById(focused) ?? one("#turn"))?.focus({ preventScroll: !one("#outcome") });
  setTimeout(() => signal.aborted || follow(signal), FRAME);
}

// Each piece of news, until the last. A request that was refused gives its message.
async function* newsOf(address, signal) {
  const response = await ask(address, { method: "POST", signal });
  if (!response) return;
  if (!response.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return yield { error: (page.querySelector("main .fault") ?? page.body).textContent, done: true };
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({}));
    if (signal.aborted) return;
    if (value === undefined) return showStopped(true);
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    const news = Object.assign({}, ...lines.filter(Boolean).map((line) => JSON.parse(line)));
    yield news;
    if (news.done) return;
  }
}

async function follow(signal) {
  if (!one("#status")) return;
  const paced = new Promise((resolve) => setTimeout(resolve, PACE));
  for await (const news of newsOf(one("#status").dataset.search, signal)) {
    if (!news.moved) show(news);
    else if (await paced.then(() => !signal.aborted)) go(location.href);
  }
}

function show({ status, count, cards = {}, html = {}, error, done }) {
  one("#status").hidden = Boolean(done);
  if (status) {
    one("#status span").textContent = status;
    // A bar with no end is animated, which takes time from the search.
    Object.assign(one("#status progress"), { hidden: !count[1], max: count[1] || 1, value: count[0] });
  }
  if (error) (one("#known:has(+ form:focus-within)") ?? one("#news")).replaceChildren(fault(error));
  const focused = one("#news a:focus")?.href;
  for (const [id, part] of Object.entries(html)) one(`#${id}`).innerHTML = part;
  if (focused) [...one("#news").querySelectorAll("a")].find((link) => link.href === focused)?.focus();
  for (const [name, values] of Object.entries(cards)) {
    one(`[data-card="${name}"]`).querySelectorAll("small").forEach((place, at) => (place.textContent = values[at]));
  }
}

async function saveReport(button) {
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Writing the report…" });
  for await (const { report, name, error } of newsOf(button.dataset.search, leaving.signal)) {
    if (error) button.parentElement.after(fault(error));
    if (!report) continue;
    const href = URL.createObjectURL(new Blob([report], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
  }
  Object.assign(button, { disabled: false, textContent: label });
}

const atTable = (address) => location.pathname === "/table" && new URL(address).pathname === "/table";

document.addEventListener("input", (event) => edited.add(event.target.id));

document.addEventListener("click", (event) => {
  if (event.target.id === "report") saveReport(event.target);
  const link = event.target.closest("a[href]");
  const practising = link?.matches("#practice a, #concede");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(practising || (link && atTable(link.href) && !elsewhere))) return;
  event.preventDefault();
  go(link.href, practising ? { method: "POST" } : { remember: true });
});

document.addEventListener("submit", (event) => {
  if (!atTable(event.target.action)) return;
  event.preventDefault();
  edited.clear();
  go(`/table?${new URLSearchParams(new FormData(event.target))}`, { remember: true });
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select, .sheet") || event.altKey || event.ctrlKey || event.metaKey) return;
  const link = one(`[aria-keyshortcuts="${event.shiftKey ? "Shift+" : ""}${CSS.escape(event.key)}"]`);
  if (!link) return;
  event.preventDefault();
  go(link.href, { remember: true });
});

addEventListener("popstate", () => go(location.href));
addEventListener("pagehide", () => leaving.abort());
addEventListener("pageshow", () => follow((leaving = new AbortController()).signal));
