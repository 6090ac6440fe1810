import pytest
from cases import RULE_KINDS, read_cases, unmet

import cijie

CASES = [case for case in read_cases() if case["kind"] in RULE_KINDS or case["words"]]


@pytest.mark.parametrize("model", ["fast", "accurate"])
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
    ],
)
def test_one_token(text, token):
    for tokens in cijie.Segmenter().compare(text).values():
        assert token in [t.text for t in tokens]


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
    ],
)
def test_long_repeats_are_kept(piece):
    text = "中" + piece * 100_000 + ".com"
    assert "".join(cijie.cut(text)) == text


@pytest.mark.parametrize("model", ["fast", "accurate"])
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
