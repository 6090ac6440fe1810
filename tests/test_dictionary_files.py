import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie import CijieError, read_dictionary
from cijie.dictionaries import parser
from cijie.dictionaries.reading import JIEBA_OR_TABLE, parse_rows, read_rows

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["云计算", "vector search", "C++"]


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="words.txt", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_dictionary(tmp_path / name, encoding=encoding, **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "云计算\nvector search\nC++",
        "\ufeff云计算 \r\n\r\n  vector search\r\nC++\r\n",
        "# my words\n词语\n云计算\nvector search\nC++\n",
        "云计算 5 n\nvector search 3\nC++ eng\n",
        "云计算 NZ\nvector search\nC++\n",
        "云计算 5\nvector search 3\nC++ 20\n",
        "云计算  5  brand\nvector search 3 tech\nC++ 20 tech\n",
        "word\tfreq\ttag\n云计算\t5\tn\nvector search\t\nC++\t1\n",
        "云计算\t5\nvector search\t3\nC++\n",
        "Word Freq Tag\n云计算 5 n\nvector search 3 n\nC++ 1 n\n",
        '"词语","词频"\n云计算,5\n"vector search",3\nC++,1\n,\n',
        "云计算;5;n\nvector search;3;n\nC++;1;n\n",
        ",word,freq\n0,云计算,5\n1,vector search,3\n2,C++,0\n",
        "\tword\tfreq\n0\t云计算\t5\n1\tvector search\t3\n2\tC++\t1\n",
        "我的词典\n词性,术语,label\nn,云计算,0\nn,vector search,0\nn,C++,1\n",
        "云计算 5 名词\nvector search 3\tn\nC++ 1 名词\n",
        "序号,词语\n1,云计算\n2,vector search\n3,C++\n",
        '术语,说明\r\n云计算,"一\n二是\n\n三是,""四""\n五是"\r\nvector search,"a\nb"\r\nC++,c\r\n',
        '术语\t说明\n云计算\t"未完\nvector search\t5" disk\nC++\tc\n',
        "云计算\tnz\t1\nvector search\tnx\t3\tv\t1\nC++\tnx\t0\n",
        "云计算 gi 1\nvector search nx 3 v 1\nC++ nx 0\n",
        "云计算 n 5 v 2\nvector search\nC++\n",
        "云计算\t0\nvector search \t 0\nC++\t1\n",
        "云计算,0\nvector search,0\nC++,1\n",
        '"云计算"\t5\n"vector search"\t3\n"C++"\t1\n',
        '"词语"\n"云计算"\n"vector search"\n"C++"\n',
        '"云计算" 5\n"vector search" 3\n"C++" 1\n',
        "云计算/n\nvector search/nx\nC++/nx\n",
        "编号,药品名称,类别\nD01,云计算,甲\nD02,vector search,乙\nD03,C++,甲\n",
        "词语,词频\nword,freq\n云计算,5\nvector search,3\nC++,1\n",
        "基本信息,,统计\n编号,词语,词频\n1,云计算,5\n2,vector search,3\n3,C++,1\n",
        "技术\t热度\n云计算\t5\nvector search\t3\nC++\t1\n",
        "我的词典\n词语 词频\nword freq\n云计算 5\nvector search 3\nC++ 1\n",
        "## 术语\n```text\n云计算\nvector search\nC++\n```\n",
        "| 词语 | 词频 |\n|:--|--:|\n| 云计算 | 5 |\n| vector search | 3 |\n| C++ | 1 |\n",
        "云计算 1,200 n\nvector search 3\nC++ 20\n",
        "云计算 1,200\nvector search 3\nC++ 20\n",
        "\u200b云计算\u200b\nvector search\n\ufeffC++\n",
        pytest.param(f"术语,释义\n云计算,{'长' * 3000}\nvector search,a\nC++,b", id="a glossary"),
        pytest.param(f"云计算\t{'9' * 5000}\nvector search\nC++", id="a vast count"),
        "云计算\t术语\nvector search\t术语\nC++\t语言\n",
        ",云计算,5\n,vector search,3\n,C++,1\n",
        "| 云计算 | 5 |\n| vector search | 3 |\n| C++ | 1 |\n",
        "云计算,nz,5,v,1\nvector search,nx,3\nC++,nx,1\n",
        "词语,说明\n云计算,一,二\nvector search,三\nC++,四\n",
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == WORDS


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_the_named_encoding(read, encoding):
    assert read("\n".join(WORDS), encoding=encoding) == WORDS


def test_plain_entries_that_look_like_syntax(read):
    entries = [
        "#话题#",
        "1,000",
        "x=>y",
        "维生素 C",
        "type c",
        "Nimbus Pad 7 旗艦版",
        "你好，世界",
        '"引号',
    ]
    assert read("\n".join(entries)) == entries


@pytest.mark.parametrize(
    "entries",
    [
        ["权重", "偏置"],
        ["公里/h", "米/s"],
        ["[微笑]", "{", "床前明月光，疑是地上霜"],
        ["Xbox 360 S", "iPhone 15 Pro", "real time", "北京 time"],
        ["云计算", "围炉煮茶", "维生素B1,2", "hello,you"],
    ],
)
def test_one_line_does_not_change_a_files_format(read, entries):
    assert read("\n".join(entries)) == entries


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,云计算\n2,向量\n", "head that column `word`"),
        ("D01\t云计算\nD02\t向量\n", "head that column `word`"),
        ("编号,厂家,药品\n1,甲厂,阿莫西林\n", "head that column `word`"),
        ('["云计算", "向量"]', "JSON"),
        ('[\n  "云计算",\n  "向量"\n]', "JSON"),
        ('{"云计算": 5}', "JSON"),
        ("[\n]", "JSON"),
        pytest.param(str(["云计算"] * 999), "JSON", id="a long list"),
        ("云计算、向量、围炉煮茶", "several words"),
        ("云计算，向量，围炉煮茶", "several words"),
        ("云计算,向量,围炉煮茶", "several words"),
        ("- 云计算\n- 向量\n", "a list's mark"),
    ],
)
def test_another_format_is_refused(read, text, cause):
    with pytest.raises(CijieError, match=rf"words\.txt, line 1: .*{cause}"):
        read(text)


