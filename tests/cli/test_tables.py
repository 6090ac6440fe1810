"""--field on CSV, TSV and Excel files."""

import csv
import datetime
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLE, SENTENCE, STORY

import cijie
from cijie.cli import main
from cijie.cli.spreadsheets import as_text, from_workbook

TEXTS = [SENTENCE, "", '他说："好,\r\n很好;\n真好\r"', " 末行\t了"]
ROWS = [["编号", "内容", "分"], *([f"00{n}", text, "=1+1"] for n, text in enumerate(TEXTS))]
ADDED = [[*ROWS[0], "words"], *([*row, " ".join(cijie.cut(row[1]))] for row in ROWS[1:])]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def refusal(capsys):
    def run(*arguments):
        assert main([*arguments, *["-o", "out.csv"] * ("-o" not in arguments)]) == 1
        assert not Path("out.csv").exists()
        return capsys.readouterr().err

    return run


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def save(text, name="in.csv", encoding="utf-8"):
    Path(name).write_bytes(
        (gzip.compress if name.endswith(".gz") else bytes)(text.encode(encoding))
    )
    return name


def result(*arguments, delimiter=",", out="out.csv"):
    assert main([*arguments, "-o", out]) == 0
    text = Path(out).read_bytes().decode()
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline=""), delimiter=delimiter))


@pytest.mark.parametrize("end", ["\r\n", "\n", "\r"])
@pytest.mark.parametrize(("name", "mark"), [("a.csv", ","), ("a.CSV.gz", ";"), ("a.txt", "\t")])
def test_the_same_table_with_a_column_added(name, mark, end):
    text = as_csv(ROWS, delimiter=mark, lineterminator=end, quoting=csv.QUOTE_ALL)
    arguments = "cut", save(text, name, "utf-8-sig"), "--field", "内容", "-j", "2"
    assert result(*arguments, delimiter=";" if mark == ";" else ",") == ADDED


@settings(max_examples=30, suppress_health_check=["function_scoped_fixture"])
@given(
    st.lists(st.lists(st.text(' 好a,;\t"\r\n='), min_size=2, max_size=2)), st.sampled_from(",;\t")
)
def test_the_users_cells_are_unchanged(rows, mark):
    save(as_csv([["text", "b"], *rows], delimiter=mark), "in.txt")
    found = result("cut", "in.txt", "--field", "text", delimiter=mark, out="out.txt")
    assert [row[:2] for row in found[1:]] == rows


@pytest.mark.parametrize("title", ["内容,,\n", "十二月评论\n\n导出人,小王\n", '"两\n行"\n'])
def test_a_title_stays_above_the_header(title):
    expected = [*csv.reader(io.StringIO(title)), *ADDED]
    assert result("cut", save(title + as_csv(ROWS)), "--field", "内容") == expected


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('id, Text\n1, "好,好"\n\n2\n3,好,,\n', [["1", "好,好"], [], ["2", ""], ["3", "好"]]),
        ("sep=,\ntext,id\n 好,1\n", [[" 好", "1"]]),
        ('text\n好,好;好\n"好"吧\n"好\n好"\n', [["好,好;好"], ['"好"吧'], ["好\n好"]]),
        ('id\ttext\n1\t"好\n2\t"好"吧\n', [["1", '"好'], ["2", '"好"吧']]),
        ('id\ttext\n1\t"好\n2\t27"\n3\t好\n', [["1", '"好'], ["2", '27"'], ["3", "好"]]),
        ("text\n好\n赞;text;转\n好\n赞|text\n", [["好"], ["赞;text;转"], ["好"], ["赞|text"]]),
        (",kind,text\n0,text,好\n", [["0", "text", "好"]]),
    ],
)
def test_tables_as_people_type_them(text, rows):
    assert [row[:-1] for row in result("cut", save(text), "--field", "text")[1:]] == rows


def test_what_we_write_stays_text():
    guarded = ["=1+1", "＠a", "-好", "007", "68%", "Jan-5", "3-2", "5月 3日", "1e5", "TRUE", "'好"]
    guarded += ["110101199003074321", "#N/A", "8:30 PM", "￥5"]
    plain = ["42", "好 = 1", "5 个", "iPhone 15", "May"]
    assert list(map(as_text, guarded + plain)) == [f"'{cell}" for cell in guarded] + plain
    rows = result("cut", save("a\n=1+1\n"), "--field", "a", "--separator", "", "--into", "=b")
    assert rows == [["a", "'=b"], ["=1+1", "'=1+1"]]


