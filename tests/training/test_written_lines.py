"""The project's own training lines must not give away a sentence that measures or shows a model."""

import re
from pathlib import Path

import pytest
from cases import read_cases

from cijie.training.folding import fold_table
from cijie.training.sources import OWN_FOLDER

ROOT = Path(__file__).parents[2]
# A run of this many ideographs is hardly ever shared by chance. An overlap such as 和尚未 may be.
SHARED_RUN = 7
SIMPLIFIED = fold_table(True)


def ideographs(text):
    return "".join(chr(SIMPLIFIED[ord(c)]) for c in text if "\u3400" <= c <= "\u9fff")


def pieces(text):
    """Its runs of ideographs, whatever the script and the marks, or the whole of a short text."""
    own = ideographs(text)
    starts = range(max(len(own) - SHARED_RUN, 0) + 1)
    return {own[start : start + SHARED_RUN] for start in starts} if len(own) > 3 else set()


def lines(split):
    paths = sorted((OWN_FOLDER / "written" / split).glob("*.txt"))
    return [line for path in paths for line in path.read_text("utf-8").splitlines()]


def case_texts():
    names = [path.name for path in (ROOT / "tests/data").glob("*.jsonl")]
    return [case.get("text", "") for name in names for case in read_cases(name)]


def manual_texts():
    pages = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
    return [part for page in pages for part in re.split('[\n。！？|`"]', page.read_text("utf-8"))]


@pytest.mark.parametrize("read", [case_texts, manual_texts])
def test_no_line_repeats_a_case_or_the_manual(read):
    held_out = set().union(*map(pieces, read()))
    assert len(held_out) > 100
    written = lines("train") + lines("dev") + lines("tagged/train") + lines("tagged/dev")
    assert [line for line in written if pieces(line) & held_out] == []


def test_no_tagged_line_or_word_is_one_whose_tag_a_case_measures():
    words = {case["word"] for case in read_cases("tag-cases.jsonl")}
    written = "".join(lines("tagged") + lines("tagged/train") + lines("tagged/dev"))
    assert words
    assert [word for word in words if ideographs(word) in written] == []


@pytest.mark.parametrize(("folder", "n_lines"), [("", 1000), ("tagged/", 50)])
def test_dev_lines_are_held_out(folder, n_lines):
    train, dev = (set(map(ideographs, lines(folder + split))) for split in ("train", "dev"))
    assert len(dev) > n_lines
    assert not train & dev
