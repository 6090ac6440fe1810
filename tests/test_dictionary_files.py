import pytest

from cijie import CijieError, read_dictionary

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
        "云计算 NZ\nvector search\nC++\n不是词 0\n",
        "云计算 5\nvector search 3\nC++ 20\n",
        "云计算  5  brand\nvector search 3 tech\nC++ 20 tech\n",
        "word\tfreq\ttag\n云计算\t5\tn\nvector search\t\nC++\t1\n",
        "云计算\t5\nvector search\t3\nC++\n",
        "Word Freq Tag\n云计算 5 n\nvector search 3 n\nC++ 1 n\n",
        '"词语","词频"\n云计算,5\n"vector search",3\nC++,1\n,\n',
        "云计算;5;n\nvector search;3;n\nC++;1;n\n",
        ",word,freq\n0,云计算,5\n1,vector search,3\n2,C++,1\n3,不是词,0\n",
        "\tword\tfreq\n0\t云计算\t5\n1\tvector search\t3\n2\tC++\t1\n",
        "我的词典\n词性,术语,label\nn,云计算,0\nn,vector search,0\nn,C++,1\n",
        "云计算 5 名词\nvector search 3\tn\nC++ 1 名词\n",
        "序号,词语\n1,云计算\n2,vector search\n3,C++\n",
        '术语,说明\r\n云计算,"一\n二是\n\n三是,""四""\n五是"\r\nvector search,"a\nb"\r\nC++,c\r\n',
        '术语\t说明\n云计算\t"未完\nvector search\t5" disk\nC++\tc\n',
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
        ["Xbox 360 S", "iPhone 15 Pro", "real time", "北京 time"],
        ["云计算", "围炉煮茶", "维生素B1,2", "hello,you"],
    ],
)
def test_one_line_does_not_change_a_files_format(read, entries):
    assert read("\n".join(entries)) == entries


def test_a_table_with_numbers_first_and_no_heading_is_refused(read):
    with pytest.raises(CijieError, match="line 1: the first column holds numbers"):
        read("1,云计算\n2,向量\n")


def test_a_csv_file_may_quote_its_one_column(read):
    assert read('"a,b"\n云计算\n', "words.csv") == ["a,b", "云计算"]


def test_a_forced_split(read):
    assert read("中将 => 中 将\n云计算\n") == [("中", "将"), "云计算"]


def test_a_doubtful_line_is_named_and_can_be_settled(read):
    text = "云计算\niPhone 15\n"
    with pytest.warns(UserWarning, match=r"words\.txt, line 2: .*--dict-format"):
        assert read(text) == ["云计算", "iPhone 15"]
    assert read(text, format="plain") == ["云计算", "iPhone 15"]
    assert read(text, format="jieba") == ["云计算", "iPhone"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("好\n中将 => 中 校", "must spell"),
        ("好\n" + "长" * 1001, "over 1,000"),
        ("a\nb\0c", "UTF-16"),
    ],
)
def test_a_bad_line_is_named(read, text, cause):
    with pytest.raises(CijieError, match=rf"words\.txt, line 2: .*{cause}"):
        read(text)
