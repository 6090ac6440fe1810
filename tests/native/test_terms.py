"""The core's terms are the reference's."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import terms
from reference.folds import FOLDS
from twins import SIGNS, cutters, texts_with_dictionaries

from cijie.native import _core

_PIECES = [
    *"北京軟體什么哪谁aAbBİß19²⑫㎡㍿ ,.-_'+#，。\u0301\u00ad\u200d\ud800😀𠮷がｶﾞ한",
    *["為什麼", "哪里", "++", ",284", "getUser", "HTTP", "x" * 70, "数据库"],
    *["Wi-", "-Fi", "e-", "計畫", "企", "畫", "甚麼", "⻓", "⺇", "\u200b"],
]
texts = st.lists(st.sampled_from(3 * _PIECES + SIGNS) | st.characters(), max_size=20).map("".join)


def atoms(text, fold_script, version):
    found = list(terms.find_atoms(text, fold_script, version))
    return [
        (
            *(terms.joined([atom]), atom.start, atom.end, atom.kind == "h"),
            [part[: terms.MAX_TERM_CHARACTERS] for part, _, _ in atom.parts]
            + [terms.joined([atom, after]) for after in found[at + 1 : at + 2] if after.is_coupled],
        )
        for at, atom in enumerate(found)
    ]


def check(text, fold_script, dictionaries=(), patterns=()):
    core, reference = cutters(dictionaries, finer=(), patterns=patterns)
    for version in FOLDS:
        expected = terms.locate_terms(reference, text, fold_script, version)
        assert _core.locate_terms(core, text, fold_script, version) == expected
        assert _core.find_atoms(text, fold_script, version) == atoms(text, fold_script, version)
    assert set(_core.locate_terms(core, text, fold_script)) == set(expected)
    assert _core.terms(core, text, fold_script) == terms.terms(reference, text, fold_script)


@settings(max_examples=300)
@given(texts, st.booleans(), st.sampled_from([(), (".{3}",)]))
def test_any_text(text, fold_script, patterns):
    check(text, fold_script, patterns=patterns)


@given(texts_with_dictionaries())
def test_with_dictionaries(case):
    text, dictionaries = case
    check(text, True, dictionaries)


@pytest.mark.parametrize("version", FOLDS)
def test_every_folded_character(version):
    points = [*FOLDS[version].simplified, *range(0, sys.maxunicode, 997)]
    core, _ = cutters(finer=())
    text = " ".join(map(chr, points))
    for fold_script in (False, True):
        found = _core.locate_terms(core, text, fold_script, version)
        atoms = terms.find_atoms(text, fold_script, version)
        assert {term.start: term.text for term in found} == {a.start: a.text for a in atoms}


@pytest.mark.parametrize("version", [0, terms.TERMS_VERSION + 1])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(ValueError, match="no such version"):
        _core.terms(cutters()[0], "字", True, version)
