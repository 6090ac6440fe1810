import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import SENTENCE

import cijie

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture
def page(address):
    """On a phone's width. Afterwards: it asked only our server, and no script failed."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        permissions = ["clipboard-read", "clipboard-write"]
        opened = browser.new_page(viewport={"width": 360, "height": 700}, permissions=permissions)
        urls, errors = [], []
        opened.on("request", lambda request: urls.append(request.url))
        opened.on("pageerror", lambda error: errors.append(error))
        opened.goto(address)
        yield opened
        browser.close()
    assert errors == [url for url in urls if not url.startswith(address)] == []


def row(page, criterion):
    return page.locator(f"tr:has(th:text-is('{criterion}')) td")


def test_by_keyboard_from_text_to_clipboard(page):
    expect(row(page, "pku").first).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(SENTENCE * 3)
    for key in ("Tab", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    page.keyboard.insert_text("学习中文")
    expect(page.get_by_label("Model")).to_have_value("accurate")
    cuts = cijie.Segmenter("accurate", words=["学习中文"]).compare(SENTENCE * 3)
    for criterion, tokens in cuts.items():
        expect(row(page, criterion)).to_have_text([token.text for token in tokens])
    assert set(page.locator("td.disputed").all_inner_texts()) == {"北京大学", "北京", "大学"}
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Copied the as cut.")
    assert page.evaluate("navigator.clipboard.readText()").split() == [t.text for t in cuts["as"]]


def test_markup_stays_text_and_doubt_is_marked(page):
    markup = "<script>document.title='x'</script><img src=x>"
    page.get_by_label("Dictionary").fill(markup)
    page.get_by_label("Text").fill(f"{markup}魑罍餮杳氽旮佤嚟")
    expect(row(page, "pku").first).to_have_text(markup)
    assert page.locator("#result script, #result img").count() == 0
    assert page.locator("td.doubtful").count() > 0
