"""The page's route for dictionaries reads what `--dict` reads."""

import base64
import gzip

import pytest

from cijie.server.causes import CAUSES
from cijie.server.uploads import MAX_LINES

LINES = "云计算 5 n\nvector search 3 nz\n中将 => 中 将\n删除 0\n"
TABLE = "id,词语\r\n1,云计算\r\n2,vector search\r\n"


def upload(client, content, name, **options):
    body = {"file": base64.b64encode(content).decode(), "name": name, **options}
    return client.post("/page/dictionary", json=body)


def test_pasted_lines_with_counts_tags_and_splits(client):
    answer = client.post("/page/dictionary", json={"text": LINES}).json()
    assert answer["words"] == [
        {"word": "云计算", "tag": "n"},
        {"word": "vector search", "tag": "nz"},
        ["中", "将"],
    ]
    [note] = answer["notes"]
    assert (note["cause"], note["line"], note["text"]) == ("deleted", 4, "删除 0")


@pytest.mark.parametrize(
    ("content", "name", "encoding"),
    [
        (TABLE.encode("utf-8-sig"), "词表.CSV", "utf-8"),
        (TABLE.encode("utf-16"), "../../words", "utf-16-le"),
        (TABLE.encode("gb18030"), "words.csv", "gb18030"),
        (gzip.compress(TABLE.encode()), "words.csv.gz", "utf-8"),
    ],
    ids=["bom", "utf-16", "gb18030", "gzip"],
)
def test_files_as_people_save_them(client, content, name, encoding):
    answer = upload(client, content, name, encoding=encoding).json()
    assert answer == {"words": ["云计算", "vector search"], "notes": []}


# Each cause, with lines that have it and the same lines after the page's advice.
MENDED = {
    "json": ('["云计算", "大数据"]', "云计算\n大数据"),
    "longLine": ("长" * 1001, "长" * 1000),
    "split": ("中将 => 中 奖", "中将 => 中 将"),
    "noWordColumn": ("1,5,云计算,大数据\n2,6,区块链,元宇宙", ",,词语,\n1,5,云计算,大数据"),
    "wrongColumn": ("cloud,云计算,5\ndata,数据,6", ",詞語,\ncloud,云计算,5\ndata,数据,6"),
    "brokenCell": ("词语,词频\n云计算,5\n1,3-丁二烯,5", '词语,词频\n云计算,5\n"1,3-丁二烯",5'),
    "listMark": ("1、云计算\n2、大数据", "云计算\n大数据"),
    "quotes": ("“云计算”", "云计算"),
    "severalWords": ("云计算、大数据", "云计算\n大数据"),
    "unsureColumn": ("大数据\n区块链\n云计算 5", "大数据\n区块链\n云计算"),
    "strayColumn": ("大数据\n云计算:5", "大数据\n云计算 5 n"),
    "pinyin": ("云计算 yun ji suan", "云计算"),
    "note": ("云计算 # 新词", "云计算"),
    "deleted": ("云计算 5 n\n删除 0", "云计算 5 n\n删除"),
    "empty": ("# 词表", "云计算"),
}


@pytest.mark.parametrize("cause", sorted(CAUSES.keys() - {"encoding", "damaged"}))
def test_each_cause_is_named_and_can_be_mended(client, cause):
    faulty, mended = (client.post("/page/dictionary", json={"text": t}) for t in MENDED[cause])
    [account] = faulty.json().get("notes") or [faulty.json()["refusal"]]
    assert account["cause"] == cause
    assert mended.json()["notes"] == []


@pytest.mark.parametrize(
    ("content", "name", "cause", "line"),
    [
        (TABLE.encode("gb18030"), "词表.csv", "encoding", 1),
        ("cloud\n".encode("utf-16-le"), "words.txt", "encoding", 1),
        (b"PK\x03\x04\x14\0\xa4", "words.xlsx", "document", 0),
        (b"plain", "words.gz", "damaged", 0),
    ],
    ids=["gb18030", "utf-16", "office", "damaged"],
)
def test_refusals_name_the_users_file(client, content, name, cause, line):
    refusal = upload(client, content, name).json()["refusal"]
    assert (refusal["file"], refusal["cause"], refusal["line"]) == (name, cause, line)


def test_a_packed_file_has_the_same_limit(client):
    assert upload(client, gzip.compress(b"\n" * (MAX_LINES + 1)), "words.gz").status_code == 413
