"""Faults planted in the real app, in the real browser."""

import json

from support.apps import TRAP_SCREENS


def line_of(screen, text):
    rows = (TRAP_SCREENS / f"{screen}.tsx").read_text().splitlines()
    return next(number for number, row in enumerate(rows, 1) if text in row)


def test_a_hot_function_is_found_across_a_launch_and_without_the_prerequisite(shop):
    shop.write_flow("- launch\n- open: /traps/hot\n- tap: { id: warm }", name="warm")
    flow = shop.write_flow("- tap: { id: price }\n- launch", "prerequisite: ./warm.yaml")
    result = shop.json("perf", "profile", "--flow", flow, "--limit", 9999)
    hot = max(result["appFunctions"], key=lambda each: each["selfMs"])
    assert (hot["name"], hot["file"]) == ("priceEveryBasket", "src/app/traps/hot.tsx")
    assert hot["line"] == line_of("hot", "function priceEveryBasket")
    assert hot["lines"][0]["line"] == line_of("hot", "basket++")
    assert "warmTheCache" not in {each["name"] for each in result["appFunctions"]}
    assert result["notes"] == []

    saved = json.loads((shop.root / result["file"]).read_text())
    assert set(saved["samples"]) <= {node["id"] for node in saved["nodes"]}
    frame = next(
        node["callFrame"] for node in saved["nodes"] if node["callFrame"]["functionName"] == hot["name"]
    )
    assert (frame["url"], frame["lineNumber"]) == ((shop.root / hot["file"]).as_uri(), hot["line"] - 1)


def test_a_leak_is_found_and_no_secret_is_saved(shop, tmp_path):
    shop.passes("- launch\n- open: /traps/leak\n- assert: { visible: Leak }")
    shop.json("perf", "heap", "before", "--force")
    shop.passes("""
        - tap: { id: leak }
        - open: /traps/secret
        - type: { into: { id: password }, text: "zq7 sesame/9" }
        - tap: { id: leak }
        - open: /traps/requests
        - tap: { id: fetch }
        - assert: { visible: "fetch: 200" }
    """)
    after = shop.root / shop.json("perf", "heap")["file"]
    diff = shop.json("perf", "heapdiff", "before")
    assert (diff["growth"][0]["name"], diff["growth"][0]["countDelta"]) == ("LeakedReceipt", 50_000)
    assert "receiptArchive" in [hop["via"] for hop in diff["retainers"][0]["hops"]]

    saved = json.loads(after.read_text())["strings"]
    token = json.loads((shop.root / ".squiggle/local/identity.json").read_text())["token"]
    # The last two were never typed, so only the SDK knows them.
    for secret in ("zq7", "sesame", token, "hdr-9f8e7d6c5b4a3210", "key-5e6f7a8b9c0d1234"):
        assert [text for text in saved if secret in text] == []
    assert after.stat().st_mode & 0o077 == 0


def test_a_stored_error_gets_its_source_line(shop):
    run = shop.run("- launch\n- open: /traps/errors\n- tap: { id: handler }")
    top = shop.json("perf", "symbolicate", run["runId"])["stacks"][0]["frames"][0]
    assert (top["function"], top["file"]) == ("boom", "src/app/traps/errors.tsx")
    assert top["line"] == line_of("errors", "throw new")
