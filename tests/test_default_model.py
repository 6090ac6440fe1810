"""Nothing that is for research only loads unless the user chose it."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import cijie
import cijie.jieba
from cijie.cli import main
from cijie.models.bundled_models import BUNDLED, FAST_CRITERIA
from cijie.models.companions import KEYWORDS, TAGGER, find_companion

OWN_MODEL = Path(__file__).with_name("data") / "released" / "window"


def test_only_a_criterion_that_open_lacks_chooses_fast():
    opened, fast = cijie.Segmenter(), cijie.Segmenter("fast")
    assert opened.info.name == cijie.Segmenter(criterion="ud").info.name == "open"
    assert set(FAST_CRITERIA) == set(fast.criteria) - set(opened.criteria)
    assert {cijie.Segmenter(criterion=c.upper()).info.name for c in FAST_CRITERIA} == {"fast"}


def test_jieba_chooses_in_the_same_way():
    tokenizer = cijie.jieba.Tokenizer()
    assert tokenizer._segmenter.info.name == "open"
    tokenizer.use(criterion="pku")
    assert tokenizer._segmenter.info.name == "fast"


def test_a_criterion_of_another_model_gets_the_mend():
    with pytest.raises(cijie.CijieError, match='give model="fast"'):
        cijie.Segmenter().variant("pku")
    with pytest.raises(KeyError, match='give model="fast"'):
        cijie.Segmenter().compare("好")["pku"]


def test_a_pickle_names_its_model_though_the_user_did_not():
    assert cijie.Segmenter().__getstate__()["model"] == "open"
    assert pickle.loads(pickle.dumps(cijie.Segmenter("fast", "ud"))).info.name == "fast"


@pytest.mark.parametrize(
    ("name", "terms_of", "owner"),
    [
        ("window", OWN_MODEL, "open"),
        ("fast", OWN_MODEL, "open"),
        ("open+legal", BUNDLED / "open", "open"),
        ("fast+legal", BUNDLED / "fast", "fast"),
        ("accurate+legal", BUNDLED / "accurate", "fast"),
    ],
)
def test_whose_tagger_and_keywords_a_model_borrows(tmp_path, capsys, name, terms_of, owner):
    folder = shutil.copytree(OWN_MODEL, tmp_path / "model")
    config, source = (json.loads((f / "config.json").read_bytes()) for f in (folder, terms_of))
    config |= {"name": name, "terms": source["terms"]}
    (folder / "config.json").write_text(json.dumps(config))
    assert main(["info", "-m", str(folder)]) == 0
    shown = capsys.readouterr().out
    for part in (TAGGER, KEYWORDS):
        assert find_companion(cijie.Segmenter(folder).info, part) == BUNDLED / owner / part
        assert json.loads((BUNDLED / owner / part / "config.json").read_bytes())["terms"] in shown
