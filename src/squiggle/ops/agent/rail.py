"""`squiggle agent config`."""

from squiggle.agent.rail.config import AGENT_CONFIG
from squiggle.agent.rail.rules import DEFAULT_LINKS, Rail
from squiggle.model.durations import parse_duration
from squiggle.ops.catalogue.agent import RailReport, Ruling, ShowRail
from squiggle.ops.context import Context


def report(context: Context, given: ShowRail) -> RailReport:
    rail = Rail.of(context.project(given))
    rulings = [
        *(Ruling(subject=name, rule=rail.denies_words([name])) for name in given.control),
        *(Ruling(subject=route, rule=rail.denies_route(route)) for route in given.route),
        *(Ruling(subject=link, rule=rail.denies_link(link)) for link in given.link),
    ]
    return RailReport(
        status="denied" if any(each.rule for each in rulings) else "ok",
        file=AGENT_CONFIG,
        file_exists=(rail.root / AGENT_CONFIG).exists(),
        defaults={name: list(words) for name, words in rail.defaults.items()},
        default_links=list(DEFAULT_LINKS),
        deny=rail.config.deny,
        allow=rail.config.allow,
        budget_steps=rail.config.budget.steps,
        budget_seconds=parse_duration(rail.config.budget.time),
        rulings=rulings,
    )
