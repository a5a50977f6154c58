MARKUP = "<b>Find</b> the <img src=x> button"


def test_turns_show_as_an_agent_takes_them(page, shop):
    page.text("h1")
    page.go("agent")
    page.text(".page-agent :is(.empty, .stats)")

    shop.json("app", "act", "launch", "assert: { visible: Sign in }", "--reason", MARKUP)
    assert page.text(".agent-entry blockquote", "Find") == MARKUP
    assert page.texts(".agent-entry .step-pass code") == ["launch", "assert visible: Sign in"]
    assert page.count("main :is(b, img)") == 0

    shop.json("app", "act", "tap: { text: Sign inn, timeoutMs: 100 }", exits=1)
    assert "not-found" in page.text(".agent-escalation")
    assert page.text("[role=option] .badge") == "Escalated"
    assert page.text(".stats dd").startswith(f"{shop.json('agent', 'stats')['turns']:,}")

    page.click("[role=option]")
    page.press("ArrowDown")
    page.text(".agent-entry blockquote", "Find")
