"""What all pages share, and what each says when there is nothing to show."""

from contextlib import ExitStack

from support.browsing import studio_of


def test_the_token_leaves_the_address_and_outlasts_a_reload(chromium, blank):
    with chromium.page(blank[1]) as page:
        page.text("h1", "Flows")
        assert page.js("location.hash") == "#/flows"
        page.js("window.old = true")
        page.send("Page.reload")
        page.wait("!window.old && document.querySelector('h1') !== null")


def test_a_browser_without_the_link_is_told_what_to_do(chromium, blank):
    with chromium.page(blank[1].partition("#")[0]) as page:
        assert "Open the link that squiggle studio printed" in page.text(".error")
        assert page.count("nav") == 0


def test_each_empty_page_names_a_command_and_loads_nothing_more(chromium, blank):
    expected = {
        "2": ["squiggle flow --capture login"],
        "4": ["squiggle bench FLOW", "squiggle flows", "squiggle card"],
        "5": ["squiggle record NAME"],
        "6": ["squiggle init --mcp"],
    }
    with chromium.page(blank[1]) as page:
        for key, commands in expected.items():
            page.press(key)
            for command in commands:
                page.text(".empty .copyable", command)
        origin = blank[1].partition("#")[0]
        assert [url for url in page.requests if not url.startswith(origin) or "plotly" in url] == []


def test_the_theme_follows_the_system_until_it_is_switched(chromium, blank):
    with chromium.page(blank[1]) as page:

        def is_dark():
            return page.js("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)) < 50")

        page.theme("dark")
        assert is_dark()
        page.click(".sidebar footer button")
        assert not is_dark()


def test_a_studio_that_has_ended_says_so(chromium, blank):
    with ExitStack() as running:
        link = running.enter_context(studio_of(blank[0]))
        with chromium.page(link) as page:
            page.go("performance?view=queries")
            page.text(".query-result .empty")
            running.close()
            page.click("button", "Run")
            assert "Run squiggle studio again" in page.text(".error")
