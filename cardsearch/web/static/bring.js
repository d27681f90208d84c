// The forms that bring a hand. Each stays as it was typed, with the server's answer under it.

import { ask, fault } from "./ask.js";

const restated = (name) => [["name", name], ...new FormData(document.querySelector("#restated"))];

async function bring(form, query, body) {
  const place = form.querySelector(".answer");
  place.textContent = "Reading…";
  const response = await ask(`/bring?${new URLSearchParams(query)}`, { method: "POST", body });
  place.replaceChildren();
  if (!response) return;
  const answer = await response.json();
  if (answer.address) location.assign(answer.address);
  else if (answer.error) place.append(fault(answer.error));
  else place.innerHTML = answer.html;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.id === "pasted") bring(form, restated("the pasted text"), form.elements.text.value);
  else if (form.id === "typed") bring(form, new FormData(form));
});

document.addEventListener("change", async ({ target }) => {
  const file = target.files?.[0];
  if (!file) return;
  await bring(target.form, restated(file.name), file);
  target.value = ""; // so that the same file can be chosen again, once it is corrected
});
