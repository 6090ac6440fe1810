import os
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie import CijieError, read_dictionary
from cijie.dictionaries import parser
from cijie.dictionaries.reading import (
    JIEBA_OR_TABLE,
    STOP_WORDS,
    parse_rows,
    read_idf,
    read_rows,
    read_stop_words,
    read_words,
    stream_entries,
    with_words_added,
)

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
        "word,freq\n云计算,5\nvector search,3\nC++,1\nTotal,9\n,\n",
        "序号\t词语\t词频\n1\t云计算\t5\n2\tvector search\t3\n3\tC++\t1\n\t合计\t9\n",
        "云计算 5 n\nvector search 3 n\nC++ 1 n\nTOTAL 9\n\n",
        "云计算,5\nvector search,3\nC++,1\n汇总,9\n",
    ],
)
def test_files_as_people_save_them(read, text, tmp_path):
    assert read(text) == WORDS
    assert read_words(tmp_path / "words.txt") == set(WORDS)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* may be several words, or a word and a note")
        assert read_stop_words(tmp_path / "words.txt") == WORDS


def test_a_word_for_a_total_is_an_entry_if_it_sums_nothing(read):
    assert read("云计算,5\n向量,3\n合计,6") == ["云计算", "向量", "合计"]
    assert read("云计算 5 n\nsum 2 eng") == ["云计算", "sum"]
    assert read("云计算\ntotal") == ["云计算", "total"]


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
        '"引号',
    ]
    assert read("\n".join(entries)) == entries


@pytest.mark.parametrize(
    "entries",
    [
        ["权重", "偏置"],
        ["公里/h", "米/s"],
        ["[微笑]", "{"],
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
        ("围炉煮茶，云计算平台", "several words"),
        ("云计算,向量,围炉煮茶", "several words"),
        ("GPT-4，云计算平台", "several words"),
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
        "甲类，乙类",
        "甲类 乙类",
        "1. 甲类",
        "甲类/n",
        "甲类：5",
        "甲类 jia lei",
        "'jia'lei 甲类",
        "甲类 5 n # 注",
        "甲类 5 n 一种分类",
        "“甲类”",
        "甲类／乙类／丙类",
        "甲类/Class A",
        "甲类=class A",
        "甲类：Class A",
        "甲类（Class A）",
        "甲类 - Class A",
    ],
)
def test_one_line_of_another_format_is_named(read, line):
    with pytest.warns(UserWarning, match=r"words\.txt, line 3: "):
        assert read(f"云计算\n向量\n{line}\n") == ["云计算", "向量", line]


def test_translations_after_a_space_are_named(read):
    with pytest.warns(UserWarning, match="line 2: .* may end in a translation"):
        read("云计算\n阿莫西林 Amoxicillin\n布洛芬 Ibuprofen")
    assert read("云计算\n向量\n谷歌 Chrome")[-1] == "谷歌 Chrome"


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


@pytest.mark.parametrize("format", ["auto", "jieba"])
def test_the_last_line_on_a_word_decides(read, format):
    text = "云计算 5 n\n向量 0 n\n" + "珊瑚 1 n\n" * 9999 + "云计算 0 n\n向量 2 n\n"
    with pytest.warns(UserWarning, match="line 10002: .* and 1 went"):
        assert set(read(text, format=format)) == {"珊瑚", "向量"}
    assert read("向量 0 n\n向量 2 n", format=format) == ["向量"]


def test_added_words_leave_out_those_that_the_file_deletes(tmp_path):
    (tmp_path / "words.txt").write_text("云计算 0 n", "utf-8")
    lines = with_words_added(tmp_path / "words.txt", {"云计算": 3, "向量": 2}, "utf-8", "auto")
    assert lines == ["云计算 0 n", "向量\t2"]


def test_a_later_file_deletes_a_word_too(tmp_path):
    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    first.write_text("云计算 5 n\n向量 2 n", "utf-8")
    second.write_text("云计算 0 n", "utf-8")
    assert list(stream_entries(first, second, warn=str)) == ["向量"]
    assert list(stream_entries(second, first, warn=str)) == ["云计算", "向量"]


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs pipes with names")
def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    with open(writer, "w", encoding="utf-8") as pipe:
        pipe.write("云计算 5 n\n向量 2 n\n云计算 0 n")
    with open(reader):
        assert list(stream_entries(f"/dev/fd/{reader}", warn=str)) == ["向量"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("阿莫西林,Amoxicillin\n广告,ad\n珊瑚,coral", ["", "", ""]),
        ("阿莫西林\tamoxicillin\n广告\tad\n珊瑚\tcoral", ["", "", ""]),
        ("阿莫西林\t5\ttodo\n广告\t3\ttodo\n珊瑚\t1\t新词", ["", "", ""]),
        ("阿莫西林,Amoxicillin,nz\n广告,advert,n\n珊瑚,coral,", ["nz", "n", ""]),
        ("阿莫西林\tcheck\n广告\tn\n珊瑚\tNOUN", ["", "n", "NOUN"]),
        ("词语,英文\n阿莫西林,Amoxicillin\n广告,ad\n珊瑚,n", ["", "", ""]),
        ("词语,词性\n阿莫西林,drug\n广告,n\n珊瑚,", ["drug", "n", ""]),
        ("阿莫西林 5 Amoxicillin\n广告 3 trade\n珊瑚 1 新词", ["", "trade", ""]),
    ],
)
def test_a_translation_or_a_note_is_no_tag(read, text, tags):
    entries = read(text, "words.csv")
    assert entries == ["阿莫西林", "广告", "珊瑚"]
    assert [getattr(entry, "tag", "") for entry in entries] == tags


