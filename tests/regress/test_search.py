"""The search for a culprit, on histories that are lists."""

import asyncio
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squiggle.model.speed import Sample
from squiggle.regress.revisions.search import judge, search


def searched(verdicts, second_opinions=()):
    tried = []

    async def attempt(place, confirming):
        tried.append(place)
        return dict(second_opinions).get(place, verdicts[place]) if confirming else verdicts[place]

    return asyncio.run(search(len(verdicts), attempt)), tried


@given(st.integers(1, 40), st.integers(1, 40), st.sets(st.integers(1, 78)))
def test_the_culprit_is_named_only_if_it_and_its_parent_ran(good, bad, broken):
    verdicts = ["good"] * good + ["bad"] * bad
    for place in broken & set(range(len(verdicts) - 1)):
        verdicts[place] = "skipped"
    found, tried = searched(verdicts)
    assert good in found.suspects
    if "skipped" in verdicts[good - 1 : good + 1]:
        assert found.outcome == "ambiguous"
        assert {verdicts[place] for place in found.suspects[:-1]} == {"skipped"}
    else:
        assert (found.outcome, list(found.suspects), tried[-2:]) == ("found", [good], [good, good - 1])
    if "skipped" not in verdicts:
        assert len(tried) <= 4 + math.ceil(math.log2(len(verdicts) - 1))


@pytest.mark.parametrize(
    ("verdicts", "outcome"),
    [
        ("good good", "bad-passes"),
        ("bad bad", "good-fails"),
        ("good skipped", "untestable"),
        ("skipped bad", "untestable"),
    ],
)
def test_the_ends_are_checked_first(verdicts, outcome):
    assert searched(verdicts.split())[0] == (outcome, ())


@pytest.mark.parametrize("second", [{2: "good"}, {1: "bad"}, {2: "skipped"}, {1: "skipped"}])
def test_a_second_run_that_disagrees_leaves_no_culprit(second):
    assert searched(["good", "good", "bad", "bad"], second)[0].outcome == "unconfirmed"


@pytest.mark.parametrize(
    ("times", "runs", "budget", "judgement", "used"),
    [
        ([500], 1, 1000, "good", 1),
        ([2000], 1, 1000, "bad", 1),
        ([9000], 1, None, "good", 1),
        ([1050, 700, 720, 710, 700], 1, 1000, "good", 3),
        ([1000] * 9, 1, 1000, "good", 5),
        ([1001] * 9, 1, 1000, "bad", 5),
        ([500, 510, 520], 3, 1000, "good", 3),
        ([500, None, 500], 3, 1000, "bad", 2),
    ],
)
def test_a_time_near_the_budget_is_run_again(times, runs, budget, judgement, used):
    left = iter(times)

    async def run():
        ms = next(left)
        return Sample(run_id="", status="pass" if ms else "fail", flow_ms=ms or 1)

    finding = asyncio.run(judge(run, runs, budget))
    assert (finding.judgement, len(finding.runs_ms)) == (judgement, used)