@pytest.mark.parametrize(
    "line",
    [
        "甲类、乙类",
        "甲类 乙类",
        "1. 甲类",
        "甲类/n",
        "甲类：5",
        "甲类 jia lei",
        "'jia'lei 甲类",
        "甲类 5 n # 注",
        "甲类 5 n 一种分类",
        "“甲类”",
    ],
)
def test_one_line_of_another_format_is_named(read, line):
    with pytest.warns(UserWarning, match=r"words\.txt, line 3: "):
        assert read(f"云计算\n向量\n{line}\n") == ["云计算", "向量", line]


@pytest.mark.parametrize("first", ["词语,词频", "珊瑚,1"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("甲类、乙类,4", "several words"),
        ("甲类 4 n", "a count and a tag"),
        ("甲类;4", "several words or columns"),
        ("1,3-丁二烯,4", "'1' may be only part"),
    ],
)
def test_a_misread_row_of_a_table_is_named(read, first, line, cause):
    with pytest.warns(UserWarning, match=rf"words\.txt, line 4: .*{cause}"):
        assert read(f"{first}\n云计算,5\n向量,3\n{line}\n")[-3:-1] == ["云计算", "向量"]


@pytest.mark.parametrize("separator", "\t,")
def test_codes_with_counts_are_words_and_not_ids(read, separator):
    assert read("N95|5\nMP3|3\n口罩|1".replace("|", separator)) == ["N95", "MP3", "口罩"]


def test_what_only_looks_like_a_table_is_told_how_to_load(read):
    with pytest.raises(CijieError, match='format="plain"'):
        read("1,3-丁二烯\n1,2-丙二醇")


@pytest.mark.parametrize("separator", "\t,")
def test_a_glossary_with_its_chinese_second_gets_a_warning(read, separator):
    text = "cloud|云计算\nvector|向量\n".replace("|", separator)
    with pytest.warns(UserWarning, match="line 1: .* the Chinese is in column 2"):
        assert read(text, "words.csv") == ["cloud", "vector"]
    assert read(f"English{separator}word\n{text}", "words.csv") == ["云计算", "向量"]
    assert read("Nimbus|品牌\nOrbit|品牌".replace("|", separator), "words.csv") == [
        "Nimbus",
        "Orbit",
    ]


@pytest.mark.parametrize(
    "text", ["", "\ufeff\n", "# a note\n", "word\n", "词语,词频\n", "word\tfreq"]
)
def test_a_file_without_entries_gets_a_warning(read, text):
    with pytest.warns(UserWarning, match=r"words\.txt: no entries"):
        assert read(text) == []


def test_zero_deletes_in_jiebas_format_and_says_how_many(read):
    with pytest.warns(UserWarning, match=r"words\.txt, line 2: .* 2 went"):
        assert read("云计算 5 n\n不是词 0\n也不是 0 n\n珊瑚\t0\n") == ["云计算", "珊瑚"]


