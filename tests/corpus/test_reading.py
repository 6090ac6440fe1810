import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.corpus import read_sentences
from cijie.errors import CijieError

SENTENCES = [
    ["小猫", "跑", "了", "1/2", "圈", "。"],
    ["时速", "3", "km/h", "，", "见", "https://example.org/a_b"],
    ["#", "符号", "/", "和", "_", "、", "[", "]", "也", "是", "词"],
]


def plain(sentences):
    return "".join(" ".join(words) + "\n" for words in sentences)


def slash(sentences):
    return plain([f"{word}/n" for word in words] for words in sentences)


def underscore(sentences):
    return plain([f"{word}_NN" for word in words] for words in sentences)


def conllu(sentences):
    return "".join(
        f"# text = {''.join(words)}\n"
        + "".join(f"{i}\t{w}\t_\tX\t_\t_\t0\tdep\t_\t_\n" for i, w in enumerate(words, 1))
        + "\n"
        for words in sentences
    )


def tagged_characters(words):
    for word in words:
        yield from zip(word, "S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E", strict=True)


def bmes(sentences):
    return "".join(
        "".join(f"{character}\t{tag}\n" for character, tag in tagged_characters(words)) + "\n"
        for words in sentences
    )


WRITERS = [plain, slash, underscore, conllu, bmes]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "sample.txt"

    def read_text(text, **options):
        path.write_bytes(text.encode(options.get("encoding", "utf-8")))
        return read_sentences(path, **options)

    return read_text


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n \n" + text.replace("\n", " \t\n") + "\n\n",
        lambda text: text.rstrip(),
        lambda text: text.replace(" ", "\u3000").replace("\t", "  "),
        lambda text: text.replace(" ", "\t"),
    ],
)
def test_every_format_is_recognised_however_it_was_saved(read, write, save):
    assert read(save(write(SENTENCES))) == SENTENCES


@pytest.mark.parametrize("write", WRITERS)
@given(
    sentences=st.lists(
        st.lists(st.text("词𠮷aB1/_#,。", min_size=1, max_size=4), min_size=1, max_size=5),
        max_size=4,
    )
)
def test_a_named_format_gives_back_any_words(read, write, sentences):
    assert read(write(sentences), format=write.__name__) == sentences


@given(
    text=st.lists(st.sampled_from([*"词。/_[]#1BES,\t \n\n", "/n", "_NN", "\t_" * 8])).map("".join),
    format=st.sampled_from(["auto", *(write.__name__ for write in WRITERS)]),
)
def test_any_text_gives_clean_words_or_an_error_with_its_line(read, text, format):
    try:
        outcome = read(text, format=format)
    except CijieError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert "sample.txt, line " in outcome
    else:
        assert all(words and words == " ".join(words).split() for words in outcome)


@pytest.mark.parametrize(
    "text",
    [
        "剂量 是 5 毫克/L ， 每天 2 次/d\n",
        "1/2 3/4\n",
        "km/h\n",
        "我 看 Mr_Bean\n他 跑 10 km/h\n",
        "维生素 B\n",
        "1 号 选手 在 第 二 轮 跑 得 快\n",
        "网址 https://example.org/a\n",
    ],
)
def test_ordinary_words_are_not_stripped(read, text):
    assert read(text) == [line.split() for line in text.splitlines()]


def test_peoples_daily_ids_brackets_and_readings_are_dropped(read):
    text = (
        "20200101-01-001-001/m  [青山/ns  小学/n]nt  慢慢/d  地{de5}/u  变/v  [/w  新/a  ]/w\n"
        "20200101-01-001-002/m  [[白河/ns  县/n]/ns  书店/n]/nt  \u3000/w  开门/Vg\n"
    )
    assert read(text) == [
        ["青山", "小学", "慢慢", "地", "变", "[", "新", "]"],
        ["白河", "县", "书店", "开门"],
    ]


def test_conllu_gives_the_words_of_the_text(read):
    rows = ["1\t甭", "2-3\t咱俩", "2\t咱", "3\t两", "3.1\t去", "4\tNew York", "1\t好"]
    text = "".join(row + "\t_" * 8 + "\n" for row in rows)
    assert read(text) == [["甭", "咱俩", "New", "York"], ["好"]]


