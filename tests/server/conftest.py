import socket
import threading

import httpx
import pytest
import uvicorn

import cijie
from cijie.cancelling import Cancelled, stop_if_cancelled
from cijie.server.app import create_app


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as opened:
        yield opened


class Held(cijie.Segmenter):
    """The real model, but a request with the word 等等 waits until it is released or dropped."""

    def __init__(self):
        super().__init__()
        self.released = threading.Event()
        self.begun, self.dropped = threading.Semaphore(0), threading.Semaphore(0)

    def variant(self, criterion=None, *, words=()):
        if "等等" in words:
            self.begun.release()
            try:
                while not self.released.wait(0.01):
                    stop_if_cancelled()
            except Cancelled:
                self.dropped.release()
                raise
        return super().variant(criterion, words=words)


class Service:
    """The real app on a loopback port, which a test can stop and start again."""

    def __init__(self):
        self.held = Held()
        self.app = create_app({"held": self.held, "free": cijie.Segmenter()})
        self.port = 0
        self.start()
        self.address = f"http://127.0.0.1:{self.port}"

    def start(self, app=None):
        listener = socket.create_server(("127.0.0.1", self.port), backlog=1024)
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(app or self.app, log_config=None, lifespan="off")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self.held.released.set()
        self._server.should_exit = True
        self._thread.join(60)


@pytest.fixture
def service():
    started = Service()
    yield started
    started.stop()
