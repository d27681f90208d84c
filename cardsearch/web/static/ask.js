// What every page has: requests to a server that may have been stopped, and the way back to this tab's lists.

export const one = (selector) => document.querySelector(selector);

export function showStopped(stopped) {
  one("#stopped").hidden = !stopped;
}

// The response, or null if there was none.
export async function ask(address, options) {
  try {
    const response = await fetch(address, options);
    showStopped(false);
    if (response.status < 500) return response;
    one("main").prepend(fault("The server failed. The terminal that runs it says why."));
    return null;
  } catch (error) {
    showStopped(error.name !== "AbortError");
    return null;
  }
}

export function fault(message) {
  return Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent: message });
}

// Following a link to a stopped server would lose this page. The other scripts have had their turn by now.
addEventListener("click", async (event) => {
  const link = event.target.closest("a[href^='/'], header a");
  if (!link || link.target || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await ask("/page.css", { method: "HEAD" })) location[link.id === "again" ? "replace" : "assign"](link.href);
});

for (const list of ["boards", "review"]) {
  if (location.pathname === `/${list}`) sessionStorage[list] = location.href;
  if (sessionStorage[list]) Object.assign(one(`header #${list}`), { href: sessionStorage[list], hidden: false });
}
