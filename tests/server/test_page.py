"""The page in a real browser, against the real server."""

import contextlib
import csv
import functools
import io
import json
import re

import pytest
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect, sync_playwright
from samples import CHROMIUM, NAMED, NAMES, SENTENCE

import cijie
from cijie.cli.spreadsheets import as_text
from cijie.server.causes import CAUSES

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=60_000)

ODD = "魑罍餮杳氽旮佤嚟"
VIEWS = ["Words", "Standards", "Names", "Search terms", "Keywords"]


@pytest.fixture(scope="module")
def tab():
    """One tab for each locale, on a phone's width: a new one for each test would be slow."""
    with sync_playwright() as playwright:
        flags = ["--disable-quic", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield functools.cache(
            lambda locale: browser.new_page(
                viewport={"width": 360, "height": 800},
                locale=locale,
                permissions=["clipboard-read", "clipboard-write"],
                reduced_motion="reduce",
            )
        )
        browser.close()


@pytest.fixture
def visit(tab):
    """Opens the page. Afterwards: it asked only its own server, and no script failed."""
    faults, undo = [], contextlib.ExitStack()

    def visit(address, path="/", locale="en-GB"):
        def note_stray(request):
            if not request.url.startswith((address, "data:", "blob:")):
                faults.append(request.url)

        page = tab(locale)
        for event, listener in [("request", note_stray), ("pageerror", lambda e: faults.append(e))]:
            page.on(event, listener)
            undo.callback(page.remove_listener, event, listener)
        page.goto(address + path)
        undo.callback(page.evaluate, "sessionStorage.clear()")
        return page

    with undo:
        yield visit
    assert faults == []


@pytest.fixture
def page(visit, address):
    return settled(visit(address))


def settled(page, state="ready"):
    expect(page.locator("#output")).to_have_attribute("data-state", state)
    return page


def write(page, text, dictionary=None, state="ready"):
    if dictionary is not None:
        page.evaluate("document.getElementById('dictionary').open = true")
        page.locator("#words").fill(dictionary)
    page.locator("#text").fill(text)
    settled(page, state)


def show(page, view, state="ready"):
    page.get_by_role("radio", name=view, exact=True).check()
    settled(page, state)


def choose_file(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": content})


def words(page):
    return page.locator("#result .word")


def copied(page):
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("status")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {kind}").click()
    return download.value.path().read_bytes()


def nothing_to_take(page):
    expect(page.locator("#actions button:disabled")).to_have_count(3)


def notes(locator):
    return locator.evaluate_all("chips => chips.map(chip => chip.dataset.note ?? '')")


def test_by_keyboard_from_text_to_clipboard(page):
    page.locator("#text").press("Control+A")
    page.keyboard.insert_text(SENTENCE)
    for key in ("Tab", "a", "Tab", "m", "Tab", "Enter", "Tab"):
        settled(page).keyboard.press(key)
    page.keyboard.insert_text("学习中文 5 n")
    expected = cijie.Segmenter("accurate", "msr", words=["学习中文"]).cut(SENTENCE)
    expect(words(settled(page))).to_have_text(expected)
    expect(page.get_by_label("Model")).to_have_value("accurate")
    page.get_by_label("Tags").press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == " ".join(expected)


def test_each_view_gives_the_librarys_answer(page):
    text = f"😀{SENTENCE}王小明喜歡卷积神经网络"
    segmenter = cijie.Segmenter(words={"卷积": "nz"})
    write(page, text, "卷积 3 nz")
    for tagset in segmenter.tagsets:
        page.get_by_label("Tags").select_option(tagset)
        tagged = segmenter.tag(text, tagset)
        assert copied(settled(page)) == " ".join(f"{t.text}/{t.tag}" for t in tagged)
        assert [note.split()[0] for note in notes(words(page))] == [t.tag for t in tagged]

    show(page, "Standards")
    cuts = cijie.Segmenter("fast", words=["卷积"]).compare(text)
    for criterion, tokens in cuts.items():
        cells = page.locator(f"tr:has(th:text-is('{criterion}')) td")
        expect(cells).to_have_text([token.text for token in tokens])
    shared = set.intersection(*map(set, cuts.values()))
    disputed = {token.text for tokens in cuts.values() for token in set(tokens) - shared}
    assert set(page.locator("td.disputed").all_inner_texts()) == disputed != set()
    assert copied(page).split("\n\n") == [
        f"[{name}]\n{' '.join(t.text for t in tokens)}" for name, tokens in cuts.items()
    ]

    show(page, "Search terms")
    expect(page.get_by_label("Model")).to_have_value("open")
    assert copied(page).split() == segmenter.terms(text)
    page.get_by_label("Simplified and Traditional").select_option("keep")
    assert copied(settled(page)).split() == segmenter.terms(text, fold_script=False)

    show(page, "Keywords")
    keywords = cijie.keywords(text, segmenter=segmenter)
    expect(page.locator(".keyword")).to_have_text([keyword.text for keyword in keywords])
    assert json.loads(downloaded(page, "JSON")) == [
        {"keyword": keyword.text, "weight": keyword.weight} for keyword in keywords
    ]


def test_names_are_marked_with_their_types_in_words(page):
    text = f"{NAMED}\n\n岚知遥岚知遥<b>"
    found = cijie.Segmenter(words=NAMES).entities(text)
    write(page, text, "\n".join(f"{name}\t{tag}" for name, tag in NAMES.items()))
    show(page, "Names")
    labels = {"PER": "Person", "LOC": "Place", "ORG": "Organisation"}
    expect(page.locator("#result mark")).to_have_text([f"{e.text} {labels[e.type]}" for e in found])
    expect(page.locator(".legend b")).to_have_text(["Person", "Place", "Organisation"])
    shown = "\n\n".join(page.locator(".marked").all_text_contents())
    assert re.sub(" (Person|Place|Organisation)", "", shown) == text
    assert copied(page).split("\n") == [f"{e.text}/{e.type}" for e in found]
    assert json.loads(downloaded(page, "JSON")) == [
        {"name": e.text, "start": e.start, "end": e.end, "type": e.type} for e in found
    ]
    write(page, "。")
    expect(page.get_by_role("status")).to_have_text("No name was found")
    nothing_to_take(page)


def test_a_query_shows_what_it_matches(page):
    write(page, "😀這個軟件漲了0.3元\n\n零件 WiFi", "軟件")
    show(page, "Search terms")
    expect(page.locator(".marked .strong")).to_have_text(["WiFi"])
    expect(page.get_by_role("searchbox")).to_have_attribute("placeholder", "e.g. WiFi")
    page.get_by_role("searchbox").fill("软件 0.3 猫")
    expect(page.locator(".marked .strong")).to_have_text(["軟件", "0.3"])
    expect(page.locator(".marked .weak")).to_have_text(["件"])
    expect(page.locator(".marked")).to_have_text(["😀這個軟件漲了0.3元", "零件 WiFi"])
    expect(page.locator(".query-terms .strong")).to_have_text(["0.3", "软件"])
    expect(page.get_by_role("status")).to_have_text("The text has 6 of the query's 7 terms")
    page.get_by_label("Simplified and Traditional").select_option("keep")
    expect(page.locator(".query-terms .missing")).to_have_text(["软件", "软", "猫"])
    write(page, "。")
    expect(page.get_by_role("status")).to_contain_text("nothing to search for")


def test_a_slow_request_shows_as_busy_and_is_dropped_when_superseded(visit, service):
    page = settled(visit(service.address))
    for supersede in (
        lambda: page.locator("#text").fill(SENTENCE),
        lambda: page.get_by_label("Model").select_option("free"),
    ):
        write(page, "请等等", "等等", state="busy")
        assert service.held.begun.acquire(timeout=60)
        expect(page.get_by_role("status")).to_have_text("Working…")
        expect(page.locator("#result")).to_have_css("opacity", "0.3")
        nothing_to_take(page)
        supersede()
        assert service.held.dropped.acquire(timeout=60)
        assert copied(settled(page)).replace(" ", "") == page.locator("#text").input_value()


def test_a_stopped_server_and_a_proxys_error_page_leave_the_text_and_a_retry(visit, service):
    page = settled(visit(service.address))
    write(page, SENTENCE, "他们")
    choose_file(page, "词表.txt", "北京".encode())
    expect(page.locator("#dictionary summary")).to_contain_text("2 entries, 2 in this text")
    service.stop()
    write(page, SENTENCE, "学习中文", state="failed")
    expect(page.locator("#dictionary-count")).to_have_text("not read")
    page.get_by_role("button", name="Remove").press("Enter")
    expect(page.locator("#file-name")).to_be_empty()
    expect(page.get_by_role("button", name="Choose a file")).to_be_focused()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(words(page)).to_have_count(0)
    nothing_to_take(page)

    service.start(HTMLResponse("<h1>Bad Gateway</h1>", 502))
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_have_text(
        "The server did not answer properly (HTTP 502). Your text is kept."
    )
    expect(page.get_by_role("button", name="Try again")).to_be_focused()
    service.stop()
    service.start()
    page.keyboard.press("Enter")
    expect(words(page)).to_have_text(cijie.Segmenter(words=["学习中文"]).cut(SENTENCE))
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.get_by_role("status")).to_be_focused()


def test_a_long_text_is_drawn_as_it_is_read_but_copied_whole(page):
    lines = ["𠮷😀" + SENTENCE * 20, ""] * 40
    write(page, "\n".join(lines))
    expect(page.locator("#more")).to_be_visible()
    assert page.locator(".paragraph").count() < 40
    assert copied(page).split("\n") == [" ".join(cijie.cut(line)) for line in lines]
    page.evaluate("document.getElementById('more').scrollIntoView()")
    expect(page.locator(".paragraph")).to_have_count(40)


def test_an_empty_or_overlong_text_gives_nothing_to_copy(page):
    write(page, " \n", state="empty")
    nothing_to_take(page)
    show(page, "Standards", state="empty")
    write(page, "好" * 10_001, state="failed")
    expect(page.get_by_role("alert")).to_contain_text(
        "10,001 characters, and this view takes 10,000"
    )
    nothing_to_take(page)


def test_text_stays_text_in_the_page_the_clipboard_and_a_spreadsheet(page):
    guarded = ["=1+1", "@SUM(A1)", "-2+3", "＝A1", "007", "3-2", "110101199003074321"]
    guarded += ["68%", "Jan-5", "5月3日", "$5", "(5)", "1 1/2", "3 pm", "true", "#N/A", "１２"]
    plain = ["<img src=x onerror=alert(1)>", 'a "b", c', "42", "云计算", "N95", "may"]
    entries = guarded + plain
    page.get_by_text("Your dictionary").click()
    page.get_by_label("Format").select_option("plain")
    write(page, " ".join(entries), "\n".join(entries))
    expect(words(page)).to_have_text(entries)
    assert copied(page).split("\t") == entries
    sheet = downloaded(page, "CSV").decode()
    assert sheet.startswith("\ufeff")
    cells = [row["word"] for row in csv.DictReader(io.StringIO(sheet[1:]))]
    assert cells == [f"'{entry}" for entry in guarded] + plain == list(map(as_text, entries))
    assert [record["word"] for record in json.loads(downloaded(page, "JSON"))] == entries
    for view in VIEWS:
        show(page, view)
        assert page.locator("#result img").count() == 0


def test_a_dictionary_from_the_box_and_from_a_file(page):
    write(page, "云计算中将他们在学习", "云计算中 5 n\n将他 => 将 他")
    expect(words(page).first).to_have_text("云计算中")
    # More entries than one request may carry.
    table = "词语,词频\r\n们在学,9\r\n" + "".join(f"条目{n},1\r\n" for n in range(12_000))
    choose_file(page, "词表.csv", table.encode("gb18030"))
    expect(page.get_by_role("alert")).to_contain_text(
        "词表.csv, line 1: it is not in the chosen encoding"
    )
    page.get_by_label("Encoding").select_option("gb18030")
    for _ in range(2):
        expect(words(page)).to_have_text(["云计算中", "将", "他", "们在学", "习"])
        expect(page.locator("#dictionary summary")).to_contain_text("12,003 entries, 3 in this")
        page.reload()

    # Big5 passes for GB18030, so the page must show what it read.
    choose_file(page, "詞表.txt", "雲端\n運算".encode("big5"))
    expect(page.get_by_role("alert")).to_contain_text("詞表.txt, line 1: it is not in")
    for encoding in ("gb18030", "big5"):
        page.get_by_label("Encoding").select_option(encoding)
        read = "雲端 運算".encode("big5").decode(encoding).split()
        expect(page.locator("#first-entries b")).to_have_text(read)

    write(page, "中将", "云计算\n中将 => 中 奖", state="failed")
    expect(page.get_by_role("alert")).to_contain_text("line 2, “中将 => 中 奖”: the parts after")
    page.get_by_role("button", name="Remove").click()
    write(page, "中将", "云计算 5 n\n删除 0")
    expect(page.locator("#dictionary-notes")).to_contain_text("“删除 0”: the count 0 deletes")
    expect(page.locator("#dictionary-count")).to_contain_text("1 entry")


def test_reload_and_back_return_the_text_and_the_settings(page, address):
    show(page, "Standards")
    page.get_by_label("Standard", exact=True).select_option("pku")
    write(page, SENTENCE, "学习中文")

    def leave_and_return():
        page.goto(f"{address}/health")
        page.go_back()

    def try_examples_and_return():
        page.get_by_role("button", name="Traditional").click()
        expect(page.locator("#result")).to_contain_text("颱風")
        page.get_by_role("button", name="Mixed").click()
        page.get_by_role("button", name="Bring my text back").click()

    for go in (page.reload, leave_and_return, try_examples_and_return):
        go()
        expect(page.locator("#text")).to_have_value(SENTENCE)
        expect(page.locator("tr.chosen th").first).to_have_text("pku")
        expect(page.locator("tr.chosen td", has_text="学习中文")).to_be_visible()
        assert page.url == f"{address}/"


def test_when_the_storage_is_full_the_text_comes_first_and_a_loss_is_told(page):
    # Of Chromium's 5 MB, this leaves room for the file or the text, but not for both.
    page.evaluate("void (sessionStorage.filler = 'x'.repeat(5 * 2 ** 20 - 3300))")
    choose_file(page, "词表.txt", "云计算\n".encode() * 200)
    expect(page.locator("#dictionary-count")).to_have_text("200 entries")
    write(page, SENTENCE * 100)
    page.reload()
    expect(page.locator("#text")).to_have_value(SENTENCE * 100)
    expect(page.get_by_role("alert")).to_contain_text("no longer holds 词表.txt")
    write(page, SENTENCE * 400, state="failed")
    page.reload()
    expect(page.get_by_text("too long for the browser to keep")).to_be_visible()
    expect(page.locator("#text")).to_be_empty()


def test_it_fits_a_phone_and_doubt_shows_without_a_pointer(page):
    write(page, f"{ODD}{SENTENCE * 3}https://example.com/{'a' * 200}")
    tokens = cijie.Segmenter().tokenize(ODD + SENTENCE * 3, confidence=True)
    doubts = [f"{int(100 * round(t.confidence, 4))}%" for t in tokens if t.confidence < 0.8]
    assert notes(page.locator(".word:has(.doubtful)")) == doubts != []
    expect(page.locator(".legend")).to_contain_text("less than 80% sure")
    page.get_by_text("Your dictionary").click()
    for view in VIEWS:
        show(page, view)
        for box in ("html", ".aligned"):
            assert page.locator(box).evaluate_all(
                "all => all.every(e => e.scrollWidth <= e.clientWidth)"
            )
    show(page, "Standards")
    parts = ("model", "copy", "standards-key", "result")
    tops = [page.locator(f"#{name}").bounding_box()["y"] for name in parts]
    assert tops == sorted(tops)


@pytest.mark.parametrize(("locale", "label"), [("zh-CN", "关键词"), ("zh-HK", "關鍵詞")])
def test_it_speaks_the_browsers_language_until_told_otherwise(visit, address, locale, label):
    page = visit(address, locale=locale)
    expect(page.get_by_role("radio", name=label)).to_be_attached()
    expect(settled(page).locator("footer")).not_to_contain_text("commercial")
    expect(page.locator("#model option")).to_contain_text(["商用", "研究", "研究"])
    write(page, SENTENCE, "云计算、大数据", state="failed")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^[^a-z]+云计算、大数据[^a-z]+$"))
    write(page, SENTENCE, "")
    page.get_by_label("Language").select_option("en")
    page.reload()
    expect(page.get_by_role("status")).to_have_text(re.compile(r"\d+ words"))


def test_every_language_has_every_message_with_the_same_values(page):
    def places(name):
        locale = page.evaluate(f"import('/page/locales/{name}.js').then(module => module.default)")
        return {
            (table, key): set(re.findall(r"\{\d\}", str(message)))
            for table in locale.keys() - {"criteria", "terms"}
            for key, message in locale[table].items()
        }

    assert places("en") == places("zh-Hans") == places("zh-Hant")
    assert {key for table, key in places("en") if table == "causes"} == {*CAUSES, "document"}


def test_the_api_viewer_needs_nothing_from_elsewhere(visit, address):
    expect(visit(address, "/docs").get_by_text("/v1/keywords")).to_be_visible()
