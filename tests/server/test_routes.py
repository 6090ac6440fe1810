import contextlib
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from samples import NAMED, NAMES, OWN_NAMED, SENTENCE, STORED_ENTITIES

import cijie
from cijie.cli import main
from cijie.server.limits import MAX_BODY_BYTES

JSON = {"Content-Type": "application/json"}


@contextlib.contextmanager
def serving(*options):
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[-1]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            process.kill()


def spans(tokens):
    return [(token["text"], token["start"], token["end"]) for token in tokens]


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_each_route_gives_the_librarys_answer(client, model):
    text = f"😀\ud800{SENTENCE}軟件围炉煮茶"
    segmenter = cijie.Segmenter(model, "msr", words=["围炉煮茶", "们在"])

    def post(route, **fields):
        body = {"texts": [text, ""], "model": model, "words": ["们在"], **fields}
        return client.post(route, content=json.dumps(body), headers=JSON).raise_for_status().json()

    def expected(tokens):
        return [(token.text, token.start, token.end) for token in tokens]

    assert post("/v1/cut", criterion="MSR") == {"words": [segmenter.cut(text), []]}
    tokens = post("/v1/tokenize", criterion="msr", confidence=True)["tokens"][0]
    assert spans(tokens) == expected(segmenter.tokenize(text))
    assert tokens[-1]["confidence"] == 1
    found = post("/v1/search", criterion="msr")["tokens"][0]
    assert spans(found) == expected(segmenter.tokenize_for_search(text))
    cuts = post("/v1/compare")["comparisons"][0]
    assert {c: spans(t) for c, t in cuts.items()} == {
        c: expected(t) for c, t in segmenter.compare(text).items()
    }
    assert post("/v1/terms", criterion="msr") == {"terms": [segmenter.terms(text), []]}
    assert post("/v1/terms", criterion="msr", fold_script=False, offsets=True)["terms"][0] == [
        term._asdict() for term in segmenter.locate_terms(text, fold_script=False)
    ]
    for tagset in (None, *segmenter.tagsets):
        tagged = post("/v1/tags", criterion="msr", tagset=tagset)["tokens"][0]
        assert tagged == list(map(dataclasses.asdict, segmenter.tag(text, tagset)))
    keywords = cijie.keywords(text, 2, segmenter=segmenter, stop_words=["中文"])
    assert post("/v1/keywords", criterion="msr", n=2, stop_words=["中文"]) == {
        "keywords": [[keyword._asdict() for keyword in keywords], []]
    }
    # A request's words are its own.
    assert "们在" not in post("/v1/cut", words=[])["words"][0]


def test_entities_are_the_librarys_under_any_model(client):
    def post(**fields):
        words = [{"word": name, "tag": tag} for name, tag in NAMES.items()]
        return client.post("/v1/entities", json={"texts": [NAMED, ""], "words": words, **fields})

    found = list(map(dataclasses.asdict, cijie.Segmenter(words=NAMES).entities(NAMED)))
    assert post().json() == post(criterion="msr").json() == {"entities": [found, []]}
    assert post(types=["per"]).json()["entities"][0] == [e for e in found if e["type"] == "PER"]
    refusal = post(types=["DRUG"])
    assert refusal.status_code == 422
    assert "choose from PER, LOC, ORG" in refusal.json()["detail"]


def test_a_users_own_entity_model_is_served():
    segmenter = cijie.Segmenter(entities=STORED_ENTITIES)
    with serving("-m", "open", "--entity-model", STORED_ENTITIES) as client:
        (model,) = client.get("/v1/models").json()["models"]
        (found,) = client.post("/v1/entities", json={"texts": [OWN_NAMED]}).json()["entities"]
    assert model["entity_types"] == list(segmenter.entity_types)
    assert found == list(map(dataclasses.asdict, segmenter.entities(OWN_NAMED))) != []


def test_a_request_without_a_model_gets_the_first_with_its_criterion(client):
    def fingerprint(criterion):
        body = {"texts": [], "criterion": criterion, "fingerprint": True}
        return client.post("/v1/terms", json=body).json()["fingerprint"]

    for criterion, model in {None: "open", "ud": "open", "PKU": "fast"}.items():
        expected = cijie.Segmenter(model, criterion, words=["围炉煮茶"]).fingerprint()
        assert fingerprint(criterion) == expected
    assert len(client.post("/v1/compare", json={"texts": ["好"]}).json()["comparisons"][0]) == 9


