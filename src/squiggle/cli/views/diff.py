"""How two recordings differ, or what puts one outside its cohort."""

from pathlib import PurePath

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, Text, count
from squiggle.model.comparison import Cause, Difference, Outlier, Unit
from squiggle.ops.catalogue.recordings import Compared

_MOST_ROWS = 20
_MOST_CAUSES = 4
_MOST_ROUTES = 12
_CAUSES = {
    "parent": "only its parent rendered",
    "state": "its state changed",
    "context": "a context changed",
}


def show(terminal: Terminal, result: Compared) -> None:
    name = Span(PurePath(result.recording).stem, "strong")
    if result.cohort is None:
        terminal.line(
            name, " ", terminal.mark("arrow"), " ", Span(PurePath(result.other or "").stem, "strong")
        )
        _show_differences(terminal, result)
    else:
        terminal.line(name, f" against {count(len(result.cohort), 'run')}")
        _show_outliers(terminal, result.outside or [])
    for note in result.notes:
        terminal.status("info", note)


def _show_differences(terminal: Terminal, result: Compared) -> None:
    sections = {
        "Renders": result.renders,
        "Routes": result.routes,
        "Requests": result.network,
        "Spans": result.spans,
        "Actions": result.actions,
        "Store changes": result.store,
        "Uncaught errors": result.errors,
    }
    for title, rows in sections.items():
        if rows:
            terminal.heading(title)
            terminal.table([_row(terminal, row) for row in rows[:_MOST_ROWS]], right={1, 3, 4})
        if len(rows) > _MOST_ROWS:
            terminal.truncated(f"{len(rows) - _MOST_ROWS} smaller changes", "--json has them all.")
    if order := result.route_order:
        terminal.heading("Order of routes")
        pairs = enumerate(zip(order.before, order.after, strict=False))
        same = next((at for at, (a, b) in pairs if a != b), min(len(order.before), len(order.after)))
        sides = (("before", order.before), ("after", order.after))
        terminal.fields([(label, _routes(terminal, routes, max(0, same - 2))) for label, routes in sides])
    if not result.changed:
        terminal.status("ok", "No change in renders, routes, requests, spans, actions or stores.")


def _routes(terminal: Terminal, routes: list[str], start: int) -> str:
    dots, end = terminal.mark("ellipsis").text, start + _MOST_ROUTES
    shown = [*[dots] * (start > 0), *routes[start:end], *[dots] * (end < len(routes))]
    return f" {terminal.mark('arrow').text} ".join(shown) or "none"


def _row(terminal: Terminal, row: Difference) -> list[Text]:
    return [
        [terminal.shorten(row.name, 70), _kind(row.unit)],
        _amount(row.before, row.unit),
        terminal.mark("arrow"),
        _amount(row.after, row.unit),
        Span(
            ("+" if row.delta > 0 else "") + _amount(row.delta, row.unit), "warn" if row.delta > 0 else "dim"
        ),
        Span(row.source or "", "accent"),
        Span(_why(row.why), "dim"),
    ]


def _show_outliers(terminal: Terminal, outliers: list[Outlier]) -> None:
    if not outliers:
        terminal.status("pass", "Every number is inside the cohort.")
        return
    terminal.heading("Outside every run")
    for each in outliers[:_MOST_ROWS]:
        value = Span(_amount(each.value, each.unit), "bad")
        source = Span(each.source or "", "accent")
        terminal.status(
            "fail",
            f"{each.category} ",
            Span(each.name, "strong"),
            _kind(each.unit),
            ": ",
            value,
            "  ",
            source,
            indent=2,
        )
        terminal.line("    ", _against(each))
        if each.why:
            terminal.line("    ", Span(_why(each.why), "dim"))
    if len(outliers) > _MOST_ROWS:
        terminal.truncated(f"{len(outliers) - _MOST_ROWS} smaller changes", "--json has them all.")


def _against(each: Outlier) -> str:
    if not each.max and each.unit != "ms":
        did = "took this route" if each.category == "routes" else "had it"
        return f"new: none of the {each.count} runs {did}"
    low, high = _amount(each.min, each.unit), _amount(each.max, each.unit)
    usual = (
        f"all had {low}" if low == high else f"had {low} to {high}, median {_amount(each.median, each.unit)}"
    )
    ratio = f", so this is {each.value / each.max:.1f}× the most" if each.value >= each.max * 1.1 > 0 else ""
    return f"the {each.count} runs {usual}{ratio}"


def _kind(unit: Unit) -> Span:
    return Span(f" {unit}" if unit in ("mounts", "updates") else "", "dim")


def _amount(value: float, unit: Unit) -> str:
    number = f"{value:,.1f}".removesuffix(".0")
    return f"{number} ms" if unit == "ms" else number


def _why(causes: list[Cause]) -> str:
    told = (
        f"{_CAUSES.get(each.cause, f'{each.cause} changed')} (+{_amount(each.more, 'count')})"
        for each in causes[:_MOST_CAUSES]
    )
    return ", ".join(told)
