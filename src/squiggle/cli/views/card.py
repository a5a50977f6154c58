"""`card` and `cards`."""

from difflib import get_close_matches

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, Text, count, duration
from squiggle.cli.views import suite
from squiggle.cli.views.legibility import score_span
from squiggle.model.card import METRICS, Card, Measure, ScreenCard
from squiggle.model.gate import LABELS
from squiggle.model.results import Update
from squiggle.ops.catalogue.gates import CardResult, PastCards


def follow(terminal: Terminal, update: Update) -> None:
    suite.follow(terminal, update)


def show(terminal: Terminal, result: CardResult) -> None:
    card = result.card
    terminal.line()
    _show_screens(terminal, card)
    terminal.line()
    for flow in card.flows:
        if flow.status != "pass":
            terminal.status("fail", Span(flow.flow, "strong"), ": ", flow.problem or flow.status)
    for screen in card.screens:
        for fault in _faults(screen, card):
            terminal.status("fail", Span(screen.screen, "strong"), ": ", fault)
    if result.error and result.error.remedy:
        terminal.suggest(result.error.remedy)
    verdict = Span("Green", "good") if card.green else Span("Not green", "bad")
    facts = terminal.details(*_tallies(card), card.revision if card.commit else None)
    terminal.status("pass" if card.green else "fail", verdict, "  ", facts)
    if not any(each.status for screen in card.screens for each in screen.measures):
        terminal.status(
            "info", Span('No screen has a budget. Set some under "budgets" in the config.', "dim")
        )


def _tallies(card: Card) -> list[str]:
    judged = [each.status for screen in card.screens for each in screen.measures if each.status]
    passed = sum(flow.status == "pass" for flow in card.flows)
    return [
        f"{passed}/{count(len(card.flows), 'flow')} passed",
        f"{judged.count('held')}/{count(len(judged), 'budget')} held",
        f"legibility {score_span(card.legibility.score).text}",
    ]


def _show_screens(terminal: Terminal, card: Card) -> None:
    scores = {each.screen: each.score for each in card.legibility.screens}
    rows: list[list[Text]] = [
        [
            terminal.mark("fail" if not screen.holds else "pass" if _has_budget(screen) else "dot"),
            screen.screen,
            str(screen.visits),
            *map(_cell, screen.measures),
            score_span(scores.get(screen.screen)),
        ]
        for screen in card.screens
    ]
    if rows:
        headers = ("", "screen", "visits", *(LABELS[metric] for metric in METRICS), "legibility")
        terminal.table(rows, headers=headers, right=range(2, len(headers)))
    if unvisited := sorted(scores.keys() - {each.screen for each in card.screens}):
        names = terminal.shorten(", ".join(unvisited), max(terminal.abilities.width - 24, 30))
        terminal.line("  ", Span(f"No flow visits {names}", "dim"))


def _has_budget(screen: ScreenCard) -> bool:
    return any(each.status for each in screen.measures)


def _amount(measure: Measure, number: float | None) -> str:
    unit = " ms" if measure.metric == "settleMs" else ""
    return "-" if number is None else f"{number:,.10g}{unit}"


def _cell(measure: Measure) -> Text:
    value = _amount(measure, measure.value)
    if measure.limit is None:
        return value
    limit = Span(f" / {measure.limit:,.10g}", "dim")
    return [Span(value, "plain" if measure.status == "held" else "bad"), limit]


def _faults(screen: ScreenCard, card: Card) -> list[str]:
    if not screen.visits:
        near = get_close_matches(screen.screen, [each.screen for each in card.screens if each.visits], n=1)
        return ["it has a budget, and no flow visited it." + (f" Did you mean {near[0]}?" if near else "")]
    return [
        f"{LABELS[each.metric]} {_amount(each, each.value)}, over the budget of {_amount(each, each.limit)}."
        if each.status == "over"
        else f"{LABELS[each.metric]} could not be measured. Have each flow wait until the screen has loaded."
        for each in screen.measures
        if each.status in ("over", "unmeasured")
    ]


def show_past(terminal: Terminal, result: PastCards) -> None:
    if not result.cards:
        terminal.empty("No card has been recorded.", "squiggle card")
        return
    terminal.table(
        [
            [
                terminal.mark("pass" if card.green else "fail"),
                card.recorded_at[:16].replace("T", " "),
                card.revision,
                terminal.shorten(card.branch or "", 30),
                " ".join((card.device, *card.flags)),
                duration(sum(flow.duration_ms or 0 for flow in card.flows) if _all_passed(card) else None),
                terminal.details(*_tallies(card)),
            ]
            for card in result.cards
        ],
        headers=("", "UTC", "commit", "branch", "on", "flows' time", ""),
        right=(5,),
        indent=0,
    )
    if older := result.total - len(result.cards):
        terminal.truncated(count(older, "older card"), "`squiggle cards --limit N` lists more.", indent=0)


def _all_passed(card: Card) -> bool:
    return all(flow.status == "pass" for flow in card.flows)
