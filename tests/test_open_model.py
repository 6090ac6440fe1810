"""All that went into `open` may be used commercially, by the terms that its makers state."""

import re

import pytest

from cijie.models.bundled_models import BUNDLED
from cijie.models.store import read_config
from cijie.training.provenance import credits_for
from cijie.training.recipe import load_recipe

FOLDERS = [BUNDLED / "open" / part for part in ("", "tagger", "keywords")]
ALLOWED = re.compile(
    r"""OpenCC | google-bert/bert-base-chinese
      | (tagged/ud_gsd(simp)? | open/gcdt | open/ud_cfl) / [\w.]+
      | raw-open/\w+\.txt\.gz  # A file whose terms are in doubt ends in .unclear.txt.gz.
      | lexicons/(cedict_hans|jieba|mcbopomofo|places|thuocl|zhwik(i|tionary)_titles)\.tsv\.gz""",
    re.VERBOSE,
)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_input_is_allowed_and_credited(folder):
    inputs = read_config(folder)["inputs"]
    assert "lexicons/jieba.tsv.gz" in inputs
    assert [name for name in inputs if not ALLOWED.fullmatch(name)] == []
    credits = credits_for(inputs)
    assert sorted(name for names in credits.values() for name in names) == inputs
    card, notice = (
        (folder / "README.md").read_text("utf-8"),
        (FOLDERS[0] / "NOTICE").read_text("utf-8"),
    )
    assert [c.source for c in credits if c.source not in card or c.source not in notice] == []


def test_the_research_models_would_not_pass():
    assert not all(map(ALLOWED.fullmatch, read_config(BUNDLED / "fast")["inputs"]))


def test_the_recipes_name_those_inputs():
    recipe = load_recipe("open")
    named = {*recipe.data.raw_text, *recipe.lists.general}
    named |= {name for files in recipe.corpora.values() for name in files.train + files.dev}
    assert set(read_config(FOLDERS[0])["inputs"]) == named | {
        "OpenCC",
        "google-bert/bert-base-chinese",
    }
