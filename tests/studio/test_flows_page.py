from urllib.parse import quote

MARKUP = "<img src=x onerror=alert(1)> & <b>bold</b>"


def open_flow(page, file):
    page.text("h1")
    page.go(f"flows?file={quote(file)}")
    page.text(".flow-detail header", file)


def test_a_failure_shows_its_reason_its_picture_and_its_line_as_text(page, add_flow):
    file = add_flow(
        "marked",
        f"""\
        name: "{MARKUP}"
        steps:
          - launch
          - assert: {{ visible: "{MARKUP}", timeoutMs: 100 }}
          - tap: Sign in
        """,
    )
    open_flow(page, file)
    page.press("r")
    for _ in ("as it ran", "as it is stored"):
        page.text(".flow-detail .badge", "Failed")
        assert page.text(".flow-detail h2") == MARKUP
        assert MARKUP in page.text(".step-fail", "nothing on the screen matches")
        assert (page.count(".step-pass"), page.count(".step-skipped")) == (1, 1)
        page.wait("document.querySelector('.flow-shot img')?.naturalWidth > 100")
        assert page.count("main b, main img:not(.flow-shot img)") == 0
        page.js("window.old = true")
        page.send("Page.reload")
        page.wait("!window.old")
    page.click(".segmented label", "Source")
    assert "timeoutMs: 100" in page.text(".flow-source .failed")


def test_steps_show_as_they_happen_and_a_stopped_run_is_no_pass(page, shop, add_flow):
    file = add_flow("endless", "steps: [launch]")
    shop.json("flow", file)
    add_flow("endless", "steps:\n- launch\n- assert: { visible: Never, timeoutMs: 300000 }")
    open_flow(page, file)
    page.text(".flow-detail .badge", "Edited since")
    page.click("button.primary", "Run")
    page.text(".flow-detail .badge", "Running")
    page.text(".step-pass", "launch")
    page.click("button", "Stop")
    assert page.texts(".flow-detail .badge", "Unfinished") == page.texts(".flow-detail .badge")
    # The device is free again.
    page.click("[role=option] [title$='smoke.yaml']")
    page.click("button.primary", "Run")
    page.text(".flow-detail .badge", "Running")
    page.gone(".flow-detail .badge", "Running")
    assert page.texts(".flow-detail .badge") == ["Passed"], page.text(".flow-run")


def test_the_keyboard_filters_and_chooses_and_a_broken_file_says_why(page, add_flow):
    open_flow(page, add_flow("zz-typo", "tags: [zz]\nsteps:\n- tapp: Sign in"))
    page.type("input[type=search]", "catalogue")
    page.press("Tab")
    page.press("End")
    page.text(".flow-detail h2", "search")
    assert page.texts("[role=option] .truncate:not(.flow-tags)") == ["browse", "search"]
    page.type("input[type=search]", "zz")
    page.click("[role=option]", "zz-typo")
    page.click("button.primary", "Run")
    assert "zz-typo.yaml:3" in page.text(".flow-detail .error", "tapp")
    assert page.texts(".flow-detail .badge") == ["No verdict"]
