"""Hand records: PBN, LIN, RBN, links and bare deals. The content tells the format."""

from collections.abc import Iterator
from itertools import chain

from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.formats.records.boards import Board, abridged, check_count, tell_apart
from cardsearch.formats.records.lin import read_lin
from cardsearch.formats.records.lin_fields import Field, decoded, is_lin, read_tables
from cardsearch.formats.records.links import has_linked_deals, has_links, read_links
from cardsearch.formats.records.pbn import read_pbn
from cardsearch.formats.records.pbn_tags import has_bare_deals, is_pbn, with_deal_tags
from cardsearch.formats.records.rbn import is_rbn, read_rbn


def is_record(text: str) -> bool:
    """Whether it is in one of the formats of a file."""
    return is_pbn(text) or is_lin(text) or is_rbn(text) or is_lin(decoded(text))


def mentions_deals(text: str) -> bool:
    """Whether it has links or bare deals, as other text may have too."""
    return has_links(text) or has_bare_deals(text)


def read_boards(text: str, source: str = "the record") -> Iterator[Board]:
    """Each board in order, with a label of its own. The text is read only as far as boards are asked for."""
    # These counts come ahead of the reading, which takes far longer.
    check_count(max(map(text.count, ("[Deal ", "md|", "\nH "))), source)
    boards, example = _boards(text, source)
    if (first := next(boards, None)) is None:
        raise CardsearchError(f"{source}: there are no boards. A board needs its deal, as in {example}.")
    return tell_apart(chain([first], boards))


def _boards(text: str, source: str) -> tuple[Iterator[Board], str]:
    """The boards, and how the format writes a deal."""
    if is_pbn(text):
        return read_pbn(text, source), '[Deal "N:..."]'
    if is_lin(text) or (not has_links(text) and is_lin(decoded(text))):
        return read_lin(read_tables(decoded(text)), source), "md|1SAK2HQ...|"
    if is_rbn(text):
        return read_rbn(text, source), "H W:AK2.Q..."
    if has_bare_deals(text) and not has_linked_deals(text):
        tagged, left_out = with_deal_tags(text)
        check_count(tagged.count("[Deal "), source)
        if left_out:
            caution(f"{source}: only the deals are read, and not line {abridged(list(map(str, left_out)))}.")
        return read_pbn(tagged, source), "N:AK2.Q..."
    return read_lin(_located(read_links(text), source), source), "lin=md|1SAK2HQ...|"


def _located(tables: Iterator[list[Field]], source: str) -> Iterator[list[Field]]:
    with located(source):
        yield from tables
