"""A recorded turn as an eval case: the turn, and what its draft should look like."""

from daydraft.domain.models.values import Json
from daydraft.state.result import Result
from daydraft.tracing.records import Record, dump

_CARD_FIELDS = {"title", "status", "minutes", "slot", "date"}


def case_of(record: Record) -> Json:
    """`expect` starts as what happened, and comes first, since it is the part to edit."""
    cards = [card.model_dump(mode="json", include=_CARD_FIELDS) for card in record.result.cards]
    expect = {
        "cards": cards,
        "other_cards": False,
        "warnings": sorted({w.code for w in record.result.warnings}),
    }
    return {"text": record.request.turn.text, "expect": expect, "turns": [dump(record)]}


def misses(expect: Json, result: Result) -> list[str]:
    """List how a result differs from `expect`. Only the fields that an expected card names count."""
    others = [card.model_dump(mode="json") for card in result.cards]
    found = []
    for wanted in expect.get("cards", []):
        match = next((card for card in others if wanted.items() <= card.items()), None)
        if match:
            others.remove(match)
        else:
            found.append(f"no card with {wanted}")
    if not expect.get("other_cards", True):
        found += [f"an unexpected card {card['title']!r}" for card in others]
    codes = {warning.code for warning in result.warnings}
    return found + [f"no warning {code}" for code in expect.get("warnings", []) if code not in codes]
