import pickle
import shutil

import pytest
import spacy
from hypothesis import given
from samples import NAMED, NAMES, OWN_NAMED, SENTENCE, STORED_ENTITIES, texts
from spacy.training import Example

import cijie


def blank(**settings):
    tokenizer = {"@tokenizers": "cijie.Tokenizer.v1", **settings}
    return spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})


@pytest.fixture(scope="module")
def nlp():
    return blank(criterion="pku", words=["a a"])


# spaCy's own string store takes no lone surrogates.
@given(texts.map(lambda text: text.encode(errors="ignore").decode()))
def test_the_doc_is_the_input(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    expected = cijie.Segmenter(criterion="pku", words=["a a"]).tokenize(text)
    assert [(t.text, t.idx) for t in doc if not t.text.isspace()] == [
        (t.text, t.start) for t in expected
    ]


def test_pipe_gives_what_each_call_gives(nlp):
    lines = [SENTENCE, "", " a a  好\n"] * 2
    piped = nlp.tokenizer.pipe(iter(lines), batch_size=4)
    assert [doc.to_json() for doc in piped] == [nlp(line).to_json() for line in lines]


def test_evaluate_scores_the_tokens(nlp):
    gold = {"words": ["好", "，", "好。"], "spaces": [False] * 3}
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("好，好。"), gold)])
    assert (scores["token_p"], scores["token_r"]) == pytest.approx((2 / 4, 2 / 3))


def test_a_saved_pipeline_holds_its_own_model_and_later_words(tiny_window, tmp_path):
    folder = shutil.copytree(tiny_window, tmp_path / "model")
    nlp = blank(model=str(folder), criterion="fine", words=[["他", "们"]], patterns=["中.。"])
    nlp.tokenizer.segmenter.add_words(["学学习"])
    expected = [token.text for token in nlp(SENTENCE)]
    assert {"他", "学学习", "中文。"} < set(expected)
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(folder)
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "again")
    loaded = pickle.loads(pickle.dumps(spacy.load(tmp_path / "again")))
    assert [token.text for token in loaded(SENTENCE)] == expected
    assert pickle.loads(pickle.dumps(loaded.tokenizer.segmenter)).cut(SENTENCE) == expected


def test_tags_are_set_on_request_and_saved(tmp_path):
    blank(tags=True).to_disk(tmp_path / "saved")
    doc = pickle.loads(pickle.dumps(spacy.load(tmp_path / "saved")))(f"{SENTENCE}\n")
    assert [token.tag_ for token in doc] == [*(token.tag for token in cijie.tag(SENTENCE)), "_SP"]
    assert [token.pos_ for token in doc[:-1]] == [t.tag for t in cijie.tag(SENTENCE, tagset="upos")]


def ents(doc):
    return [cijie.Entity(e.text, e.start_char, e.end_char, e.label_) for e in doc.ents]


@pytest.fixture(scope="module")
def naming():
    nlp = blank(entities=True, tags=True)
    nlp.tokenizer.segmenter.add_words(NAMES)
    return nlp


@given(texts.map(lambda text: text.encode(errors="ignore").decode()))
def test_ents_are_the_segmenters_entities(naming, text):
    doc = naming(text := f"{text}{NAMED}{text}")
    assert doc.text == text
    assert ents(doc) == naming.tokenizer.segmenter.entities(text)


def test_ents_are_set_only_on_request(nlp):
    assert not nlp(NAMED).has_annotation("ENT_IOB")


def test_a_word_is_split_where_an_entity_ends_inside_it(naming):
    segmenter = naming.tokenizer.segmenter
    # Many a word holds a name, and it takes only one for this test.
    text = "驻华大使说，访美的北京人和赴日的上海话老师都爱吃川菜，中美关系和京津冀也是话题。"
    edges = {at for e in segmenter.entities(text) for at in (e.start, e.end)}
    cuts = {token.start for token in segmenter.tokenize(text)}
    assert edges - cuts
    doc = naming(text)
    assert {token.idx for token in doc} == cuts | edges
    assert [token.tag_ for token in doc] == segmenter.tag_words(token.text for token in doc)


def test_a_saved_pipeline_holds_its_own_entity_model(tmp_path):
    folder = shutil.copytree(STORED_ENTITIES, tmp_path / "entities")
    blank(entities=str(folder)).to_disk(tmp_path / "saved")
    shutil.rmtree(folder)
    doc = pickle.loads(pickle.dumps(spacy.load(tmp_path / "saved")))(OWN_NAMED)
    assert ents(doc) == cijie.Segmenter(entities=STORED_ENTITIES).entities(OWN_NAMED) != []
