"""Lists a second from `uusql serve` on Gowalla, beside a FastAPI application over implicit's ALS.

    UUSQL_GOWALLA_DATA=FOLDER uv run benchmarks/serving.py

The folder holds train.parquet. Each client sends its next request as soon as it has an answer,
and the clients share the cores with the server. It needs Linux, for the server's CPU and memory.
"""

import argparse
import asyncio
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import Request, urlopen

import duckdb
import uvloop
from environment import ENV, HERE, WORK, peers_python, print_table
from processes import UUSQL, fresh

CLIENTS, BUSY, CROWD = 16, 128, 1000
FOLDER = WORK / "serving"


@dataclass
class Server:
    process: subprocess.Popen
    port: int

    def ask(self, path: str, body: bytes | None = None) -> dict:
        url, headers = f"http://127.0.0.1:{self.port}{path}", {"Content-Type": "application/json"}
        with urlopen(Request(url, body, headers), timeout=120) as answer:
            return json.load(answer)

    def cpu_seconds(self) -> float:
        pid = self.process.pid
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        pids = [pid, *(child for task in tasks for child in task.read_text().split())]
        stats = [Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in pids]
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def wait_until_idle(self) -> None:
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.1:
            before = now
            time.sleep(0.5)

    def mebibytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def serving(*command: object, env: dict[str, str] = ENV) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen([*map(str, command), "--port", str(port)], env=env)
    server = Server(process, port)
    try:
        while True:
            try:
                server.ask("/recommend?user=0")
                break
            except OSError:
                if process.poll() is not None:
                    sys.exit(f"{command[0]} did not start")
                time.sleep(0.2)
        yield server
    finally:
        process.terminate()
        process.wait()


@dataclass
class Run:
    """Seconds to each answer, by kind of request; `refused` has those that got a 503."""

    times: dict[str, list[float]] = field(
        default_factory=lambda: {"list": [], "event": [], "refused": []}
    )
    seconds: float = 0
    cpu_seconds: float = 0

    @property
    def answered(self) -> int:
        return len(self.times["list"]) + len(self.times["event"])

    @property
    def rate(self) -> float:
        return self.answered / self.seconds

    def spread(self, kind: str) -> str:
        if len(self.times[kind]) < 2:
            return ""
        cuts = statistics.quantiles(self.times[kind], n=100, method="inclusive")
        return f"{cuts[49] * 1000:.0f} / {cuts[98] * 1000:.0f}"

    def row(self, label: str) -> list[str]:
        cpu = f"{self.cpu_seconds / self.answered * 1000:.2f}"
        return [label, f"{self.rate:,.0f}", self.spread("list"), self.spread("event"), cpu]


