// The forms that bring a hand. Each stays as it was typed, with a message at the field that it is about.

import { ask, fault, one } from "./ask.js";
import "./pads.js";

async function bring(form, query, body) {
  const place = form.querySelector(".answer");
  form.querySelector(".fault")?.remove();
  form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  place.textContent = "Reading…";
  const response = await ask(`/bring?${new URLSearchParams(query)}`, { method: "POST", body });
  place.replaceChildren();
  if (!response) return;
  const { address, caution, error, field } = await response.json();
  if (caution) {
    const link = Object.assign(document.createElement("a"), { href: address, textContent: "Open it as it is" });
    return place.append(Object.assign(fault(caution), { className: "caution" }), link);
  }
  if (address) return location.assign(address);
  const input = field && one(`#${field}`);
  if (!input) return place.append(fault(error));
  input.closest("details")?.setAttribute("open", "");
  input.after(fault(error));
  input.setAttribute("aria-invalid", "true");
  input.focus();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.id === "pasted") bring(form, { name: "the pasted text" }, form.elements.text.value);
  else if (form.id === "typed") bring(form, new FormData(form));
});

document.addEventListener("change", async ({ target }) => {
  const file = target.files?.[0];
  if (!file) return;
  await bring(target.form, { name: file.name }, file);
  target.value = ""; // so that the same file can be chosen again, once it is corrected
});