def test_a_named_format_is_not_second_guessed(read):
    assert read("1,3-丁二烯 10 n", format="jieba") == read("1,3-丁二烯 10 n") == ["1,3-丁二烯"]
    assert read("1,3-丁二烯\n1,2,4", "words.csv", format="jieba") == ["1,3-丁二烯", "1,2,4"]
    assert read('word,freq\n# a\n["甲"]', format="plain") == ["word,freq", "# a", '["甲"]']


def test_the_jieba_layer_also_takes_a_clear_table(read):
    assert read("云计算,5\n向量,3", format=JIEBA_OR_TABLE) == ["云计算", "向量"]
    assert read("1,3-丁二烯\n1,2-丙二醇", format=JIEBA_OR_TABLE) == ["1,3-丁二烯", "1,2-丙二醇"]


def test_excels_unicode_text(tmp_path):
    (tmp_path / "words.txt").write_text("词语\t词频\r\n云计算\t5\r\n", "utf-16")
    assert read_dictionary(tmp_path / "words.txt") == ["云计算"]


@pytest.mark.parametrize(
    "text",
    [
        "云计算 5 nz\n向量 n\n珊瑚 7",
        "云计算\t5\tnz\n向量\t\tn\n珊瑚\t7\t",
        "云计算\tnz\t5\tv\t1\n向量\tn\n珊瑚\t7",
        '"云计算"\t"5"\t"nz"\n"向量"\t""\t"n"\n"珊瑚"\t"7"\t""',
        "云计算,5E+00,nz\n向量,NaN,n\n珊瑚,7.0,NULL",
        "云计算,5,nz\n向量,,n\n珊瑚,7,",
        "id,词性,词语,词频\n1,nz,云计算,5.0\n2,n,向量,\n3,,珊瑚,7.0",
    ],
)
def test_rows_have_counts_and_tags(text):
    rows = [row[:3] for row in parse_rows(text.split("\n"), "text")]
    assert rows == [("云计算", 5, "nz"), ("向量", None, "n"), ("珊瑚", 7, "")]


@given(
    first=st.sampled_from(["云计算", "云计算 5 n", "云计算\t5", "云计算 n 5", "云计算/n"]),
    lines=st.lists(
        st.lists(st.sampled_from([*'词词a0 5  \t\tn,"#', "nz", "=>"]), max_size=7).map("".join)
    ),
    format=st.sampled_from(["auto", "plain", "jieba"]),
)
def test_the_shortcuts_read_as_the_full_rules_do(first, lines, format):
    lines = [first] * 9 + lines

    def parse():
        return parser.Parser([lines[:5], lines[5:]], "text", format, lambda message: None)

    try:
        rows, by_rule = list(parse().rows()), parse()
    except CijieError:
        return
    if not by_rule._table:
        assert rows == [row for line in lines if (row := by_rule._read_line(1, line))]
    assert sum(parse().entries(), []) == [row.entry for row in rows if not row.is_deleted]  # noqa: RUF017


def test_a_large_file_is_streamed_and_its_lines_are_counted(tmp_path):
    (tmp_path / "words.txt").write_text("云计算 5 n\n" * 30_000 + "中将 => 中 校", "utf-8")
    rows = read_rows(tmp_path / "words.txt")
    assert next(rows).entry == "云计算"
    with pytest.raises(CijieError, match="line 30001: "):
        list(rows)


def test_a_csv_file_may_quote_its_one_column(read):
    assert read('"a,b"\n云计算\n', "words.csv") == ["a,b", "云计算"]


def test_a_forced_split(read):
    assert read("中将 => 中 将\n云计算\n") == [("中", "将"), "云计算"]


def test_a_doubtful_line_is_named_and_can_be_settled(read):
    text = "云计算\niPhone 15\n"
    with pytest.warns(UserWarning, match=r"words\.txt, line 2: .*format=.plain"):
        assert read(text) == ["云计算", "iPhone 15"]
    assert read(text, format="plain") == ["云计算", "iPhone 15"]
    assert read(text, format="jieba") == ["云计算", "iPhone"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("好\n中将 => 中 校", "must spell"),
        ("好\n中将\t=>\t中 校", "must spell"),
        ("好\n" + "长" * 1001, "over 1,000"),
        pytest.param("word,freq\n" + "长" * 1001 + ",5", "over 1,000", id="a long cell"),
        pytest.param("好\n" + "长" * 100_001, "over 100,000", id="a long line"),
        ("a\nb\0c", "UTF-16"),
    ],
)
def test_a_bad_line_is_named(read, text, cause):
    with pytest.raises(CijieError, match=rf"words\.txt, line 2: .*{cause}"):
        read(text)
