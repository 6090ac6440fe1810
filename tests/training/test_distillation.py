import numpy as np
import pytest
from samples import sentences

from cijie.errors import CijieError
from cijie.training.data import read_data
from cijie.training.recipe import load_recipe
from cijie.training.sources import Sources
from cijie.training.stream import make_stream
from cijie.training.window.answers import AnswerBook
from cijie.training.window.distillation import teach

RAW = ["".join(words) for words in sentences("fine", 60)]


@pytest.fixture
def lessons(own_corpora, tiny_window, tmp_path):
    (tmp_path / "raw.txt").write_text("\n".join(RAW), "utf-8")

    def make(*changes):
        settings = f"teacher.model={tiny_window}", f"data.raw_text=['{tmp_path / 'raw.txt'}']"
        recipe = load_recipe("window", [*settings, *changes])
        data = read_data(recipe, Sources(own_corpora, recipe))
        return teach(recipe, data, list(map(make_stream, data.train.values())), tmp_path)

    return make


def test_no_clause_is_asked_twice(lessons, monkeypatch):
    first = lessons()
    monkeypatch.setattr(AnswerBook, "_label", lambda *_: pytest.fail("the teacher was asked"))
    assert np.array_equal(lessons().scores, first.scores)


def test_given_lines_overrule_the_teacher(lessons, tmp_path):
    (tmp_path / "lines.txt").write_text("老 师在 北 京\n", "utf-8")
    taught = lessons(f"teacher.lines={tmp_path / 'lines.txt'}", "teacher.criteria.fine='fine'")
    (given,) = (stream for stream in taught.raw_streams if stream.text.strip() == "老师在北京")
    cuts = dict(zip(map(chr, given.symbols), given.cuts.tolist(), strict=True))
    assert [cuts[character] for character in "师在北京"] == [True, False, True, True]


def test_a_mistyped_criterion_is_refused(lessons):
    with pytest.raises(CijieError, match=r"teacher\.criteria: fien must be among"):
        lessons("teacher.criteria.coarse='coarse'", "teacher.criteria.fien='fine'")


def test_a_stored_recipes_text_for_the_teacher_is_still_read():
    recipe = load_recipe("fast", ["teacher.raw_text=more.txt"])
    assert recipe.data.raw_text == (*load_recipe("fast").data.raw_text, "more.txt")
