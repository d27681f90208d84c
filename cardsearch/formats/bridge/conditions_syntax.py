"""The grammar of the Dealer language, and what to tell someone whose text does not follow it."""

import re
from functools import cache

from lark import Lark, ParseTree, Token, Tree, UnexpectedInput, UnexpectedToken

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge.conditions_functions import FUNCTIONS, check_function
from cardsearch.formats.text import plain, quoted, unfenced

LONGEST_TEXT = 50_000

_KEYWORD = r"(?:and|or|not|condition)\b"
# A name that begins a statement is defined by `=`. Anywhere else that compares.
# A name before a bracket is a call. On the line before, it may instead end a definition, unless it is a function's.
_GRAMMAR = rf"""
    start: (definition | condition | ";")*
    definition: NAME IS choice
    condition: _CONDITION? choice

    ?choice: either | either QUERY choice ":" choice
    ?either: both | either OR both -> binary
    ?both: equality | both AND equality -> binary
    ?equality: order | equality (EQUALITY | IS) order -> binary
    ?order: sum | order ORDER sum -> binary
    ?sum: product | sum SIGN product -> binary
    ?product: unary | product TIMES unary -> binary
    ?unary: atom | (NOT | SIGN) unary
    ?atom: NUMBER -> number
        | NAME -> name
        | FUNCTION "(" WORD ("," WORD)* ")" -> call
        | SHAPE "(" WORD "," pattern ((SIGN | ",")? pattern)* ")" -> shape
        | OPEN choice ")" -> bracket
    pattern: [ANY] LENGTHS

    SHAPE.3: /shape(?=\s*\()/i
    FUNCTION.2: /(?:{"|".join(FUNCTIONS)})(?=\s*\()|(?!{_KEYWORD})[a-z_]\w*(?=[ \t]*\()/i
    NAME: /(?!{_KEYWORD})[a-z_]\w*/i
    NUMBER: /[0-9]+(?![0-9.])/
    WORD: /[\w♠♥♦♣♤♡♢♧]+/
    LENGTHS: /[0-9x]{{4}}(?![0-9x])/i
    ANY: "any"i
    _CONDITION: /condition\b/i
    OR: /or\b|\|\|/i
    AND: /and\b|&&/i
    NOT: /not\b|!(?!=)/i
    EQUALITY: /[=!]=/
    ORDER: /[<>]=?/
    SIGN: /[-+]/
    TIMES: /[*\/%]/
    QUERY: "?"
    OPEN: "("
    IS: /=(?!=)/
    %ignore /\s+/
"""

_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "\u00d7": "*", "÷": "/", "\ufeff": ""})
_COMMENT = re.compile(  # What looks like one in the label of a script's action is not one.
    r'(?P<label>(?:average|frequency|printes|title|,)\s*+"[^"\n]*+")|(?:#|//)[^\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))',
    re.DOTALL | re.IGNORECASE,
)
_IN_QUOTES = re.compile(r"""(["'`]+)([^"'`]*)\1""")

_MEANT = {"===": "==", "=>": ">=", "=<": "<=", "<>": "!=", "&": "and", "|": "or", "~": "not"}
_EXPECTED = {
    "LENGTHS": "A shape is four lengths, spades first, with x for any: shape(west, any 4333 + 5xxx - 5440).",
    "WORD": "A function takes a seat, and then perhaps a suit or a card: hcp(west, spades), hascard(west, TH).",
    "NUMBER": "Write a whole number, a name that you have defined, or a function such as hcp(west).",
}


def parse_syntax(text: str) -> tuple[ParseTree, list[str]]:
    """The syntax tree, and each statement on one line and without its comments."""
    code = without_comments(text)
    try:
        syntax = _parser().parse(code)
    except UnexpectedInput as error:
        raise _explain(code, error) from None
    spans = [statement.meta for statement in syntax.children if isinstance(statement, Tree)]
    return syntax, [" ".join(code[span.start_pos : span.end_pos].split()) for span in spans]


def place(token: Token) -> str:
    return f"line {token.line}, column {token.column}"


def fault(token: Token, message: str) -> CardsearchError:
    return CardsearchError(f"{place(token)}: {message}")


@cache
def _parser() -> Lark:
    """LALR keeps its own stack, so no depth of brackets makes it recurse."""
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True, lexer_callbacks={"FUNCTION": _known_function})


def _known_function(token: Token) -> Token:
    """Checked as it is read, since the arguments of an unknown function are likely to be unreadable too."""
    with located(place(token)):
        check_function(str(token))
    return token


def without_comments(text: str) -> str:
    """The text with spaces for its comments and for any quotes around it, so that the rest keeps its place."""
    if len(text) > LONGEST_TEXT:
        raise CardsearchError(f"the condition has {len(text):,} characters. Shorten it to {LONGEST_TEXT:,} or fewer.")
    text = re.sub(r"\r\n?", "\n", unfenced(plain(text)).translate(_SIGNS))

    def blank(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            raise _fault_at(text, comment.start(), "this comment never ends. Close it with */.")
        return comment["label"] or re.sub(".", " ", comment[0])

    code = _COMMENT.sub(blank, text)
    return re.sub("[\"'`]", " ", code) if _IN_QUOTES.fullmatch(code.strip()) else code


def _explain(code: str, error: UnexpectedInput) -> CardsearchError:
    expected = error.accepts if isinstance(error, UnexpectedToken) else getattr(error, "allowed", ())
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    index = len(code.rstrip()) if ended else error.pos_in_stream or 0
    word = "" if ended else next(re.finditer(r"[\w.]+|[=<>&|]+|\S", code[index:]))[0]
    before = code[:index]
    unclosed = before.count("(") - before.count(")")
    if word in ("=", "<", ">") and (pair := code[index - 1 : index + 1]) in _MEANT:
        word, index = pair, index - 1
    if word in _MEANT and "LENGTHS" not in expected:
        cure = f"Write `{_MEANT[word]}` instead."
    elif word == ")" and not unclosed:
        cure = "Remove it, or add the ( that it closes."
    elif re.fullmatch(r"[0-9]*\.[0-9]+", word):
        cure = "Numbers are whole: for hcp(west) > 7.5, write 2 * hcp(west) > 15."
    elif ended and re.search(r"[\w)]\Z", before) and "RPAR" in expected and unclosed:
        cure = "Close each ( with a )."
    elif "COLON" in expected and before.count("?") > before.count(":"):
        cure = "A ? needs its colon: test ? this : that."
    elif "AND" in expected:
        cure = "Join the parts with `and`, `or` or an operator such as >=" + (", or add a )." if unclosed else ".")
    else:
        cure = next((cure for kind, cure in _EXPECTED.items() if kind in expected), _EXPECTED["WORD"])
    cause = "the condition stops short" if ended else f"{quoted(word)} does not belong here"
    return _fault_at(code, index, f"{cause}. {cure}")


def place_at(text: str, index: int) -> str:
    line, column = text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)
    return place(Token("PLACE", "", line=line, column=column))


def _fault_at(text: str, index: int, message: str) -> CardsearchError:
    return CardsearchError(f"{place_at(text, index)}: {message}")
