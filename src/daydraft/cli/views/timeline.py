"""The day in clock order."""

from rich.text import Text

from daydraft.cli.terminal import clean, plain
from daydraft.cli.views import draft
from daydraft.cli.views.formatter import Formatter
from daydraft.cli.views.layout import Lines, Row, padded, widest
from daydraft.state.result import Result


def timeline(result: Result, fmt: Formatter) -> Lines:
    yield draft.load_heading(result, fmt)
    yield ""
    cards = {card.id: card for card in result.cards}
    blocks = sorted([*result.background, *result.timeline], key=lambda block: block.start.timestamp())
    digits = widest([draft.number(block.card_id or "") for block in blocks])
    last_reason = ""
    for block in blocks:
        card = cards.get(block.card_id or "")
        number = padded(draft.number(block.card_id or ""), digits, right=True)
        mark = ("✓", "green") if card and card.status == "accepted" else " "
        lead = Text.assemble(
            "  ", (fmt.span(block), "" if card else "dim"), "  ", (number, "bold cyan"), " ", mark, " "
        )
        style = "bold" if card else "dim strike" if block.kind == "skipped" else "blue"
        title = Text.assemble((clean(block.title or fmt("draft.busy")), style))
        notes = [f"{block.part}/{block.parts}"] * (block.parts > 1) + [fmt("timeline.pinned")] * block.pinned
        if block.kind in ("focus", "skipped"):
            notes.append(fmt(f"timeline.{block.kind}"))
        yield Row(lead, title, plain(" · ".join(notes), "dim"))
        if card and not block.pinned and block.reason != last_reason:
            yield Row(" " * lead.cell_len, plain(block.reason, "dim"))
        last_reason = block.reason
    if not blocks:
        yield Row("  ", fmt.text("timeline.empty", "dim"))