def test_a_workbooks_text_is_not_read_as_another_value():
    guarded = ["3-1", "1/2", "1E5", "68%", "202405011234567", "007", "=1+1"]
    plain = [
        "",
        "42",
        "-1.5",
        "1e-07",
        "TRUE",
        "2024-05-01",
        "2024-05-01 08:30:00",
        "30:00:00",
        "'好",
    ]
    assert list(map(from_workbook, guarded + plain)) == [f"'{cell}" for cell in guarded] + plain


def test_a_second_field_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["count", save("a,b\n好,好\n"), "--field", "a", "--field", "b"])
    assert "give --field once" in capsys.readouterr().err


def test_keywords_overwrite_nothing_that_was_not_named(refusal):
    expected = [keyword.text for keyword in cijie.keywords(ARTICLE)]
    table = "keywords", save(as_csv([["Keywords", "text"], ["own", ARTICLE]])), "--field", "text"
    record = json.dumps({"keywords": ["own"], "text": ARTICLE})
    records = "keywords", save(record, "in.jsonl"), "--field", "text"
    assert "--into" in refusal(*table)
    assert "line 1 has a field 'keywords'" in refusal(*records, "-o", "in.jsonl")
    assert "would replace" in refusal("keywords", "in.jsonl", "-o", "in.jsonl")
    assert Path("in.jsonl").read_text() == record
    assert result(*table, "--into", "found")[1] == ["own", ARTICLE, "、".join(expected)]
    assert result(*table, "--into", "keywords")[1] == ["、".join(expected), ARTICLE]
    assert main([*records, "--into", "keywords", "-o", "in.jsonl"]) == 0
    assert json.loads(Path("in.jsonl").read_bytes())["keywords"] == expected


def test_several_tables_share_one_header(refusal):
    names = save(as_csv(ROWS)), save(as_csv(ROWS, delimiter=";"), "b.csv")
    assert "columns differ" in refusal(
        "cut", names[0], save("内容\n好", "c.csv"), "--field", "内容"
    )
    assert "cannot share" in refusal("cut", names[0], save("{}", "d"), "--field", "内容")
    assert result("cut", *names, "--field", "内容") == ADDED + ADDED[1:]


def test_discovery_reads_a_column():
    save(as_csv([["text", "n"], *([line, 1] for line in STORY)]))
    assert main(["discover", "in.csv", "--field", "text", "-o", "words.txt"]) == 0
    assert cijie.read_dictionary("words.txt") == list(cijie.discover(STORY))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("评论;;\n\n编号;正文;分\n1;好,好;5\n", "the columns are '编号', '正文', '分'"),
        ("", "it is empty"),
        ("text,text\n", "2 columns are named"),
        ("导出字段,text,\nid,date,text\n1,2,好\n", "rows 1 and 2 could each be the header"),
        ('id,text\n1,"好\n好"\n2,好,好\n', "line 4: 3 cells under a header of 2"),
        ('id,text\n1,"好\n2,好\n', "line 2: a cell opens a quote"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(refusal, text, cause):
    assert cause in refusal("cut", save(text), "--field", "text")


def test_a_workbook_with_the_extra(refusal):
    book = pytest.importorskip("openpyxl").Workbook()
    sheet = book.create_sheet("评论")
    sheet["B2"] = "标题"
    sheet.append([None, "编号", "内容", "其他"])
    sheet.append([None, "007", "@好\n好", datetime.date(2024, 5, 1)])
    sheet.append([None, 13800000000, None, -1.5])
    sheet.append([None, "110101199003071234", None, datetime.timedelta(hours=30)])
    book.save("in.xlsx")
    arguments = "cut", "in.xlsx", "--field", "内容"
    assert "--field" in refusal("cut", "in.xlsx")
    assert "'编号', '内容', '其他'" in refusal("cut", "in.xlsx", "--field", "text")
    assert "would replace" in refusal(*arguments, "-o", "in.xlsx")
    assert "end its name in .csv" in refusal(*arguments, "-o", "out.xlsx")
    assert "end its name in .csv" in refusal(*arguments, "-o", "out.jsonl")
    assert "not a workbook" in refusal("cut", save("a,b", "fake.xls"), "--field", "a")
    book.copy_worksheet(sheet)
    book.save("in.xlsx")
    assert "--sheet: '评论', '评论 Copy'" in refusal(*arguments)
    assert [row[-4:] for row in result(*arguments, "--sheet", "评论")[-4:]] == [
        ["编号", "内容", "其他", "words"],
        ["'007", "'@好\n好", "2024-05-01", "'@ 好 好"],
        ["13800000000", "", "-1.5", ""],
        ["'110101199003071234", "", "30:00:00", ""],
    ]
