import csv
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from samples import STORY, texts

import cijie
from cijie.analysis.markup import without_markup
from cijie.cli import main

# Every word has its tag, so that no model's judgement counts.
TAGS = {"小猫": "n", "上海": "ns", "散步": "v", "在": "p", "的": "u", "我们": "r", "=$a$": "nz"}
SEGMENTER = cijie.Segmenter(words=TAGS | {"Cat": "eng"})
TEXTS = ["我们的小猫在上海散步，散步，散步。", "小猫😀 3.5 Cat =$a$", ""]
COUNTS = [("散步", 3, 1), ("小猫", 2, 2), ("=$a$", 1, 1), ("Cat", 1, 1), ("上海", 1, 1)]


def test_counts_leave_out_marks_function_words_and_empty_cells():
    assert cijie.count([*TEXTS, None, float("nan")], segmenter=SEGMENTER) == COUNTS
    assert cijie.count(iter(TEXTS), 2, segmenter=SEGMENTER) == COUNTS[:2]
    assert cijie.count(["这是我们的。", "没有"]) == []


def test_links_dates_and_english_function_words_are_left_out():
    text = "The Cat is in it, I'm sure: IT, https://example.com/a me@example.com 2024年 5G"
    text += " example.com/b example.cn"
    assert cijie.ContentWords(SEGMENTER).cut(text) == ["Cat", "sure", "IT", "5G"]


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE html><P class="note" hidden>小猫<br/>上海</p><o:p></o:p><!-- draft -->',
        "<style>p > b {top: 0}</style>小猫&nbsp;&hellip;&#x4E0A;海<script>if (i<n) go()</script>",
        "小猫&lt;br /&gt;&amp;nbsp;\\r\\n<img alt='照片' src=cat.png>上海",
    ],
)
def test_html_is_neither_counted_nor_a_keyword(text):
    assert cijie.ContentWords(SEGMENTER).cut(text) == ["小猫", "上海"]
    assert {k.text for k in cijie.keywords(text, segmenter=SEGMENTER)} == {"小猫", "上海"}


def test_what_only_resembles_html_stays():
    text = "List<String> a<b 并且 c>d <小猫> R&D https://a.cn/?b=1&copy=2 C:\\new <script>标签"
    assert without_markup(text) == text.replace("<script>", " ")


def test_tags_of_either_set_choose_and_stop_words_come_on_top():
    def kept(**options):
        content = pickle.loads(pickle.dumps(cijie.ContentWords(SEGMENTER, **options)))
        return content.cut("我们的小猫Cat在上海")

    assert kept(stop_words=["cat", "上海"]) == ["小猫"]
    assert kept(tags=["ns", "PRON"]) == ["我们", "上海"]
    assert kept(tags=["ns", "r"], stop_words=["我们"]) == ["上海"]


@given(texts)
def test_content_words_are_some_of_the_words_in_order(text):
    words = iter(SEGMENTER.cut(without_markup(text)))
    assert all(word in words for word in cijie.ContentWords(SEGMENTER).cut(text))


def test_mistakes_are_explained():
    for given_texts, cause in [("好", "in a list"), (["好", b"7"], "at index 1")]:
        with pytest.raises(TypeError, match=cause):
            cijie.count(given_texts)
    with pytest.raises(cijie.CijieError, match="cannot be -1"):
        cijie.count([], -1)


def test_a_table_is_refused_wherever_a_column_is_wanted():
    frame = pytest.importorskip("pandas").DataFrame({"正文": [*STORY, None]})
    for call in (
        *(
            cijie.count,
            cijie.count_entities,
            cijie.discover,
            SEGMENTER.cut_batch,
            SEGMENTER.cut_joined,
        ),
        *(SEGMENTER.tokenize_batch, SEGMENTER.tag_batch, SEGMENTER.tag_words, SEGMENTER.add_words),
        lambda table: cijie.keywords("", stop_words=table),
        lambda table: cijie.count([], tags=table),
    ):
        with pytest.raises(TypeError, match="one column of the table"):
            call(frame)
    assert cijie.discover(frame["正文"]) == cijie.discover(STORY) != {}


def test_the_command(tmp_path, monkeypatch):
    def count(*arguments, out="out.txt"):
        assert main(["count", *arguments, "--dict", "words.txt", "-o", out]) == 0
        return Path(out).read_text("utf-8").splitlines()

    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("".join(f"{w} 5 {tag}\n" for w, tag in TAGS.items()), "utf-8")
    Path("a.txt").write_text("\n".join(TEXTS), "utf-8")
    Path("a.csv").write_text("id,小猫\n" + "".join(f"上海,{text}\n" for text in TEXTS), "utf-8")
    assert count("a.txt", "-n", "2") == ["word\tcount\ttexts", "散步\t3\t1", "小猫\t2\t2"]
    assert count("a.txt", "a.txt", "--per-file", "--tags", "n，ns")[1:] == [
        "小猫\t4\t2",
        "上海\t2\t2",
    ]
    rows = list(csv.reader(count("a.csv", "--field", "小猫", "--tags", "nz,ns", out="out.csv")))
    assert rows == [["\ufeffword", "count", "texts"], ["'=$a$", "1", "1"], ["上海", "1", "1"]]


def test_a_plot_with_the_extra(tmp_path, monkeypatch):
    font_manager = pytest.importorskip("matplotlib.font_manager")
    with pytest.raises(cijie.CijieError, match=r"ends in \.png"):
        cijie.count(TEXTS, plot=tmp_path / "top.doc")
    with monkeypatch.context() as patch:
        patch.setattr(
            font_manager, "findSystemFonts", lambda: [font_manager.findfont("DejaVu Sans")]
        )
        with pytest.raises(cijie.CijieError, match="apt install fonts-noto-cjk"):
            cijie.count(TEXTS, plot=tmp_path / "top.png")
    try:
        cijie.count(TEXTS, 3, segmenter=SEGMENTER, plot=tmp_path / "top.svg")
    except cijie.CijieError as error:
        pytest.skip(str(error))
    picture = (tmp_path / "top.svg").read_text("utf-8")
    assert [f"<!-- {word} -->" in picture for word, *_ in COUNTS] == [True] * 3 + [False] * 2
    assert "LastResort" not in picture
    cijie.count_entities(TEXTS, segmenter=SEGMENTER, plot=tmp_path / "names.svg")
    assert "<!-- 上海 LOC -->" in (tmp_path / "names.svg").read_text("utf-8")


def test_a_cell_that_was_read_as_a_number_has_no_words():
    assert (
        cijie.count(["房间", 666, 4.5]) == cijie.count(["房间", "666", "4.5"]) == [("房间", 1, 1)]
    )