@dataclass
class Traffic:
    users: int
    items: int
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def request(self, writing: float) -> tuple[str, bytes]:
        user = self.rng.randrange(self.users)
        if self.rng.random() >= writing:
            return (
                "list",
                f"GET /recommend?user={user} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode(),
            )
        body = json.dumps([{"user_id": user, "item_id": self.rng.randrange(self.items)}])
        head = (
            "POST /events HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Idempotency-Key: {uuid.uuid4()}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        return "event", (head + body).encode()

    def run(
        self,
        server: Server,
        seconds: float,
        writing: float = 0,
        clients: int = CLIENTS,
        until: Callable[[Run], bool] = lambda run: False,
    ) -> Run:
        run, start, cpu = Run(), time.perf_counter(), server.cpu_seconds()
        is_over = False

        async def client() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
            while not is_over:
                kind, request = self.request(writing)
                sent = time.perf_counter()
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                status = int(head[9:12])
                if status not in (200, 503):
                    raise RuntimeError(f"{status}: {body!r}")
                run.times[kind if status == 200 else "refused"].append(time.perf_counter() - sent)
                if status == 503:
                    await asyncio.sleep(1)  # as Retry-After says
            writer.close()

        async def clock() -> None:
            nonlocal is_over
            while not is_over:
                await asyncio.sleep(0.25)
                is_over = time.perf_counter() - start >= seconds or until(run)

        async def everyone() -> None:
            await asyncio.gather(clock(), *(client() for _ in range(clients)))

        uvloop.run(everyone())
        run.seconds, run.cpu_seconds = time.perf_counter() - start, server.cpu_seconds() - cpu
        return run


def peers_run(train: Path, traffic: Traffic, seconds: float) -> Run:
    python = peers_python("serving-peer", "requirements-serving.txt")
    env = ENV | {"ALS_FOLDER": str(FOLDER), "OPENBLAS_NUM_THREADS": "1"}
    if not (FOLDER / "als.npz").exists():
        pairs = FOLDER / "pairs.csv"
        duckdb.read_parquet(str(train)).select("user_id, item_id").write_csv(str(pairs))
        subprocess.run([python, HERE / "peers/serving_als.py", pairs], env=env, check=True)
    cores = len(os.sched_getaffinity(0))
    uvicorn = [python, "-m", "uvicorn", "serving_als:app", "--app-dir", HERE / "peers"]
    with serving(*uvicorn, "--workers", cores, "--log-level", "error", env=env) as server:
        traffic.run(server, 3)
        # The kernel may share the connections unevenly among the workers, so it has three tries.
        return max((traffic.run(server, seconds / 2) for _ in range(3)), key=lambda run: run.rate)


def database(train: Path) -> Path:
    path = fresh(FOLDER / "served.duckdb")
    subprocess.run([UUSQL, "load", train, "--db", path], env=ENV, check=True, stdout=sys.stderr)
    return path


def tell_of_memory(server: Server, traffic: Traffic, requests: int, seconds: float) -> None:
    readings = {0: server.mebibytes()}

    def is_enough(run: Run) -> bool:
        readings[run.answered] = server.mebibytes()
        return run.answered >= requests

    count = traffic.run(server, seconds, writing=0.1, clients=BUSY, until=is_enough).answered
    marks = [min(readings, key=lambda at: abs(at - count * fifth / 5)) for fifth in range(6)]
    memory = [f"{readings[at]:.0f}" for at in marks]
    print_table(
        [f"Mixed requests from {BUSY} clients", *(f"{at:,}" for at in marks)],
        [["Memory, MiB", *memory]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=8, help="for each row of the table")
    parser.add_argument("--requests", type=int, default=100_000, help="over which to watch memory")
    parser.add_argument("--most-seconds", type=float, default=120, help="for watching memory")
    options = parser.parse_args()
    if "UUSQL_GOWALLA_DATA" not in os.environ:
        sys.exit("set UUSQL_GOWALLA_DATA to the folder that holds Gowalla's train.parquet")
    train, seconds = Path(os.environ["UUSQL_GOWALLA_DATA"], "train.parquet"), options.seconds
    FOLDER.mkdir(parents=True, exist_ok=True)
    sizes = duckdb.read_parquet(str(train)).aggregate("max(user_id) + 1, max(item_id) + 1")
    traffic = Traffic(*sizes.fetchall()[0])

    peer = peers_run(train, traffic, seconds)
    with serving(UUSQL, "serve", "--db", database(train)) as server:
        cold = traffic.run(server, seconds / 2)
        server.wait_until_idle()
        reading = traffic.run(server, seconds)
        mixed = traffic.run(server, seconds, writing=0.1)
        crowded = traffic.run(server, seconds / 2, writing=0.1, clients=CROWD)
        recovered = traffic.run(server, seconds / 2, writing=0.1)
        if options.requests:
            tell_of_memory(server, traffic, options.requests, options.most_seconds)
        server.ask("/train", b"{}")
        training = traffic.run(server, seconds, writing=0.1)
        if server.ask("/train")["rows"][0]["state"] != "running":
            sys.exit("the training ended before its row did; lower --seconds")
    header = ["", "Answers a second", "List, ms", "Event, ms", "Server's CPU an answer, ms"]
    print_table(
        header,
        [
            peer.row("FastAPI and implicit's ALS, lists only"),
            reading.row("uusql, lists only"),
            cold.row("The same, just after the start"),
            mixed.row("uusql, a tenth writing"),
            training.row("The same, during training"),
            crowded.row(f"The same, with {CROWD:,} clients"),
            recovered.row(f"The same, with {CLIENTS} again"),
        ],
    )
    refused = len(crowded.times["refused"])
    print(f"Times are the median / the 99th percentile, with {CLIENTS} clients unless said.")
    print(f"uusql gives {reading.rate / peer.rate:.2f} times the peer's lists a second.")
    print(f"With writes it gives {mixed.rate / reading.rate:.0%} of its own answers a second.")
    print(
        f"Of the crowd's requests it refused {refused / (refused + crowded.answered):.0%}, "
        f"in {crowded.spread('refused')} ms, and afterwards {len(recovered.times['refused'])}."
    )


if __name__ == "__main__":
    main()
