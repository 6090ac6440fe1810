"""The page's route for dictionaries reads what `--dict` reads."""

import base64
import gzip

import pytest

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
    assert "line 4" in note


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


@pytest.mark.parametrize(
    ("content", "name", "status", "start"),
    [
        (TABLE.encode("gb18030"), "词表.csv", 415, "词表.csv, line 1: not valid utf-8"),
        (b'["a", "b"]', "words.json", 422, "words.json, line 1: this is JSON"),
        (b"PK\x03\x04\x14\0\xa4", "words.xlsx", 415, "words.xlsx, line 1: not valid utf-8"),
        (b"plain", "words.gz", 422, "words.gz: damaged"),
        (gzip.compress(b"\n" * (MAX_LINES + 1)), "words.gz", 413, "this dictionary is too large"),
    ],
    ids=["encoding", "json", "office", "damaged", "large"],
)
def test_refusals_name_the_users_file(client, content, name, status, start):
    response = upload(client, content, name)
    assert (response.status_code, response.json()["detail"][: len(start)]) == (status, start)
