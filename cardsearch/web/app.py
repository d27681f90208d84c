"""What each address answers."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cardsearch.api.table import Brought
from cardsearch.core.errors import CardsearchError
from cardsearch.web import bringing, practice, review, table
from cardsearch.web.fields import as_sentence
from cardsearch.web.pages import rendered
from cardsearch.web.searches import Searches

BAD_INPUT = 400


def app_for(given: Brought | None, searches: Searches) -> Starlette:
    """`given` is what the command line named."""
    routes = [
        Route("/", bringing.home),
        Route("/bring", bringing.bring, methods=["POST"]),
        Route("/boards", bringing.boards),
        Route("/table", table.show),
        Route("/table/values", table.values, methods=["POST"]),
        Route("/table/scenario", table.scenario),
        Route("/table/report", table.report, methods=["POST"]),
        Route("/review", review.show),
        Route("/review/errors", review.errors, methods=["POST"]),
        Route("/practice", practice.show, methods=["GET", "POST"]),
        Route("/practice/step", practice.step, methods=["POST"]),
        Route("/practice/hands", practice.hands),
        Route("/page.css", lambda _: Response(rendered("page.css"), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[("cardsearch.web", "static")])),
    ]
    app = Starlette(routes=routes, exception_handlers={CardsearchError: _refused})
    app.state.given, app.state.searches = given, searches
    return app


def _refused(request: Request, error: Exception) -> Response:
    return HTMLResponse(rendered("refused.html", error=as_sentence(str(error))), BAD_INPUT)