@pytest.mark.parametrize(
    "text",
    [
        "小 b\n花 m\n猫 e\n跑 s\n",
        "小 B-NN\n花 I-NN\n猫 E-NN\n跑 S-VV\n",
        "小 B\n花 I\n猫 I\n跑 B\n",
        "小,B\n花,M\n猫,E\n跑,S\n,\n",
        "小 CN B\n花 CN M\n猫 CN E\n跑 CN S\n",
        "小 B\n花 M\n猫 E\n\u3000 S\n跑 S\n",
        "小/B 花/M 猫/E 跑/S\n",
    ],
)
def test_spellings_of_bmes(read, text):
    assert read(text) == [["小花猫", "跑"]]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("标题\n" + slash(SENTENCES), 1, "'标题' has no /TAG"),
        (underscore(SENTENCES) + "分数_NN 1/2\n", 4, "'1/2' has no _TAG"),
        (plain(SENTENCES) * 99 + slash(SENTENCES), 298, "'小猫/n' seems to carry a tag"),
        (plain(SENTENCES) * 99 + conllu(SENTENCES), 299, "CoNLL-U row among"),
        (plain(SENTENCES) * 99 + bmes(SENTENCES), 298, "BMES"),
        ("小王/nr 来 了 吗\n", 1, "'小王/nr' seems to carry a tag"),
        ("小猫(Na) 跑(VA)\n", 1, "seems to carry a tag"),
        ("小猫|n 跑|v\n", 1, "seems to carry a tag"),
        ("km/h m/s\n", 1, "with tags or without"),
        ("小猫\tNN\n跑\tVV\n了\tAS\n", 1, "seems to hold tags"),
        ("小猫 n 跑 v\n小狗 n 叫 v\n天 n 亮 v\n", 1, "seems to hold tags"),
        ("小猫跑\tBES\n小狗叫\tBES\n天亮\tSS\n", 1, "seems to hold tags"),
        ("B\t小\nE\t猫\nS\t跑\n", 1, "seems to hold tags"),
        ('"小","B"\n"猫","E"\n"跑","S"\n', 1, "seems to hold tags"),
        ("小猫\n跑\n\n" * 5, 1, "one word a line"),
        ("小 B-PER\n王 I-PER\n来 O\n", 3, "not a character and a B, M, E or S tag"),
        ("char\ttag\n" + bmes(SENTENCES), 1, "not a character and"),
        ("小 B\n猫 E\n跑 E\n", 3, "E cannot follow E"),
        ("小 B\n猫 E\n跑 B\n\n", 3, "cannot end on the tag B"),
        ("标题\n" + conllu(SENTENCES), 1, "not a CoNLL-U row"),
        ("小猫在院子里跑了半圈。\n", 1, "separated by spaces"),
        ("小猫|在|院子|里|跑\n", 1, "separated by spaces"),
        ("小猫 / 在 / 院子 / 里 / 跑\n", 1, "separated by spaces"),
    ],
)
def test_doubtful_files_stop_with_line_cause_and_option(read, text, line, cause):
    with pytest.raises(CijieError, match=f"sample.txt, line {line}: .*{cause}.*format="):
        read(text)
    assert read(text, format="plain") == [row.split() for row in text.splitlines() if row]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_the_named_encoding_is_used(read, encoding):
    assert read(plain(SENTENCES), encoding=encoding) == SENTENCES


def test_joined_files_lose_their_inner_boms(read):
    assert read("\ufeff小猫 跑\n\ufeff小狗 叫\n") == [["小猫", "跑"], ["小狗", "叫"]]


def test_an_unknown_format_lists_the_choices(read):
    with pytest.raises(CijieError, match="auto, plain, slash, underscore, conllu, bmes"):
        read("词\n", format="xml")


@pytest.mark.parametrize(
    "text",
    [
        "小猫（Na） 在（P） 厨房（Nc）\n",
        "小猫/n/O 在/p/O 厨房/n/O\n",
        "小猫/名词 在/介词 厨房/名词\n",
        "小猫<n> 在<p> 厨房<n>\n",
        "(NN 小猫) (P 在) (NN 厨房)\n",
        '["小猫", "在", "厨房"]\n',
        "1\t小猫\t小猫\tn\tn\t_\t0\t核心成分\n" * 3,
        "小猫\t名词\n在\t介词\n厨房\t名词\n",
        "小 0\n猫 2\n在 3\n",
        "小 猫 在\nB E S\n" * 2,
    ],
)
def test_tags_of_any_style_are_never_words(tmp_path, text):
    (tmp_path / "train.txt").write_text(text, "utf-8")
    with pytest.raises(CijieError, match=r"train\.txt, line \d"):
        read_sentences(tmp_path / "train.txt")
