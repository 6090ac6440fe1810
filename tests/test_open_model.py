"""All that went into `open` may be used commercially, by the terms that its makers state."""

import re

import pytest

import cijie
from cijie.models.bundled_models import BUNDLED
from cijie.models.store import read_config
from cijie.training.provenance import credits_for
from cijie.training.recipe import load_recipe
from cijie.training.sources import OWN_FOLDER, OWN_PREFIX, beside, files_at

FOLDERS = [BUNDLED / "open" / part for part in ("", "tagger", "keywords")]
ALLOWED = re.compile(
    r"""OpenCC | google-bert/bert-base-chinese
      | (tagged/ud_gsd(simp)? | open/gcdt | open/ud_cfl) / [\w.]+
      | written/(train|dev)/\w+\.txt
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
    for name in (name for files in recipe.corpora.values() for name in files.train + files.dev):
        own = files_at(beside(OWN_FOLDER, name)) if name.startswith(OWN_PREFIX) else []
        named |= {path.relative_to(OWN_FOLDER).as_posix() for path in own} or {name}
    named |= set(read_config(FOLDERS[1])["inputs"])  # Its recipe names the tagger.
    assert set(read_config(FOLDERS[0])["inputs"]) == named | {
        "OpenCC",
        "google-bert/bert-base-chinese",
    }


def test_ctb_keeps_names_whole_and_ud_splits_them():
    segmenter = cijie.Segmenter("open")
    assert segmenter.cut("张伟见了王小明") == ["张伟", "见", "了", "王小明"]
    assert segmenter.variant("ud").cut("见了王小明")[-2:] == ["王", "小明"]


@pytest.mark.parametrize("text", ["可以退货吗？", "我们走吧。", "你吃飯了嗎"])
def test_final_particles_are_tagged_as_such(text):
    tags = {token.text: token.tag for token in cijie.Segmenter("open").tag(text)}
    assert tags[text.rstrip("？。")[-1]] == "y"
