"""Bounded load tests of `cijie serve` on loopback (Linux): throughput, then fairness."""

import json
import os
import select
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import quantiles

from common import parser, print_table, timing_lines

SECONDS = 4
LOADS = [{"fast": 1}, {"fast": 16}, {"accurate": 4}, {"fast": 4, "accurate": 4}]
LARGE_LOADS = [
    ("accurate", "cut"),
    ("accurate", "compare"),
    ("fast", "compare"),
    ("fast", "tokenize"),
    ("fast", "terms"),
    ("fast", "tags"),
    ("fast", "keywords"),
]
SMALL_CHARACTERS = 7


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._port = int(process.stderr.readline().rpartition(":")[2])
        self._folder = Path(f"/proc/{process.pid}")

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self._port, timeout=120)

    def limit(self, model: str, route: str) -> int:
        connection = self.connect()
        connection.request("GET", "/v1/models")
        models = {each["name"]: each for each in json.load(connection.getresponse())["models"]}
        return models[model]["max_characters_by_route"][route]

    def cpu_seconds(self) -> float:
        ticks = (self._folder / "stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def peak_mb(self) -> float:
        return int((self._folder / "status").read_text().split("VmHWM:")[1].split()[0]) / 977


def post(connection: HTTPConnection, route: str, model: str, text: str) -> HTTPConnection:
    body = json.dumps({"texts": [text], "model": model}, ensure_ascii=False).encode()
    connection.request("POST", f"/v1/{route}", body, {"Content-Type": "application/json"})
    return connection


def client(
    server: Server, model: str, lines: list[str], is_over: Callable[[], bool]
) -> tuple[list[float], int]:
    """One line a request: each one's wait in ms, and how many were refused."""
    connection, remaining, waits, n_refused = server.connect(), cycle(lines), [], 0
    while not is_over() or len(waits) < 2:
        start = time.perf_counter()
        response = post(connection, "cut", model, next(remaining)).getresponse()
        n_refused += "words" not in json.load(response)
        waits.append(1000 * (time.perf_counter() - start))
    return waits, n_refused


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.perf_counter() + seconds
    return lambda: time.perf_counter() > deadline


def percentile(waits: list[float], rank: int) -> float:
    return quantiles(waits, n=100, method="inclusive")[rank - 1]


def throughput(server: Server, load: dict[str, int], lines: list[str]) -> list[list[object]]:
    with ThreadPoolExecutor(sum(load.values())) as pool:
        clients = {
            model: [
                pool.submit(client, server, model, lines[i::n], after(SECONDS)) for i in range(n)
            ]
            for model, n in load.items()
        }
    rows = []
    for model, futures in clients.items():
        assert not any(future.result()[1] for future in futures)
        waits = [wait for future in futures for wait in future.result()[0]]
        name = f"`{model}`, {load[model]} at a time" + ", beside the other" * (len(load) > 1)
        rows.append(
            [name, round(len(waits) / SECONDS), percentile(waits, 50), percentile(waits, 99)]
        )
    return rows


def fairness(server: Server, model: str, route: str, text: str) -> list[object]:
    """Small requests to both models, while four full-size ones run and just after they leave."""
    smalls = [line[:SMALL_CHARACTERS] for line in text.split("\n", 1000)[:-1]]
    text = text[: server.limit(model, route)]
    large = [post(server.connect(), route, model, text) for _ in range(4)]
    is_time_up, is_over = after(SECONDS), False
    with ThreadPoolExecutor(2) as pool:
        small = [
            pool.submit(client, server, name, smalls, lambda: is_over)
            for name in ("fast", "accurate")
        ]
        while not is_time_up() and len(select.select([c.sock for c in large], [], [], 0)[0]) < 4:
            time.sleep(0.02)
        for connection in large:
            connection.close()
        time.sleep(0.3)
        is_over = True
    (fast, accurate), n_refused = zip(*(future.result() for future in small), strict=True)
    waits = [round(wait) for wait in (percentile(fast, 99), max(fast), percentile(accurate, 99))]
    wasted = work_after_leaving(server, model, route, text)
    return [f"`{model}`, `/v1/{route}`", sum(n_refused), *waits, wasted]


def work_after_leaving(server: Server, model: str, route: str, text: str) -> float:
    """The server's CPU seconds, from when four full-size requests are abandoned until it rests."""
    well_begun, is_time_up = server.cpu_seconds() + 0.5, after(SECONDS)
    large = [post(server.connect(), route, model, text) for _ in range(4)]
    while server.cpu_seconds() < well_begun and not is_time_up():
        time.sleep(0.02)
    for connection in large:
        connection.close()
    start = last = server.cpu_seconds()
    is_time_up = after(30)
    while not is_time_up():
        time.sleep(0.3)
        last, previous = server.cpu_seconds(), last
        if last == previous:
            break
    return last - start


def main() -> None:
    lines = timing_lines(parser(__doc__).parse_args())
    text = "\n".join(lines) * 4
    command = [
        sys.executable,
        "-m",
        "cijie",
        "serve",
        "--port",
        "0",
        "-m",
        "fast",
        "-m",
        "accurate",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            server = Server(process)
            rows = [row for load in LOADS for row in throughput(server, load, lines)]
            print_table(["Load", "Requests/s", "p50, ms", "p99, ms"], rows)
            print(f"\nPeak memory so far: {server.peak_mb():.0f} MB")
            headings = ["Four full-size requests to", "Small ones refused", "`fast` p99, ms"]
            headings += ["`fast` worst, ms", "`accurate` p99, ms", "Work after leaving, s"]
            print_table(headings, (fairness(server, *load, text) for load in LARGE_LOADS))
            print(f"\nPeak memory: {server.peak_mb():.0f} MB")
        finally:
            process.kill()


if __name__ == "__main__":
    main()
