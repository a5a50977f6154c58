"""Performance and Product."""

from support.browsing import studio_of
from support.histories import History, Script

MARKUP = '<a href="x">a</a><br>&lt;%{x}'


def test_wasted_renders_are_those_of_the_report(chromium, used):
    app, link = used
    report = app.json("perf", "report", "--limit", 10)
    with chromium.page(link) as page:
        page.go("performance")
        totals = report["totals"]
        page.text(".findings header", f"{totals['wastedRenders']:,} of {totals['renders']:,} renders")
        assert page.texts(".findings td strong") == [each["name"] for each in report["findings"]]


def test_sql_is_run_saved_and_deleted(chromium, used):
    app, link = used
    with chromium.page(link) as page:
        page.go("performance?view=queries")
        page.text(".query-result td", "checkout")
        page.type("textarea", "select nothing from sessions")
        page.press("Control+Enter")
        page.text(".query-result .error", "nothing")

        query = f"select '{MARKUP}' as \"<b>\", null as unknown, count(*) as runs from sessions"
        page.type("textarea", query)
        page.type(".queries input", "mine")
        page.press("Enter")
        page.text("[role=option][aria-selected=true]", "mine")
        assert page.texts(".query-result :is(th, td)") == ["<b>", "unknown", "runs", MARKUP, "null", "2"]
        assert (app.dir / "queries" / "mine.sql").read_text() == f"{query}\n"

        page.click("[role=option]", "errors")
        page.type(".queries input", "mine")
        page.press("Enter")
        page.text(".query-result .error", "exists")
        page.click("[role=option]", "mine")
        assert page.js("document.querySelector('textarea').value") == query
        page.click("button", "Delete")
        page.gone("[role=option]", "mine")
        assert not (app.dir / "queries" / "mine.sql").exists()


def test_product_charts_draw_the_reports_numbers(chromium, used):
    app, link = used
    app.call("product funnel define", name="buy", steps=["/sign-in", "added_to_cart", "order_placed"])
    screens = app.call("product screens", limit=10).screens
    with chromium.page(link) as page:
        page.go("product")
        assert page.text(".stats dd") == "2"
        assert page.texts(".product-screens .ytick") == [screen.name for screen in screens]
        assert [text.strip() for text in page.texts(".product-funnel .bartext")] == [
            "2 · 100%",
            "1 · 50%",
            "1 · 50%",
        ]
        assert page.text(".product-retention .heatmap-label") == "100%"
        assert page.count(".modebar-btn") == 0

        label = "getComputedStyle(document.querySelector('.product-screens .ytick text')).fill"
        page.theme("dark")
        page.wait(f"{label} === getComputedStyle(document.body).color && {label}.startsWith('rgb(236')")

        page.click(".segmented label", "People")
        assert "2 other sessions" in page.text(".empty", "No session")


def test_an_apps_text_is_no_markup_in_a_chart(chromium, tmp_path):
    app = History(tmp_path)
    app.keep(Script().visit(MARKUP).visit("007", 5000).tap(after=5000).idle(2000), "by-hand")
    with studio_of(app) as link, chromium.page(link) as page:
        page.go("product")
        assert set(page.texts(".product-screens .ytick")) == {MARKUP, "007"}
        assert "dead taps" in page.text(".product-friction .bartext")
        page.hover(".product-screens .point path")
        assert page.text(".product-screens .hovertext") in (MARKUP, "007")
        assert page.count(".chart a") == 0
