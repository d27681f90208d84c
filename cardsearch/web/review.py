"""The review of a record, or of the hand that is at the table."""

from functools import partial
from threading import Event

from starlette.requests import Request
from starlette.responses import Response

from cardsearch.api.table import Brought, Choices
from cardsearch.core.errors import cautions_kept
from cardsearch.core.running.runner import Runner, Watch
from cardsearch.results.review import Review
from cardsearch.web.address import sitting_in
from cardsearch.web.bringing import kept
from cardsearch.web.fields import in_page_words
from cardsearch.web.pages import page, rendered
from cardsearch.web.searches import News, searches_of
from cardsearch.web.shelf import Shelf

MOST_ERRORS = 100

_SUBJECT = ("record", "deal", "shown", "infer")

_finished = Shelf[News]()
"""The last news of reviews, so that coming back to one from a position takes no time."""


def show(request: Request) -> Response:
    subject, choices = _asked(request)
    return page("review.html", brought=_brought(subject), subject=subject, choices=choices, query=request.url.query)


def errors(request: Request) -> Response:
    subject, choices = _asked(request)
    brought, key = _brought(subject), (*subject.items(), choices)

    def job(watch: Watch, cancel: Event) -> News:
        if news := _finished.get(key):
            return news
        result = brought.review(choices, watch, cancel)
        Runner(cancel=cancel).raise_if_stopped()
        return _finished.keep(key, _news(brought, choices, result, final=True))

    return searches_of(request).stream(job, partial(_news, brought, choices))


def _asked(request: Request) -> tuple[dict[str, str], Choices]:
    query = request.query_params
    subject = {name: query[name] for name in _SUBJECT if name in query}
    return subject, Choices(*(query.get(name, "") for name in Choices._fields))


def _brought(subject: dict[str, str]) -> Brought:
    with cautions_kept():
        return kept(subject["record"]) if "record" in subject else Brought.of(sitting_in(subject))


def _news(brought: Brought, choices: Choices, result: Review, final: bool = False) -> News:
    digest = result.digest(MOST_ERRORS)
    sittings = [brought.before(error, choices) for error in digest.errors]
    return {"html": {"news": in_page_words(rendered("errors.html", digest=digest, sittings=sittings, final=final))}}
