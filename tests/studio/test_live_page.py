import json
import time

import pytest


def on_screen(selector):
    return f".phone [data-selector={json.dumps(selector)}]"


@pytest.fixture
def live(page):
    page.text("h1")
    page.go("live")
    page.text(".graph-row")
    page.click("button", "Restart")
    page.wait("document.querySelectorAll('.trail li').length === 1")
    page.gone(".trail-outcome .loading")
    page.text(".graph-row", "Sign in")
    return page


def type_into(page, selector, text):
    page.click(on_screen(selector))
    page.send("Input.insertText", text=text)
    page.press("Enter")
    page.text(".trail li", f"type: {{ into: {selector}")


def test_pointing_gives_what_inspect_gives_and_typed_text_stays_text(live, shop):
    expected = next(each for each in shop.json("inspect")["items"] if each["kind"] == "button")
    live.hover(on_screen(expected["selector"]))
    assert live.text(".inspected .copyable code") == expected["selector"]
    assert expected["source"] in live.texts(".inspected dd")

    text = '<b>"${HOME}", \\${x} }</b>'
    type_into(live, "{ id: email }", text)
    live.text(".graph-row", text)
    assert live.count("main b") == 0

    live.click("button", "Press Enter")
    live.text(".trail li", "press: Enter")
    live.click(".segmented label", "Inspect")
    live.click(on_screen(expected["selector"]))
    live.click("button", "Assert visible")
    live.text(".trail li", "assert")
    assert live.count(".trail li", "tap") == 0


def test_a_click_counts_though_the_screen_changes_before_its_release(live, shop):
    with live.clicking(on_screen("{ id: password }")):
        shop.passes("- type: { into: { id: email }, text: meanwhile }")
        # Time for the new screen to reach the page, where nothing shows that it has.
        time.sleep(0.5)
    live.text(".graph-row", "meanwhile")
    assert live.js("document.activeElement.type") == "password"


def test_what_was_done_becomes_a_flow_that_passes_and_holds_no_secret(live, shop, add_flow):
    type_into(live, "{ id: email }", "ada@example.com")
    type_into(live, "{ id: password }", "correct-horse")
    live.click(on_screen("{ id: sign-in }"))
    live.text(on_screen("{ id: row-1 }"))
    live.click("button[aria-label='Scroll down']")
    live.text(".trail li", "down }")
    live.gone(on_screen("{ id: row-1 }"))
    live.click("button[aria-label='Scroll up']")
    live.text(".trail li", "up }")
    live.click(on_screen("{ id: row-1 }"))
    live.text(".graph-row", "Add to cart")
    live.text(".trail li", "row-1")
    live.gone(".trail-outcome .loading")
    live.click(".trail li:nth-child(7) button")
    live.type(".trail-panel input", "by-hand")
    live.press("Enter")
    assert "saved as" in live.text(".trail-saved, .trail-outcome .error")

    written = (shop.root / ".squiggle/flows/by-hand.yaml").read_text()
    assert "${PASSWORD}" in written
    assert "correct-horse" not in written + live.js("document.body.textContent")
    assert "row-1" not in written

    live.click(".trail-saved a")
    live.text(".flow-detail h2", "by-hand")
    live.click("button.primary", "Run")
    live.type(".flow-variable input", "correct-horse")
    live.press("Enter")
    live.text(".flow-detail .badge", "Passed")


def test_beginning_to_look_does_not_make_the_device_busy(page):
    page.text("h1")
    outcomes = page.js("""(async () => {
        const { call } = await import('/web/lib/api.js');
        const outcomes = [];
        for (const delay of [0, 1, 3, 8]) {
            const looking = new AbortController();
            call('mirror', {}, { signal: looking.signal }).catch(() => {});
            await new Promise((done) => setTimeout(done, delay));
            const acting = call('app act', { steps: ['hideKeyboard'], byHand: true });
            outcomes.push(await acting.then((acted) => acted.status, (error) => error.code));
            looking.abort();
        }
        return outcomes;
    })()""")
    assert outcomes == ["pass"] * 4