def test_an_unknown_label_without_a_count_is_a_tag_only_in_jiebas_format(read):
    text = "阿莫西林 amoxicillin\n珊瑚 coral"
    with pytest.warns(UserWarning, match="line 1: .* ends in a note"):
        assert [(entry, type(entry)) for entry in read(text)] == [("阿莫西林", str), ("珊瑚", str)]
    assert [entry.tag for entry in read(text, format="jieba")] == ["amoxicillin", "coral"]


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
    rows = [(row.entry, row.count, row.tag) for row in parse_rows(text.split("\n"), "text")]
    assert rows == [("云计算", 5, "nz"), ("向量", None, "n"), ("珊瑚", 7, "")]


@given(
    first=st.sampled_from(["云计算", "云计算 5 n", "云计算\t5\tn", "云计算 n 5", "云计算/n"]),
    lines=st.lists(
        st.lists(st.sampled_from([*'词词aA0 5.  \t\tn,"#', "nz", "=>"]), max_size=7).map("".join)
    ),
    format=st.sampled_from(["auto", "plain", "jieba", STOP_WORDS]),
)
def test_the_shortcuts_read_as_the_full_rules_do(first, lines, format):
    lines = [first] * 9 + lines + [first]

    def parse():
        batches = [lines[:5], lines[5:]]
        return parser.Parser(batches, batches, "text", format, lambda message: None, False)

    try:
        rows, by_rule = list(parse().rows()), parse()
    except CijieError:
        return
    if not by_rule.table and not by_rule.deleted:
        expected = [row for line in enumerate(lines, 1) for row in by_rule._read_line(*line)]
        n_fields = 2 if format == STOP_WORDS else None
        assert [row[:n_fields] for row in rows] == [row[:n_fields] for row in expected]
    entries = [(entry, getattr(entry, "tag", "")) for batch in parse().entries() for entry in batch]
    assert entries == [(row.entry, row.tag) for row in rows if not row.is_deleted]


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


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "list.txt").write_bytes(text.encode())
        return tmp_path / "list.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff图像\r\n\r\n模型 \r\n",
        "图像 35\n模型",
        "图像;35\n模型;0",
        "图像 5 n\n模型 0 n",
        "图像\t35\t太常见\n模型\t9\t",
        "图像；模型",
        "图像 模型",
        "图像\t，\t模型",
        '"图像","模型"',
        "图像、模型、\n# 注\n",
        "停用词：\n图像\n模型",
        "Stop words\n图像\n模型",
        "停用词,原因\n图像,太常见\n模型,",
    ],
)
def test_stop_words_as_people_save_them(saved, text):
    assert read_stop_words(saved(text)) == ["图像", "模型"]


def test_stop_words_with_the_tags_of_function_words(saved):
    assert read_stop_words(saved("我们/r\n的/u\n在/p")) == ["我们", "的", "在"]


def test_stop_words_that_look_like_syntax(saved):
    words = ["关键词", ",", "，", '"', "#", "|", "=>", "》），", "0", "a", "of the", "no"]
    assert read_stop_words(saved("\n".join(words))) == words
    assert read_stop_words(saved("的\t了\t和\t是\n在,有,不,也")) == [*"的了和是在有不也"]
    assert read_stop_words(saved("the a an of to")) == ["the", "a", "an", "of", "to"]


@pytest.mark.parametrize(
    ("line", "words"), [("模型\t太常见", ["模型"]), ("模型；方法", ["模型", "方法"])]
)
def test_stop_words_that_may_be_notes_are_named(saved, line, words):
    with pytest.warns(UserWarning, match=r"list\.txt, line 2: .* or a word and a note"):
        assert read_stop_words(saved(f"图像\n{line}")) == ["图像", *words]


@pytest.mark.parametrize(
    "text",
    [
        "模型 7.5\n图像 0\n",
        "模型\t7.5\n图像\t0e0",
        '\ufeffword,idf\r\n模型,7.5\r\n\r\n"图像",0',
        "模型,7.5,\n,,\n图像,.0,\n,,\n",
        ";\nword;idf\n模型;7.5\n图像;0\n",
        ",词语,词频,IDF\n0,模型,20,7.5\n1,图像,90,0\n",
        "词 idf\n模型 7.5 n\n图像 0 n\nTotal 7.5",
    ],
)
def test_idf_files_as_people_save_them(saved, text):
    assert read_idf(saved(text)) == {"模型": 7.5, "图像": 0}


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_stop_words, '\n["图像", "模型"]', "JSON"),
        (read_idf, '\n{"模型": 7.5}', "JSON"),
        (read_idf, "模型 7.5\n图像\n", "expected one number"),
        (read_idf, "word,idf\n模型,NaN\n图像,3", "expected one number"),
        (read_idf, "模型 7.5\n图像 1e999\n", "expected one number"),
        (read_idf, "\n模型,20,7.5\n图像,90,3\n", "head their column `idf`"),
        (read_idf, "\n模型 20 7.5\n图像 90 3\n", "a count"),
        (read_idf, "\n模型;7,5\n图像;3,1\n", "several words or columns"),
        (read_words, "\n小猫 在 睡觉\n", "several words"),
    ],
)
def test_each_use_names_what_it_cannot_read(saved, read, text, cause):
    with pytest.raises(CijieError, match=rf"list\.txt, line 2: .*{cause}"):
        read(saved(text))


def test_an_idf_files_title_is_named(saved):
    with pytest.warns(UserWarning, match="line 1: .* read as a title"):
        assert read_idf(saved("我的统计\n模型 7.5")) == {"模型": 7.5}


def test_a_word_list_keeps_a_corpuss_odd_words(saved):
    words = {"小猫", "跑", "睡觉", "1,000", ",", "四、五", "，还", "Phang Nga"}
    assert read_words(saved("\n".join(sorted(words)))) == words
