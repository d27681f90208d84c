"""One played card in a player's words: what it was worth on what was known, and what came of it."""

from collections.abc import Iterator

from cardsearch.analysis.breakdown import Lie
from cardsearch.analysis.judgement import Choice, Judgement
from cardsearch.analysis.pricing import Fault
from cardsearch.analysis.replay import PlayedCard, Record
from cardsearch.core.figures import Bounds, Figure
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.numbers import UNKNOWN, bounds_text, chance_text, counted, figure_text
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.cards import card_symbol, cards_in, suit_of
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.view import Objective

_UNITS = {
    Objective.TRICKS: "tricks",
    Objective.SCORE: "in score",
    Objective.IMPS: "IMPs",
    Objective.MATCHPOINTS: "of the matchpoints",
}
_VERDICTS = {
    "punished mistake": "costly error",
    "lucky mistake": "error that did not cost",
    Choice.BEST: "bad luck",
    Choice.WITHIN_MARGIN: "bad luck",
    Choice.WITHIN_ERROR: "too close to call",
    Choice.DISPUTED: "unclear",
}


def verdict(card: PlayedCard) -> str:
    """The choice, set beside what came of it, as programs read it."""
    if card.choice is Choice.MISTAKE:
        return "punished mistake" if card.hurt else "lucky mistake"
    return "bad luck" if card.hurt and card.choice in (Choice.BEST, Choice.WITHIN_MARGIN) else card.choice.value


def verdict_text(card: PlayedCard) -> str:
    """For a card that matters. An error that cost a trick was costly, even where the contract survived it."""
    if card.fault and card.hindsight and card.hindsight.tricks:
        return _VERDICTS["punished mistake"]
    return _VERDICTS.get(name := verdict(card), name)


def named(record: Record, card: PlayedCard) -> str:
    hand = "dummy" if card.seat is record.stakes.dummy else card.seat.word
    return f"{hand}'s {card_symbol(card.card)} at trick {card.trick}"


def as_known(record: Record, card: PlayedCard) -> str:
    """Such as `♦A was better: with the ♦Q, the chance of making it falls from 80% to 68%, single dummy`."""
    judgement, fault = card.judgement, card.fault
    if judgement is None:
        return UNKNOWN
    if fault:
        return f"{card_symbol(card.legal[fault.better])} was better: {_loss(record, card, judgement)}"
    if not judgement.cost.amount:
        return f"nothing was {'much ' * (judgement.choice is not Choice.BEST)}better, {_measure(judgement.in_belief)}"
    return f"{card_symbol(card.legal[judgement.cost.best])} may be better: {_loss(record, card, judgement)}"


def why(record: Record, card: PlayedCard) -> Iterator[str]:
    """Sentences on an error."""
    judgement, fault = card.judgement, card.fault
    assert judgement
    assert fault
    loss = _loss(record, card, judgement)
    yield f"{loss[0].upper()}{loss[1:]}."
    if fault.imps and fault.imps.value <= 0:
        yield "At teams it would have been no error."
    if fault.lie:
        yield f"The {card_symbol(card.legal[fault.better])} gains mostly when {_lie(fault.lie)}."
    if card.hindsight:
        yield f"At the table the {card_symbol(card.card)} {in_hindsight(record, card)}."


def imps_text(card: PlayedCard) -> str:
    """The cost of an error, if it has one in IMPs."""
    if card.fault is None or (imps := card.fault.imps) is None or imps.value <= 0:
        return ""
    assert card.judgement
    bound = card.fault.extra_tricks is None and not card.judgement.cost.exact
    return f"{'at least ' if bound else 'about ' * imps.proved}{figure_text(imps, SCALES[Objective.IMPS])} IMPs"


def proved_by_lines(card: PlayedCard) -> str:
    """What lines proved of the played card, of the card that it is measured against, and of its best rival."""
    judgement = card.judgement
    if judgement is None or (brackets := judgement.brackets) is None or (card.fault and card.fault.extra_tricks):
        return ""
    played = card.legal.index(card.card)
    rivals = {
        action: makes(brackets.lows[action])
        for action in (judgement.cost.best, brackets.rival)
        if action is not None and action != played and brackets.lows[action]
    }
    each = {played: makes(brackets.lows[played], brackets.high), **rivals}
    return "".join(f"; {card_symbol(card.legal[action])} {text}" for action, text in each.items())


