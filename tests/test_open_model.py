"""All that went into `open` and the entity model may be used commercially, by its stated terms."""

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
      | written/(tagged/)?((train|dev)/)?\w+\.txt
      | entities/(uner_gsd(simp)?|cmner|aishell)/[\w.]+ | names/\w+\.tsv\.gz
      | raw-open/\w+\.txt\.gz  # A file whose terms are in doubt ends in .unclear.txt.gz.
      | lexicons/(cedict_hans|jieba|mcbopomofo|places|thuocl|zhwik(i|tionary)_titles)\.tsv\.gz""",
    re.VERBOSE,
)


def assert_credited(inputs, *files):
    credits = credits_for(inputs)
    assert sorted(name for names in credits.values() for name in names) == inputs
    for text in (file.read_text("utf-8") for file in files):
        assert [credit.source for credit in credits if credit.source not in text] == []


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_input_is_allowed_and_credited(folder):
    inputs = read_config(folder)["inputs"]
    assert "lexicons/jieba.tsv.gz" in inputs
    assert [name for name in inputs if not ALLOWED.fullmatch(name)] == []
    assert_credited(inputs, folder / "README.md", FOLDERS[0] / "NOTICE")


def test_the_entity_model_read_only_such_inputs():
    folder = BUNDLED / "entities"
    inputs = read_config(folder)["inputs"]
    assert {"entities/cmner/train.jsonl.gz", "raw-open/news_voa.txt.gz"} < set(inputs)
    assert [name for name in inputs if not ALLOWED.fullmatch(name)] == []
    assert_credited(inputs, folder / "README.md", folder / "NOTICE")


def test_the_research_models_would_not_pass():
    assert not all(map(ALLOWED.fullmatch, read_config(BUNDLED / "fast")["inputs"]))


def test_the_recipes_name_those_inputs():
    recipe = load_recipe("open")
    named = {*recipe.data.raw_text, *recipe.lists.general}
    for name in (name for files in recipe.corpora.values() for name in files.train + files.dev):
        own = files_at(beside(OWN_FOLDER, name)) if name.startswith(OWN_PREFIX) else []
        named |= {path.relative_to(OWN_FOLDER).as_posix() for path in own} or {name}
    tagger = load_recipe("tagger-open")  # The recipe names it.
    named |= {name for own in tagger.corpora.values() for name in own.train + own.dev}
    inputs = set(read_config(FOLDERS[0])["inputs"])
    assert inputs - named == {"OpenCC", "google-bert/bert-base-chinese"}
    assert {name for name in named - inputs if not name.startswith(OWN_PREFIX)} == set()


def test_ctb_keeps_names_whole_and_ud_splits_them():
    segmenter = cijie.Segmenter("open")
    assert segmenter.cut("张伟见了王小明") == ["张伟", "见", "了", "王小明"]
    assert segmenter.variant("ud").cut("见了王小明")[-2:] == ["王", "小明"]


@pytest.mark.parametrize("text", ["可以退货吗？", "我们走吧。", "你吃飯了嗎"])
def test_final_particles_are_tagged_as_such(text):
    tags = {token.text: token.tag for token in cijie.Segmenter("open").tag(text)}
    assert tags[text.rstrip("？。")[-1]] == "y"
