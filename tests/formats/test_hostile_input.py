"""Input that is endless, deep, huge or code: it gets a short refusal, and nothing runs."""

import os
import random
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import cardsearch
from cardsearch.core.errors import CardsearchError
from cardsearch.formats import nested as toml
from cardsearch.formats.games import efg
from cardsearch.formats.nested import read_strategy
from cardsearch.formats.records import boards

ENDING = (Path(__file__).parents[1] / "stored" / "ending.toml").read_text(encoding="utf-8")
DEAL = '[Deal "N:K742.A62.952.K63 93.9753.KJ6.JT84 AQJ85.K4.A73.Q92 T6.QJT8.QT84.A75"]\n'
DEEP = 50_000
NESTED = "(" * DEEP + "hcp(west) > 3" + ")" * DEEP
CODE = "open('ran', 'w').close()"
PATIENCE = 120
MEMORY_KB = 1_500_000

FILES = {
    "deep-condition.toml": f'where = "{NESTED}"\n{ENDING}'.encode(),
    "deep.toml": b"play = " + b"[" * DEEP + b"]" * DEEP,
    "random.pbn": random.Random(0).randbytes(100_000),
    "code.toml": f'where = "{CODE}"\n{ENDING}'.encode(),
    "game.toml": b'game = "game.py:Game"',
    "game.py": CODE.encode(),
}
REFUSALS = {
    "characters. Shorten it": ["deep-condition.toml"],
    "--where: the condition has": ["spade-or-diamond", "--where", NESTED],
    "nested too deeply": ["deep.toml"],
    "not a text file": ["random.pbn"],
    "'open' is not a function": ["code.toml"],
    "--allow-code": ["game.toml"],
    "-5": ["spade-or-diamond", "--deals", "-5"],
    "larger than 100 MB": ["/dev/zero"],
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on a process's memory")
@pytest.mark.parametrize("cause", REFUSALS)
def test_the_command_exits_with_2_and_a_short_message_and_runs_nothing(tmp_path, cause):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    capped = ["sh", "-c", f'ulimit -v {MEMORY_KB} && exec "$@"', "sh", sys.executable, "-m", "cardsearch"]
    done = subprocess.run(
        [*capped, "analyze", *REFUSALS[cause]],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory of its own
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert len(done.stderr) < 300
    assert {path.name for path in tmp_path.iterdir()} == set(FILES)


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "input").write_text(text, encoding="utf-8")
        return tmp_path / "input"

    return saved


LONG = "a" * DEEP
HUGE = "0x" + "f" * DEEP
EXCESSES = [
    ("a." * DEEP + "a = 1", "nested too deeply"),
    ("[" + '"a" . ' * DEEP + "a]", "nested too deeply"),
    ("x = " + "{a = " * DEEP, "nested too deeply"),
    ('game = "kuhn"\ntitle = ' + ("{" + "a." * 200 + "a = ") * 20 + "1" + "}" * 20, "nested too deeply"),
    (f'game = "kuhn"\ndepth = {HUGE}', "depth: a number is far too long"),
    (f'game = "kuhn"\nhistory = [{HUGE}]', "history: a number is far too long"),
    ("need = " + "9" * DEEP, "a number is far too long"),
    ("tree = [1e308, 1]", "far too large"),
    ("tree = [1e-320, 0]", "far too small"),
    (f'[tree]\n{LONG} = "x"', "not a number"),
    (f"[hands.{LONG}]", "must be text"),
    (f'game = "{LONG}.efg"', "cannot be read|no such file"),
    (f'game = "{LONG}.py:Game"', "--allow-code"),
    ("a" + "\u0301\u0316" * DEEP, "in no format"),
    (ENDING + '[[weights]]\nwhen = "1"\nfactor = 1\n' * 1001, "1,001 weights"),
    ('EFG 2 R "" {' + ' "a"' * 101 + "}", "101 players"),
]


@pytest.mark.parametrize(("text", "cause"), EXCESSES, ids=[cause for _, cause in EXCESSES])
def test_an_excess_is_refused_without_being_quoted_whole(saved, text, cause):
    with pytest.raises(CardsearchError, match=cause) as refusal:
        cardsearch.load(saved(text))
    assert len(str(refusal.value)) < 600


@pytest.mark.parametrize("depth", [300, DEEP])
def test_a_strategy_may_not_be_nested_deeply(depth):
    with pytest.raises(CardsearchError, match="nested too deeply"):
        read_strategy("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    ("module", "limit", "text", "cause"),
    [
        (boards, "MOST_BOARDS", DEAL * 3, "more than 2 boards"),
        (boards, "MOST_BOARDS", '[Board "1"]\n\n' * 3, "more than 2 boards"),
        (boards, "MOST_BOARDS", "qx|o1|" * 3, "more than 2 boards"),
        (efg, "MOST_NODES", 'EFG 2 R "" {"a"} p "" 1 1 {"t" "p"} 0 t "" 0 t "" 0', "more than 2 nodes"),
        (toml, "LONGEST_TEXT", ENDING, "too long for a scenario"),
    ],
)
def test_a_file_past_a_limit_is_refused(saved, monkeypatch, module, limit, text, cause):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(CardsearchError, match=cause):
        cardsearch.load(saved(text))


@pytest.mark.parametrize("title", ["and so on... " * 300, "From the club:\nhttps://example.com/results?n=1\n"])
def test_a_title_may_hold_any_prose(saved, title):
    assert cardsearch.load(saved(f'title = """{title}"""\n{ENDING}')).title == title


def test_a_long_tag_that_looks_like_others_hides_no_deal(saved):
    remark = '[Annotator "' + "so [it] goes " * 1000 + '"]\n'
    assert [board.size for board in cardsearch.boards(saved(remark + DEAL)).records] == [13]


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_named_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[ENDING], daemon=True).start()
    assert cardsearch.load(pipe).size == 4
