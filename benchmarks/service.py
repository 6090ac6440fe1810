"""A bounded load test of `cijie serve` on loopback: one line a request."""

import http.client
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import quantiles

from common import parser, print_table, timing_lines

SECONDS = 5
LOADS = [{"fast": 1}, {"fast": 16}, {"accurate": 4}, {"fast": 4, "accurate": 4}]


def client(port: int, model: str, lines: list[str]) -> list[float]:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    waits, deadline, remaining = [], time.perf_counter() + SECONDS, cycle(lines)
    while (start := time.perf_counter()) < deadline:
        body = json.dumps({"texts": [next(remaining)], "model": model}).encode()
        connection.request("POST", "/v1/cut", body, {"Content-Type": "application/json"})
        assert "words" in json.load(connection.getresponse())
        waits.append(1000 * (time.perf_counter() - start))
    return waits


def main() -> None:
    lines, rows = timing_lines(parser(__doc__).parse_args()), []
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            for load in LOADS:
                with ThreadPoolExecutor(sum(load.values())) as pool:
                    clients = {
                        model: [pool.submit(client, port, model, lines[i::n]) for i in range(n)]
                        for model, n in load.items()
                    }
                for model, futures in clients.items():
                    waits = [wait for future in futures for wait in future.result()]
                    cuts = quantiles(waits, n=100)
                    name = f"{model}, {load[model]} clients" + ", beside the other" * (
                        len(load) > 1
                    )
                    rows.append([name, round(len(waits) / SECONDS), cuts[49], cuts[98]])
            status = Path(f"/proc/{server.pid}/status").read_text()
        finally:
            server.kill()
    print_table(["", "Requests/s", "p50, ms", "p99, ms"], rows)
    print(
        f"\nPeak memory with both models: {int(status.split('VmHWM:')[1].split()[0]) / 977:.0f} MB"
    )


if __name__ == "__main__":
    main()