def test_a_list_among_the_words_forces_a_split(client):
    body = {"texts": ["北京"], "words": [["北", "京"]]}
    assert client.post("/v1/cut", json=body).json() == {"words": [["北", "京"]]}


def test_an_entrys_own_tag_wins(client):
    body = {"texts": ["学习"], "words": [{"word": "学习", "tag": "nr"}]}
    assert client.post("/v1/tags", json=body).json()["tokens"][0][0]["tag"] == "nr"


def test_the_later_of_two_entries_wins(client):
    body = {"texts": ["学习"], "words": [{"word": "学习", "tag": "nr"}, ["学", "习"]]}
    assert client.post("/v1/cut", json=body).json() == {"words": [["学", "习"]]}


def test_the_fingerprint_is_the_librarys(client):
    body = {"texts": [], "criterion": "msr", "fold_script": False, "fingerprint": True}
    expected = cijie.Segmenter(criterion="msr", words=["围炉煮茶"]).fingerprint(fold_script=False)
    assert client.post("/v1/terms", json=body).json() == {"terms": [], "fingerprint": expected}


def test_a_long_answer_is_whole(client):
    texts = ["", SENTENCE * 1000, "好"]
    answer = client.post("/v1/cut", json={"texts": texts}).json()
    assert answer == {"words": list(map(cijie.cut, texts))}


def test_every_route_refuses_one_character_past_its_stated_limit(client):
    posts = [
        path for path, item in client.get("/openapi.json").json()["paths"].items() if "post" in item
    ]
    limits = client.get("/v1/models").json()["models"][0]["max_characters_by_route"]
    for path in posts:
        limit = limits[path.removeprefix("/v1/")]
        response = client.post(path, json={"texts": ["a" * limit, "a"]})
        assert response.status_code == 413
        assert f"over {limit:,} characters" in response.json()["detail"]


def test_models_and_health(client):
    models = {model["name"]: model for model in client.get("/v1/models").json()["models"]}
    assert next(iter(models)) == "open"
    assert models["accurate"]["max_characters_by_route"]["compare"] == 10_000
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"texts": ["好"], "model": "/tmp"}, 422, "choose from open, "),
        ({"texts": ["好"], "criterion": "x"}, 422, "choose from ctb, ud"),
        (dict.fromkeys(map(str, range(100_000))), 422, "too many fields"),
        ({"texts": "好"}, 422, "body.texts"),
        ({"texts": [""] * 10_001}, 422, "at most 10000"),
        ({"texts": [], "words": ["好"] * 10_001}, 422, "at most 10000"),
        ({"texts": [], "words": ["好" * 1000] * 101}, 422, "over 100,000 characters"),
        ({"texts": [], "words": ["好" * 1001]}, 422, "over 1,000 characters"),
        ({"texts": [], "words": [[1] * 100] * 10_000}, 422, "body.words.0"),
        ({"texts": ["a" * 100_001], "model": "accurate"}, 413, "over 100,000 characters"),
        ({"texts": ["a" * MAX_BODY_BYTES]}, 413, "over 8 MB"),
    ],
)
def test_refusals_say_why(client, body, status, cause):
    response = client.post("/v1/cut", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_body_without_a_length_is_bounded_too(client):
    chunks = (b" " * 2**20 for _ in range(9))
    assert client.post("/v1/cut", content=chunks, headers=JSON).status_code == 413


def test_only_named_origins_may_call(client, capsys):
    def allowed(client, origin):
        asking = {"Access-Control-Request-Method": "POST"}
        asking["Access-Control-Request-Headers"] = "content-type"
        preflight = client.options("/v1/cut", headers={"Origin": origin, **asking})
        refusal = client.post("/v1/cut", json={}, headers={"Origin": origin})
        return [each.headers.get("Access-Control-Allow-Origin") for each in (preflight, refusal)]

    site = "https://example.com"
    assert allowed(client, site) == [None, None]
    with serving("-m", "open", "--allow-origin", "https://Example.com:443/") as other:
        assert allowed(other, site) == [site, site]
        assert allowed(other, f"{site}:8443") == [None, None]
    for url in ("*", "null", "example.com", f"{site}/app"):
        assert main(["serve", "--allow-origin", url]) == 1
        assert "name one site" in capsys.readouterr().err


def test_schemathesis_finds_no_server_error(address, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{address}/openapi.json"]
    options = ["--checks", checks, "--seed", "1", "--max-examples", "40"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:]
