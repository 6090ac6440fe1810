"""Who waits for whom, and what happens when a client leaves, over real connections."""

import http.client
import json
import select
import threading

import pytest

import cijie
from cijie.cancelling import Cancelled, run_until
from cijie.models.bert.session import Session
from cijie.server.encoding import encode
from cijie.server.lanes import MAX_WAITING_REQUESTS

SMALL = {"texts": ["他们在北京大学"]}


@pytest.fixture
def send(service):
    """Sends a request, and gives its connection without waiting for the answer."""
    connections = []

    def send(route, body):
        connection = http.client.HTTPConnection("127.0.0.1", service.port, timeout=60)
        connection.request("POST", route, json.dumps(body), {"Content-Type": "application/json"})
        connections.append(connection)
        return connection

    yield send
    for connection in connections:
        connection.close()


def fill(send, route, body, room):
    """Sends one held request more than there is room for, and gives those that were let in."""
    sent = [send(route, {**body, "words": ["等等"]}) for _ in range(room + 1)]
    answered, _, _ = select.select([connection.sock for connection in sent], [], [], 60)
    [refused] = [connection for connection in sent if connection.sock in answered]
    response = refused.getresponse()
    assert (response.status, response.headers["Retry-After"]) == (503, "1")
    return [connection for connection in sent if connection is not refused]


@pytest.mark.parametrize(("route", "length"), [("/v1/cut", 1_000_000), ("/v1/compare", 100_000)])
def test_full_size_requests_do_not_hold_up_smaller_ones(send, route, length):
    fill(send, route, {"texts": ["a" * length]}, 4)
    assert send(route, SMALL).getresponse().status == 200
    assert send(route, {"texts": ["a" * (length // 20)]}).getresponse().status == 200


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("/v1/cut", {"texts": [""] * 10_000}),
        ("/v1/keywords", {"stop_words": ["停用词"] * 10_000}),
        ("/v1/terms", {"fingerprint": True}),
    ],
)
def test_work_beside_the_characters_counts_towards_the_size(send, service, route, fields):
    for _ in range(2):
        send(route, {"texts": [], "words": ["等等"], **fields})
    assert service.held.begun.acquire(timeout=60)
    assert send("/v1/cut", SMALL).getresponse().status == 200


def test_a_stalled_model_fills_only_its_own_queue(send, service):
    waiting = fill(send, "/v1/cut", SMALL, MAX_WAITING_REQUESTS)
    assert send("/v1/cut", {**SMALL, "model": "free"}).getresponse().status == 200
    service.held.released.set()
    assert {connection.getresponse().status for connection in waiting} == {200}


def test_clients_that_leave_free_the_thread_and_the_queue(send, service):
    full = {"texts": ["a" * 1_000_000]}
    waiting = fill(send, "/v1/cut", full, 4)
    assert service.held.begun.acquire(timeout=60)
    for connection in waiting:
        connection.close()
    assert service.held.dropped.acquire(timeout=60)
    assert [send("/v1/cut", full).getresponse().status for _ in range(2)] == [200, 200]


def test_bert_stops_at_its_next_batch(monkeypatch):
    cancelled, n_tokens, run = threading.Event(), [], Session.run

    def run_and_cancel(session, embeddings):
        cancelled.set()
        n_tokens.append(embeddings.shape[0] * embeddings.shape[1])
        return run(session, embeddings=embeddings)

    monkeypatch.setattr(Session, "run", run_and_cancel)
    segmenter = cijie.Segmenter("accurate")
    with pytest.raises(Cancelled):
        run_until(cancelled, lambda: segmenter.cut("魑罍餮杳氽旮佤嚟，" * 1000))
    assert sum(n_tokens) <= 256
    # The thread is as good as new.
    assert segmenter.cut("好。") == ["好", "。"]


def test_an_answer_that_nobody_waits_for_is_not_encoded():
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(Cancelled):
        run_until(cancelled, lambda: encode([cijie.Token("好", 0, 1)]))
