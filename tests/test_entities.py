"""Entities, as a user of the package meets them."""

import pickle
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from samples import STORED_ENTITIES, texts
from twins import tricky_texts

import cijie
from cijie import Entity, Segmenter
from cijie.models.bundled_models import BUNDLED

TEXT = "王小明从上海来到中国人民银行。"


def named(entities):
    return [(entity.text, entity.type) for entity in entities]


def test_each_type_is_found_whole_in_either_script():
    expected = [Entity("王小明", 0, 3, "PER"), Entity("上海", 4, 6, "LOC")]
    assert cijie.entities(TEXT) == [*expected, Entity("中国人民银行", 8, 14, "ORG")]
    found = cijie.entities("王小明從上海來到中國人民銀行。")
    assert found == [*expected, Entity("中國人民銀行", 8, 14, "ORG")]
    assert Segmenter().entity_types == ("PER", "LOC", "ORG")
    assert cijie.entities("") == cijie.entities(" \n") == cijie.entities("我们明天再说吧。") == []


@pytest.mark.parametrize("choice", [("open", "ud"), ("fast", "ctb6"), ("fast", "msr")])
@given(texts | tricky_texts)
def test_neither_the_model_nor_other_lines_have_a_say(choice, text):
    alone = cijie.entities(text)
    both = Segmenter(*choice).entities(f"{text}\r\n  {TEXT}")
    assert named(both) == named(alone + cijie.entities(TEXT))
    assert all(text[e.start : e.end] == e.text == e.text.strip() for e in alone)


def test_no_name_lies_inside_a_link_a_pattern_or_an_entry():
    assert cijie.entities("他加入了Google公司的对手，离开了Google。")[0].text.startswith("Google")
    assert {e.text for e in cijie.entities("他离开了www.Google.com。")} <= {"www.Google.com"}
    for own in ({"words": ["从上海来"]}, {"patterns": ["从.*来"]}):
        assert "上海" not in [entity.text for entity in Segmenter(**own).entities(TEXT)]


@pytest.mark.parametrize(
    ("tag", "kind"), [("nrfg", "PER"), ("NS", "LOC"), ("nt", "ORG"), ("org", "ORG"), ("n", None)]
)
def test_a_tagged_entry_is_an_entity(tag, kind):
    segmenter = Segmenter().variant(words={"围炉": tag})
    found = named(segmenter.entities(f"大家都喜欢围炉。{TEXT}"))
    assert found == [("围炉", kind)] * bool(kind) + named(cijie.entities(TEXT))


def test_a_soft_entry_is_one_only_where_it_holds():
    segmenter = Segmenter(soft_words={"和服": "nt"})
    assert named(segmenter.entities("我在和服工作")) == [("和服", "ORG")]
    assert segmenter.entities("我们提供产品和服务") == []


def test_the_model_loads_on_first_use_and_without_numpy():
    program = f"""
import cijie, sys
cijie.cut({TEXT!a})
assert "cijie.models.entities.loading" not in sys.modules
assert cijie.entities({TEXT!a}) and "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_bundled_model_is_small():
    assert sum(path.stat().st_size for path in (BUNDLED / "entities").iterdir()) <= 6_000_000


def test_a_batch_names_what_is_no_text():
    segmenter = Segmenter()
    assert segmenter.entities_batch(iter([TEXT, ""])) == [segmenter.entities(TEXT), []]
    with pytest.raises(TypeError, match="index 1"):
        segmenter.entities_batch([TEXT, None])


def test_ones_own_model_goes_with_variants_pickles_and_its_segmenter(tmp_path):
    own = Segmenter(entities=STORED_ENTITIES, words={"围炉": "菜"})
    expected = [("饺子", "菜"), ("围炉", "菜")]
    for segmenter in (own, own.variant("ud"), pickle.loads(pickle.dumps(own))):
        assert named(segmenter.entities("老师想吃饺子。围炉")) == expected
    folder = shutil.copytree(STORED_ENTITIES.with_name("released") / "window", tmp_path / "model")
    shutil.copytree(STORED_ENTITIES, folder / "entities")
    assert Segmenter(folder).entity_types == own.entity_types
    bundled = Segmenter(folder, entities="fast")
    assert bundled.__getstate__()["entities"] == "open"
    assert pickle.loads(pickle.dumps(bundled)).entities(TEXT) == cijie.entities(TEXT)


def test_a_model_of_another_kind_is_refused_at_once(tmp_path):
    for choice, cause in [
        ({"entities": BUNDLED / "open" / "tagger"}, "not an entity model"),
        ({"entities": tmp_path}, "no entities model at .* give open"),
        ({"model": BUNDLED / "entities"}, "an entity model, which cuts no words"),
    ]:
        with pytest.raises(cijie.ModelError, match=cause):
            Segmenter(**choice)


@pytest.mark.parametrize("strength", ["words", "soft_words"])
def test_an_entry_gives_way_to_a_longer_name_of_another_type(strength):
    segmenter = cijie.Segmenter(**{strength: {"北京": "ns", "中国": "ns", "厦门": "nt"}})
    found = segmenter.entities("中国人民银行和北京大学都不在厦门")
    expected = [("中国人民银行", "ORG"), ("北京大学", "ORG"), ("厦门", "ORG")]
    assert [(entity.text, entity.type) for entity in found] == expected


@pytest.mark.parametrize("name", ["特斯拉（上海）有限公司", "微软(中国)投资有限公司"])
def test_a_company_is_whole_with_its_bracket(name):
    assert [entity.text for entity in cijie.entities(f"{name}今天宣布")] == [name]
    assert [entity.text for entity in cijie.entities("他到了厦门（福建）")] == ["厦门", "福建"]
