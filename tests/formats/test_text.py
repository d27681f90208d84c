import gzip

import numpy as np
import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import decode, examples_folder

SHORT = [
    'trump = "S"\nneed = 1\n',
    '[Board "7"]\n[Deal "W:T6.QJT8.QT84.A75 - - -"]\n',
    "md|1SAKHDC,S32HDC,S54HDC,|sv|o|mb|1N|\n",
    "https://www.bridgebase.com/tools/handviewer.html?n=SAK&s=S32&a=1N(15%2B)PPP\n",
    'EFG 2 R "" { "A" } t "" 1 "" { 0 }\n',
]
TEXTS = SHORT + [path.read_text("utf-8") for path in sorted(examples_folder().glob("*.toml"))]
WESTERN = ["", "é", "José Müller, Øystein Brøndum", "“the finesse” \N{EN DASH} 5 €…"]
TITLES = [*WESTERN, "♠♥♦♣", "桥牌比赛", "Турнир по бриджу"]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be"]
SAVED = [
    *(("", encoding, title) for encoding in UNICODE for title in TITLES),
    *(("\ufeff", encoding, title) for encoding in [*UNICODE, "utf-32-le", "utf-32-be"] for title in TITLES),
    *(("", "cp1252", title) for title in WESTERN),
    ("", "latin-1", "José \x81"),  # a byte that cp1252 lacks
]


@pytest.mark.parametrize(("mark", "encoding", "title"), SAVED)
def test_a_text_is_the_same_however_it_was_saved(mark, encoding, title):
    for text in TEXTS:
        for titled in (f"# {title}\n{text}", f"{text}# {title}"):
            for saved in (titled, titled.replace("\n", "\r\n") + "\x1a"):
                assert decode((mark + saved).encode(encoding)) == titled


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("letter", "é€Ÿ")
def test_one_accent_at_the_end_of_a_long_file_is_read(encoding, letter):
    text = SHORT[1] * 30_000 + letter
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["a", "é", "♠A", "Ã©", "# coding: latin-1\né", '<meta charset="iso-8859-1">é'])
def test_utf_8_is_read_as_such_however_short_and_whatever_it_claims(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "raw",
    [bytes(100), bytes(range(256)), np.random.default_rng(0).bytes(1000), gzip.compress(b"AK"), b"AK " * 99 + b"\0"],
    ids=["zeros", "every byte", "noise", "gzip", "one zero"],
)
def test_a_binary_file_is_refused(raw):
    with pytest.raises(CardsearchError, match="not a text file"):
        decode(raw)
