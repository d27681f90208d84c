// Requests to the server, which may have been stopped.

export function showStopped(stopped) {
  document.querySelector("#stopped").hidden = !stopped;
}

// The response, or null if there was none.
export async function ask(address, options) {
  try {
    const response = await fetch(address, options);
    showStopped(false);
    if (response.status < 500) return response;
    document.querySelector("main").prepend(fault("The server failed. The terminal that runs it says why."));
    return null;
  } catch (error) {
    showStopped(error.name !== "AbortError");
    return null;
  }
}

export function fault(message) {
  return Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent: message });
}
