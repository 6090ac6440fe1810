"""The core's terms are the reference's."""

import sys

from hypothesis import given, settings
from hypothesis import strategies as st
from twins import cutters, texts_with_dictionaries

from cijie.native import _core
from cijie.text import terms
from cijie.text.folds import SIMPLIFIED

_PIECES = [
    *"北京軟體什么哪谁aAbBİß19²⑫㎡㍿ ,.-_'+#，。\u0301\u00ad\u200d\ud800😀𠮷がｶﾞ한",
    *["為什麼", "哪里", "++", ",284", "getUser", "HTTP", "x" * 70, "数据库"],
]
texts = st.lists(st.sampled_from(_PIECES) | st.characters(), max_size=20).map("".join)


def check(text, fold_script, dictionaries=(), patterns=()):
    core, reference = cutters(dictionaries, finer=(), patterns=patterns)
    expected = terms.locate_terms(reference, text, fold_script)
    assert _core.locate_terms(core, text, fold_script) == expected
    assert _core.terms(core, text, fold_script) == terms.terms(reference, text, fold_script)


@settings(max_examples=300)
@given(texts, st.booleans(), st.sampled_from([(), (".{3}",)]))
def test_any_text(text, fold_script, patterns):
    check(text, fold_script, patterns=patterns)


@given(texts_with_dictionaries())
def test_with_dictionaries(case):
    text, dictionaries = case
    check(text, True, dictionaries)


def test_every_folded_character():
    points = [*SIMPLIFIED, *range(0, sys.maxunicode, 997)]
    core, _ = cutters(finer=())
    text = " ".join(map(chr, points))
    for fold_script in (False, True):
        found = {term.start: term.text for term in _core.locate_terms(core, text, fold_script)}
        assert found == {atom.start: atom.text for atom in terms.find_atoms(text, fold_script)}
