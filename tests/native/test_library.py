"""cijie.h gives what Python gives, and refuses bad input with a status."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from ctypes import byref, c_char_p, c_size_t, c_void_p
from itertools import count, takewhile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from libcijie import (
    ATOMS,
    SEARCH_TOKENS,
    TAGS,
    TERMS,
    WORDS,
    Bytes,
    Refused,
    Status,
    add,
    call,
    cut,
    find_entities,
    library,
    new_words,
    open_model,
)
from reference.terms import find_atoms, joined
from samples import SENTENCE, STORED_ENTITIES, texts
from twins import texts_with_dictionaries, tricky_texts

import cijie
from cijie.models.bundled_models import BUNDLED
from cijie.text.dictionary import FIRM, SOFT, TaggedWord

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "tests/data/released"


def in_utf8(text):
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


@pytest.mark.parametrize(("name", "criterion"), [("open", None), ("fast", "PKU")])
@given(texts_with_dictionaries(), st.sampled_from(["pku", "UPOS"]), st.booleans())
def test_every_output_is_pythons(name, criterion, case, tagset, keep_script):
    text, words = in_utf8(case[0]) + "軟體和王小明", new_words()
    segmenter = cijie.Segmenter(name, criterion)
    for strength, entries in case[1]:
        for entry in entries:
            parts = list(map(in_utf8, entry if isinstance(entry, tuple) else [entry]))
            tag = [" nr ", "VERB", getattr(entry, "tag", "")][len(entry) % 3] * (len(parts) == 1)
            add(words, parts, tag, strength)
            entry = TaggedWord(parts[0], tag.strip()) if tag else parts
            segmenter.add_words([entry], firm=strength == FIRM, soft=strength == SOFT)
    options = {"model": open_model(BUNDLED / name), "tagger": open_model(BUNDLED / name / "tagger")}
    options |= {"criterion": criterion and criterion.encode(), "tagset": tagset.encode()}
    options |= {"words": words, "keep_script": keep_script}
    for output, tokens in {
        WORDS: segmenter.tokenize(text),
        SEARCH_TOKENS: segmenter.tokenize_for_search(text),
        TAGS: segmenter.tag(text, tagset),
    }.items():
        assert cut(text, output, **options) == [
            (t.text, t.start, t.end, i, getattr(t, "tag", ""), 0) for i, t in enumerate(tokens)
        ]
    terms = segmenter.locate_terms(text, fold_script=not keep_script)
    assert [term[:4] for term in cut(text, TERMS, **options)] == terms
    assert find_entities(text, open_model(BUNDLED / "entities"), **options) == [
        (e.text, e.start, e.end, i, e.type, 0) for i, e in enumerate(segmenter.entities(text))
    ]
    library.cijie_words_free(words)


@given((texts | tricky_texts).map(in_utf8), st.booleans(), st.integers(1, 2))
def test_atoms_need_no_model(text, keep_script, version):
    text += " getUser N95 3.1 Wi-Fi 計畫"
    atoms, expected = list(find_atoms(text, not keep_script, version)), []
    for at, atom in enumerate(atoms):
        expected.append((joined([atom]), atom.start, atom.end, at, "", " hld".index(atom.kind)))
        expected += [(part[:64], start, end, at, "", 4) for part, start, end in atom.parts]
        if at + 1 < len(atoms) and atoms[at + 1].is_coupled:
            expected.append((joined(atoms[at : at + 2]), atom.start, atoms[at + 1].end, at, "", 5))
    assert cut(text, ATOMS, keep_script=keep_script, terms_version=version) == expected


def test_entities_need_no_segmenter_and_take_no_other_model():
    own, words = open_model(STORED_ENTITIES), new_words()
    add(words, ["围炉"], "nr", SOFT)
    found = find_entities("老师想吃饺子。围炉", own, words=words)
    assert found == [("饺子", 4, 6, 0, "菜", 0), ("围炉", 7, 9, 1, "PER", 0)]
    assert library.cijie_model_criterion(own, c_size_t(1)).decode() == "菜"
    for status, text, model in [
        ("WRONG_MODEL", "好", None),
        ("WRONG_MODEL", "好", open_model(BUNDLED / "open")),
        ("BAD_UTF8", b"\xff", own),
    ]:
        with pytest.raises(Refused, match=status):
            find_entities(text, model)
    with pytest.raises(Refused, match="WRONG_MODEL"):
        cut("好", WORDS, model=own)


def test_a_term_says_what_it_is():
    terms = cut("猫 getN95", TERMS, model=open_model(BUNDLED / "open"))
    kinds = {("猫", 1), ("猫", 0), ("getn", 2), ("95", 3), ("get", 4), ("getn95", 5)}
    assert kinds < {(term[0], term[5]) for term in terms}


_EDGES = b"a\0\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe4\xed\xef\xf0\xf4\xf5\xff"


def test_utf8_is_what_python_takes_for_it():
    starts = [bytes([first, second]) for first in _EDGES for second in _EDGES]
    for data in (
        start + rest for start in starts for rest in (b"", b"\x80", b"\xbf\xbf", b"a\x80")
    ):
        if data.decode(errors="ignore").encode() == data:
            assert cut(data, ATOMS) == cut(data.decode(), ATOMS)
        else:
            with pytest.raises(Refused, match="BAD_UTF8"):
                cut(data, ATOMS)


def test_words_come_and_go():
    words, model = new_words(), open_model(BUNDLED / "open")
    before = cut(SENTENCE, WORDS, model=model, words=words)
    add(words, [" 学学习\n"])
    add(words, ["他", " ", "们在"])
    add(words, ["长" * 1000 + " "])
    assert {"他", "们在", "学学习"} < {t[0] for t in cut(SENTENCE, WORDS, model=model, words=words)}
    for text in ("学学习", "他们在", "absent", ""):
        call("words_remove", words, Bytes(text))
    for status, arguments in [
        ("TOO_LONG", [["学学习" * 333, "中文"]]),
        ("TOO_LONG", [["学学习"], "n" * 1001]),
        ("BAD_UTF8", [["学学习", b"\xff"]]),
        ("BAD_ARGUMENT", [["学学", "习"], "n"]),
        ("BAD_ARGUMENT", [["学学习"], "", 3]),
    ]:
        with pytest.raises(Refused, match=status):
            add(words, *arguments)
    assert cut(SENTENCE, WORDS, model=model, words=words) == before


def test_wrong_options_are_refused():
    model, tagger, ranker = (open_model(BUNDLED / "open" / f) for f in ("", "tagger", "keywords"))
    huge = Bytes("好")
    huge.size = (1 << 30) + 1
    for status, text, output, options in [
        ("WRONG_MODEL", "好", WORDS, {}),
        ("WRONG_MODEL", "好", WORDS, {"model": tagger}),
        ("WRONG_MODEL", "好", TAGS, {"model": model}),
        ("WRONG_MODEL", "好", TAGS, {"model": model, "tagger": ranker}),
        ("UNKNOWN_NAME", "好", WORDS, {"model": model, "criterion": b"u"}),
        ("UNKNOWN_NAME", "好", ATOMS, {"tagger": tagger, "tagset": b"pkus"}),
        ("BAD_ARGUMENT", "好", ATOMS, {"terms_version": 3}),
        ("BAD_ARGUMENT", "好", 5, {"model": model}),
        ("TOO_LONG", huge, ATOMS, {}),
    ]:
        with pytest.raises(Refused, match=status):
            cut(text, output, **options)
    assert len({library.cijie_explain(status) for status in [*Status, 99]}) == len(Status) + 1


def test_released_models_open():
    for folder in [RELEASED / "window", *(c.parent for c in RELEASED.glob("fbe*/*/config.json"))]:
        names = (library.cijie_model_criterion(open_model(folder), c_size_t(i)) for i in count())
        criteria = json.loads((folder / "config.json").read_bytes())["criteria"]
        assert list(takewhile(bool, names)) == [each["name"].encode() for each in criteria]


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"format_version": 3}, Status.NEWER_MODEL, b"upgrade"),
        ({"format": None}, Status.WRONG_MODEL, b"not a cijie model"),
        ({"architecture": "bert"}, Status.WRONG_MODEL, b"BERT"),
        ({"architecture": "tagger"}, Status.DAMAGED_MODEL, b"tagger.biases is missing"),
        ({"weights_crc32": 0}, Status.DAMAGED_MODEL, b"checksum"),
    ],
)
def test_a_refused_model_comes_with_the_cause(changes, status, cause):
    config = json.dumps(json.loads((RELEASED / "window/config.json").read_bytes()) | changes)
    weights = Bytes((RELEASED / "window/model.safetensors").read_bytes())
    model, given_cause = c_void_p(1), c_char_p()
    found = library.cijie_model_open(Bytes(config), weights, byref(model), byref(given_cause))
    assert (found, model.value) == (status, None)
    assert cause in given_cause.value


def test_the_generated_tables_are_current():
    for path, text in runpy.run_path(str(ROOT / "scripts/make_tables.py"))["headers"]().items():
        assert path.read_text("ascii") == text, "run scripts/make_tables.py"


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("make"), reason="needs make")
def test_make_builds_a_library_that_runs_the_manuals_example(tmp_path):
    def run(command):
        environment = {"PATH": os.environ["PATH"]}
        return subprocess.check_output(command, shell=True, cwd=tmp_path, env=environment).decode()

    shutil.copytree(ROOT / "core", tmp_path / "core", ignore=shutil.ignore_patterns("build"))
    (tmp_path / "src/cijie/models").mkdir(parents=True)
    (tmp_path / "src/cijie/models/bundled").symlink_to(BUNDLED)
    run("make -C core CFLAGS='-O0 -Wall -Werror'")
    declared = set(re.findall(r"(cijie_\w+)\(", (ROOT / "core/include/cijie.h").read_text("utf-8")))
    for library_and_flag in ("libcijie.a -g", "libcijie.so -D"):
        symbols = run(f"nm --defined-only core/build/{library_and_flag}")
        assert set(re.findall(r"^\w+ \w (\S+)", symbols, re.M)) == declared

    page = (ROOT / "docs/c.md").read_text("utf-8")
    program, session = re.findall(r"^```(?:c|shell-session)\n(.*?)^```", page, re.M | re.S)
    (tmp_path / "example.c").write_text(program, "utf-8")
    commands = " && ".join(re.findall(r"^\$ (.*)", session, re.M))
    assert run(commands) == re.sub(r"(?m)^\$ .*\n", "", session)
    assert run("! ./example absent absent 好 2>&1").startswith("absent: No such file")
    assert "not JSON" in run("! ./example example.c example.c 好 2>&1")
