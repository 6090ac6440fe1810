import gzip
import json

import pytest

from cijie.corpus.entities import EntityLine, Span, holds_entities, read_entities, score_entities
from cijie.errors import CijieError

LINES = [
    EntityLine("李明,在北京 沪", [Span(0, 2, "PER"), Span(4, 6, "LOC"), Span(7, 8, "LOC")]),
    EntityLine("好", []),
]
BIO = "B-PER I-PER O O B-LOC I-LOC O B-LOC"


def columns(tags=BIO, row="{} {}", blank=""):
    rows = [row.format(*pair) for pair in zip(LINES[0].text, tags.split(), strict=True)]
    return "\n".join([*rows, blank, row.format("好", "O")])


def records(key, write):
    lines = ({"text": text, key: [write(text, *s) for s in spans[::-1]]} for text, spans in LINES)
    return "\n\n".join(map(json.dumps, lines))


def read(tmp_path, text):
    (tmp_path / "file").write_text(text, "utf-8")
    return read_entities(tmp_path / "file")


FORMS = {
    "lists": records("entities", lambda _, *span: span),
    "cijie": records(
        "entities", lambda t, a, z, k: {"text": t[a:z], "start": a, "end": z, "type": k}
    ),
    "spacy": records("spans", lambda _, a, z, k: {"start": a, "end": z, "label": k}),
    "doccano": records(
        "label", lambda _, a, z, k: {"start_offset": a, "end_offset": z, "label": k}
    ),
    "doc": records("ents", lambda _, a, z, k: {"start": a, "end": z, "labels": [k]}),
    "inclusive": records(
        "entities",
        lambda t, a, z, k: {"entity": t[a:z], "start_idx": a, "end_idx": z - 1, "type": k},
    ),
    "cluener": '{"text": "李明,在北京 沪", "label": {"per": {"李明": [[0, 1]]}, '
    '"loc": {"沪": [[7, 7]], "北京": [[4, 5]]}}}\n{"text": "好", "label": {}}',
    "bio": columns(),
    "bioes": columns("B-PER E-PER O O B-LOC E-LOC O S-LOC", "{}\t{}"),
    "bilou": columns("B_PER L_PER O O B_LOC L_LOC O U_LOC"),
    "iob1": columns("I-PER I-PER O O I-LOC I-LOC O I-LOC"),
    "lower": columns(BIO.lower()),
    "conll": "-DOCSTART- -X- O\n\n" + columns(row="{}\tNN\t{}").replace(" \tNN", " "),
    "csv": "char,tag\r\n" + columns(row="{},{}", blank=",").replace(",,", '",",'),
    "quoted": columns(row='"{}"\t"{}"'),
    "numbered": "# sent_id = 1\n" + columns(row="1\t{}\t{}\t-"),
    "ids": "sentence\tid\tchar\ttag\n" + columns(row="s1\t2\t{}\t{}"),
    "remarks": "char\ttag\tnote\n" + columns(row="{}\t{}\tseen"),
    "semicolons": columns(row='"{}";"{}"', blank=";"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_lines(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == LINES
    assert holds_entities(tmp_path / "file")


@pytest.mark.parametrize(
    "text", ["", "小 B\n猫 E", "O B-NN\n型 E-NN", "他 是 O 型\n她 不 是", '{ " 猫 " }', "猫/n 睡/v"]
)
def test_segmented_text_is_not_taken_for_entities(tmp_path, text):
    (tmp_path / "file").write_text(text, "utf-8")
    assert not holds_entities(tmp_path / "file")


def test_a_compressed_file_in_another_encoding(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(columns().encode("gb18030")))
    assert read_entities(tmp_path / "a.gz", encoding="gb18030") == LINES


def test_rows_of_words_with_any_types(tmp_path):
    [line] = read(
        tmp_path, "买 O\nApple B-Product\nWatch M-product\n手表 E-Product\n耳机 S-Product"
    )
    assert line == ("买Apple Watch手表耳机", [(1, 14, "Product"), (14, 16, "Product")])


def test_a_characters_place_in_its_word_is_no_text(tmp_path):
    assert read(tmp_path, "在0\tO\n北0\tB-LOC\n京1\tI-LOC\n20\tO") == [("在北京2", [(1, 3, "LOC")])]


def test_a_span_loses_the_spaces_at_its_ends(tmp_path):
    [line] = read(tmp_path, '{"text": "在 北京 住", "label": [[1, 5, "LOC"]]}')
    assert line.entities == [(2, 4, "LOC")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("李 B-PER\n明\n", "line 2: '明' is neither"),
        ("他 在 北京", "line 1: '他 在 北京' is neither"),
        ('{"text": "北京"}', "is not one record"),
        ('[{"text": "北京", "entities": []}]', "JSON, not JSON Lines"),
        (json.dumps([{"text": "北京", "entities": []}], indent=2), "JSON, not JSON Lines"),
        ('{"text": "北京", "entities": [["0", 2, "LOC"]]}', "is not one record"),
        ('{"text": "北京", "entities": [[0, 3, "LOC"]]}', "the span 0 to 3 does not fit"),
        (
            '{"text": "北京", "entities": [{"text": "北京", "start": 1, "end": 2, "type": "LOC"}]}',
            "count characters from 0",
        ),
        ("他在北京\tO O B-LOC I-LOC", "has several tags"),
        ('{"text": "北京队", "entities": [[0, 2, "LOC"], [0, 3, "ORG"]]}', "'北京队' overlap"),
    ],
)
def test_a_fault_names_its_line_and_cause(tmp_path, text, cause):
    with pytest.raises(CijieError, match=cause):
        read(tmp_path, text)


def test_only_the_exact_span_and_type_count():
    found = [[(0, 2, "PER"), (4, 6, "ORG")], [(7, 8, "LOC"), (0, 1, "PER")]]
    scores = score_entities([line.entities for line in LINES], found)
    assert scores == {"all": (3, 4, 1), "LOC": (2, 1, 0), "ORG": (0, 1, 0), "PER": (1, 2, 1)}
    total = scores["all"]
    assert (total.precision, total.recall, total.f1) == pytest.approx((25, 100 / 3, 200 / 7))
