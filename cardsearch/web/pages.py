"""The templates, and what every one of them may use."""

from dataclasses import replace

from cardsearch.api.table import Sitting
from cardsearch.report.files import templates
from cardsearch.web.address import query_of


def address(path: str, sitting: Sitting, **changes: str) -> str:
    return f"{path}?{query_of(replace(sitting, **changes))}"


def rendered(template: str, **names: object) -> str:
    return templates("cardsearch.web").get_template(template).render(address=address, **names)
