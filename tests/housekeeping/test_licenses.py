def test_lists_what_runs_and_not_what_develops(user):
    listed = {each["name"]: each["license"] for each in user.json("licenses")["packages"]}
    assert listed["click"] == "BSD-3-Clause"
    assert "yarl" in listed, "a dependency's dependency"
    assert not listed.keys() & {"pytest", "ruff", "squiggle-rn"}


def test_prints_one_licence_in_full(user):
    assert "Redistribution and use" in user.cli("licenses", "Click").stdout
