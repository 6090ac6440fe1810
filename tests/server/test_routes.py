import asyncio
import json
import subprocess
import sys
import threading
from pathlib import Path

import httpx
import pytest
from samples import SENTENCE

import cijie
from cijie.server.app import create_app
from cijie.server.limits import MAX_BODY_BYTES, MAX_WAITING_REQUESTS

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as opened:
        yield opened


def spans(tokens):
    return [(token["text"], token["start"], token["end"]) for token in tokens]


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_each_route_gives_the_librarys_answer(client, model):
    text = f"😀\ud800{SENTENCE}围炉煮茶"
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
    # A request's words are its own.
    assert "们在" not in post("/v1/cut", words=[])["words"][0]


def test_models_and_health(client):
    assert [model["name"] for model in client.get("/v1/models").json()["models"]] == [
        "fast",
        "accurate",
    ]
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"texts": ["好"], "model": "/tmp"}, 422, "choose from fast, accurate"),
        ({"texts": ["好"], "criterion": "x"}, 422, "choose from as, cityu"),
        (dict.fromkeys(map(str, range(100_000))), 422, "too many fields"),
        ({"texts": "好"}, 422, "body.texts"),
        ({"texts": [""] * 10_001}, 422, "at most 10000"),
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


def test_a_stalled_model_fills_only_its_own_queue():
    release = threading.Event()

    class Stalled(cijie.Segmenter):
        def variant(self, *arguments, **options):
            release.wait(60)
            return super().variant(*arguments, **options)

    async def check():
        app = create_app({"slow": Stalled(), "fast": cijie.Segmenter()})
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://app"
        ) as client:
            posts = (
                client.post("/v1/cut", json={"texts": ["好"]})
                for _ in range(MAX_WAITING_REQUESTS + 1)
            )
            done, waiting = await asyncio.wait(
                map(asyncio.create_task, posts), return_when="FIRST_COMPLETED"
            )
            assert [task.result().status_code for task in done] == [503]
            assert (
                await client.post("/v1/cut", json={"texts": ["好"], "model": "fast"})
            ).is_success
            assert (await client.get("/health")).is_success
            assert not any(task.done() for task in waiting)
            release.set()
            assert all(response.is_success for response in await asyncio.gather(*waiting))

    try:
        asyncio.run(check())
    finally:
        release.set()


def test_schemathesis_finds_no_server_error(address, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{address}/openapi.json"]
    options = ["--checks", checks, "--seed", "1", "--max-examples", "40"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:]
