import pytest
from cases import RULE_KINDS, read_cases, unmet
from reference.kinds import RADICALS

import cijie

MODELS = list(cijie.bundled_models())
CASES = [case for case in read_cases() if case["kind"] in RULE_KINDS or case["words"]]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_what_rests_on_a_rule_holds_under_every_criterion(model, case):
    cuts = cijie.Segmenter(model, words=case["words"]).compare(case["text"])
    assert {name: unmet(case, tokens, rules_only=True) for name, tokens in cuts.items()} == {
        name: [] for name in cuts
    }


@pytest.mark.parametrize(
    ("text", "token"),
    [
        ("见www.example.com/a_(b)，谢谢", "www.example.com/a_(b)"),
        ("（详见https://example.com/a）", "https://example.com/a"),
        ("(见 https://example.com/a).", "https://example.com/a"),
        ("网址ｈｔｔｐ：／／ｅｘａｍｐｌｅ．ｃｏｍ可用", "ｈｔｔｐ：／／ｅｘａｍｐｌｅ．ｃｏｍ"),
        ("写信给a.b@example.co.uk吧", "a.b@example.co.uk"),
        ("メールはa@b.comまで", "a@b.com"),
        (
            "见'https://a.com/it's/1?q=(e=f)&x={1}&y[a-b]=2，",
            "https://a.com/it's/1?q=(e=f)&x={1}&y[a-b]=2",
        ),
        ("见'https://a.com/b'吧", "https://a.com/b"),
        ("|官网|https://example.com/a|备注|", "https://example.com/a"),
        ("见**www.example.com/a*b**吧", "www.example.com/a*b"),
        ("访问example.com.sg即可", "example.com.sg"),
        ("请戴好N95口罩", "N95"),
        ("请戴好Ｎ９５口罩", "Ｎ９５"),
        ("减少CO₂排放", "CO₂"),
        ("时间是2021/06/18 早上", "2021/06/18"),
        ("调用utf8_to_utf16即可", "utf8_to_utf16"),
        ("会写F#和C++吗", "C++"),
        ("她喜欢BTS방탄소년단的歌", "방탄소년단"),
        ("他说Здравствуйте以后", "Здравствуйте"),
        ("他说don't以后", "don't"),
        ("两面旗🇨🇳🇯🇵并排", "🇯🇵"),
        ("空\x00字符", "\x00"),
        ("后端用.NET开发", ".NET"),
        ("升级到.net6了", ".net6"),
        ("请修改 .gitignore 文件", ".gitignore"),
        ("写信给josé@example.com吧", "josé@example.com"),
        ("写信给jose\u0301.li@example.com吧", "jose\u0301.li@example.com"),
        ("见https://münchen.example/straße。", "https://münchen.example/straße"),
        ("见https://a.com/x,https://b.com/y。", "https://a.com/x"),
        ("见https://a.com/x,https://b.com/y。", "https://b.com/y"),
        ("见www.a.com/x;www.b.com。", "www.b.com"),
        ("见https://a.com/@1,2?q=x,y。", "https://a.com/@1,2?q=x,y"),
        ("他说I don't. 然后走了", "don't"),
        ("装好Python3.然后重启", "Python3"),
        ("步骤⑴⑵和❸都要做", "⑵"),
        ("㈠总则", "㈠"),
    ],
)
@pytest.mark.parametrize("model", ["fast", "open"])
def test_one_token(model, text, token):
    for tokens in cijie.Segmenter(model).compare(text).values():
        assert token in [t.text for t in tokens]


def edges(model, text):
    """Under each criterion."""
    cuts = cijie.Segmenter(model).compare(text).values()
    return [{at for token in tokens for at in (token.start, token.end)} for tokens in cuts]


@pytest.mark.parametrize("model", MODELS)
def test_the_number_of_an_item_is_cut_from_it(model):
    for text in ("5．重症型少见", "5.舌含", "③．重症"):
        assert all(2 in cuts for cuts in edges(model, text))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("dot", "·•‧．・･.﹒")
def test_a_names_dot_is_cut_on_both_sides_or_neither(model, dot):
    text = "威廉·莎士比亞和珍·奧斯汀都沒見過馬丁·路德·金。".replace("·", dot)
    dots = [at for at, character in enumerate(text) if character == dot]
    for cuts in edges(model, text):
        assert [at in cuts for at in dots] == [at + 1 in cuts for at in dots]


@pytest.mark.parametrize("model", MODELS)
def test_radicals_are_read_as_their_ideographs(model):
    written = "各部⻔的汽⻋销量增⻓，居⺠⼈数⻅⻚⾯。" + "".join(map(chr, RADICALS))
    plain = written.translate(RADICALS)
    assert plain.startswith("各部门的汽车销量增长，居民人数见页面。")
    segmenter = cijie.Segmenter(model, words=["车销", "量增⻓"])
    assert {"⻋销", "量增⻓"} <= set(segmenter.cut(written))
    assert "".join(segmenter.cut(written)) == written
    assert segmenter.locate_terms(written) == segmenter.locate_terms(plain)
    tagged = [[(t.start, t.end, t.tag) for t in segmenter.tag(text)] for text in (written, plain)]
    assert tagged[0] == tagged[1]


@pytest.mark.parametrize(
    "piece",
    [
        "a",
        "a.",
        "1,",
        "@a.b",
        "//",
        "\u0301",
        "http://",
        "a.comé",
        "\u0600",
        "🇨",
        "a_",
        "c#",
        "a1",
        "a-",
        "a://b,",
        "a'",
        "中·",
    ],
)
def test_long_repeats_are_kept(piece):
    text = "中" + piece * 100_000 + ".com"
    assert "".join(cijie.cut(text)) == text


@pytest.mark.parametrize("model", MODELS)
def test_a_sign_joins_both_numbers_or_neither(model):
    for tokens in cijie.Segmenter(model).compare("比分3:2，依次是1,2,3或4-5和6/7").values():
        assert not [
            t.text for t in tokens if len(t.text) > 1 and {t.text[0], t.text[-1]} & set(":,-/")
        ]


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_per_mille_goes_as_per_cent_does(model):
    cuts = cijie.Segmenter(model).compare("約有3‰的人反對。")
    assert "‰" in [token.text for token in cuts["cityu"]]
    assert "3‰" in [token.text for token in cuts["ctb6"]]
