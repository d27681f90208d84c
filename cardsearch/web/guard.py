"""Only this computer's user, from the table's own pages or the address bar, may ask anything of the server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def guarded(app: ASGIApp, port: int) -> ASGIApp:
    """Another site can reach this port through the user's browser, even under a name of its own that leads here."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    refusal = PlainTextResponse(f"Only the table's own pages may ask this. Type http://{HOST}:{port}/ to begin.", 403)

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def sealed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        own = headers.get("origin", f"http://{host}") == f"http://{host}"
        allowed = host in hosts and own and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        await (app if allowed else refusal)(scope, receive, sealed)

    return guard