def makes(low: float, high: Figure | None = None) -> str:
    scale = SCALES[Objective.CONTRACT]
    if low == 1:
        return "is certain"
    if high and high.proved and high.value - low <= scale.tolerance:
        return f"makes {figure_text(high, scale)}"
    bounds = Bounds(Figure(low) if low else None, high if high and high.value < 1 else None)
    return f"makes {bounds_text(bounds, scale)}" if bounds.low or bounds.high else "has no line yet"


def better_line(card: PlayedCard) -> LineText | None:
    """For a card that was blamed, the best line after another, if it beats the card's own."""
    line = card.judgement and card.judgement.brackets and card.judgement.brackets.line
    return LineText(line) if isinstance(line, Account) else None


def in_hindsight(record: Record, card: PlayedCard, cure: bool = False) -> str:
    """What the card did on the real deal. With `cure`, a card that would have done better is named."""
    hindsight, need = card.hindsight, record.stakes.need
    if hindsight is None:
        return UNKNOWN
    if not (lost := hindsight.tricks):
        return "cost nothing"
    declaring, best = card.seat.side == record.stakes.declarer.side, card_symbol(hindsight.best)
    could_have = hindsight.taken + (lost if declaring else -lost)
    made = None if record.result is None else record.result >= need
    if need != NO_TARGET and (hindsight.taken >= need) != (could_have >= need):
        if declaring:
            cost, saving = "gave the defenders a chance" if made else "cost the contract", "makes it"
        else:
            cost, saving = "gave declarer a chance" if made is False else "let the contract make", "beats it"
        return cost + f"; the {best} {saving}" * cure
    if need == NO_TARGET or record.stakes.contract is None:
        verb, noun = "cost", "trick"
    elif hindsight.taken >= need:
        verb, noun = "cost" if declaring else "gave away", "overtrick"
    else:
        verb, noun = "cost", "extra undertrick"
    tricks = counted(lost, noun) if lost > 1 else f"a{'n' * (noun != 'trick')} {noun}"
    return f"{verb} {tricks}" + f", which the {best} saves" * cure


def _measure(single_dummy: object) -> str:
    return "single dummy" if single_dummy else "double dummy"


def _loss(record: Record, card: PlayedCard, judgement: Judgement) -> str:
    played = f"the {card_symbol(card.card)}"
    if card.fault and card.fault.extra_tricks:
        return f"{played} {_extra_tricks(card.fault)}"
    objective, cost = record.start.objective, judgement.cost
    scale, measure = SCALES[objective], _measure(judgement.in_belief)
    figure = Figure.measured(cost.amount, cost.stderr)
    amount = figure_text(figure, scale) if cost.exact else bounds_text(Bounds(low=figure), scale)
    if objective is not Objective.CONTRACT:
        return f"{played} loses {amount} {_UNITS[objective]} on average, {measure}"
    aim = "making" if card.seat.side == record.stakes.declarer.side else "beating"
    chance = f"with {played}, the chance of {aim} it falls"
    if not judgement.in_belief:
        best, own = (judgement.averages[action] for action in (cost.best, card.legal.index(card.card)))
    elif cost.exact and judgement.belief.exact:
        best, own = (Figure(judgement.belief.least + gain) for gain in (cost.amount, 0))
    else:
        return f"{chance} by {amount}, {measure}"
    return f"{chance} from {chance_text(best)} to {chance_text(own)}, {measure}"


def _extra_tricks(fault: Fault) -> str:
    assert fault.extra_tricks
    if fault.single_dummy:
        return "takes fewer tricks on average, single dummy"
    share = fault.extra_tricks
    return f"gives away a trick on {'every layout' if share == Figure(1) else f'{chance_text(share)} of layouts'}"


def _lie(lie: Lie) -> str:
    first, *others = cards_in(lie.cards)
    if not others:
        return f"{lie.seat.word} has the {card_symbol(first)}"
    least, most, suit = lie.counts[0], lie.counts[-1], suit_of(first).word
    if least:
        return f"{lie.seat.word} began with {least} or more {suit}"
    return f"{lie.seat.word} began with {f'at most {counted(most, suit[:-1])}' if most else f'no {suit}'}"
