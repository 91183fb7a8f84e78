"""The peers' own environment, and the data that both sides read."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb

from uusql.core import paths

HERE = Path(__file__).parent
WORK = Path(os.environ.get("UUSQL_BENCHMARK_DIR") or HERE / ".work")
# Bytecode caching on and BLAS left to choose, for both sides.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
ENV = {name: value for name, value in os.environ.items() if name not in _UNSET}


def peers_python(name: str = "peers", requirements: str = "requirements.txt") -> Path:
    """LensKit brings several GB of PyTorch, so the peers are kept out of the project's own."""
    home = WORK / name
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        version = os.environ.get("UUSQL_PEERS_PYTHON", "3.13")
        subprocess.run(["uv", "venv", "-q", "--no-project", "-p", version, home], check=True)
    install = ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", python]
    subprocess.run([*install, "-r", HERE / "peers" / requirements], check=True)
    return python


def ratings_csv(name: str, seed: int = 0) -> Path:
    """With MovieLens's header. `name` is course, sample, gowalla, shop or a made shape."""
    if name == "course":
        if "UUSQL_COURSE_DATA" not in os.environ:
            sys.exit("set UUSQL_COURSE_DATA to the course's data folder, or leave course out")
        return Path(os.environ["UUSQL_COURSE_DATA"], "ratings.csv")
    path = WORK / f"{name}-{seed}.csv"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        partial = path.with_suffix(".partial")
        if name == "sample":
            columns = "user_id AS userId, item_id AS movieId, rating, timestamp"
            duckdb.read_parquet(str(paths.SAMPLE / "ratings.parquet")).select(columns).write_csv(
                str(partial)
            )
        elif name == "gowalla":
            train = Path(os.environ["UUSQL_GOWALLA_DATA"], "train.parquet")
            columns = "user_id AS userId, item_id AS movieId"
            duckdb.read_parquet(str(train)).select(columns).write_csv(str(partial))
        elif name == "shop":
            lines = duckdb.read_parquet(os.environ["UUSQL_RETAIL_DATA"])
            columns = "CustomerID::BIGINT AS userId, StockCode AS movieId, InvoiceDate AS date"
            lines.filter("CustomerID IS NOT NULL AND Quantity > 0").select(columns).write_csv(
                str(partial)
            )
        else:
            subprocess.run(
                [sys.executable, HERE / "synthetic.py", name, partial, str(seed)], check=True
            )
        partial.rename(path)
    return path


def split(name: str, seed: int = 0) -> tuple[Path, Path]:
    """A random four fifths to train on, and the fifth that is left."""
    parts = WORK / f"{name}-train-{seed}.csv", WORK / f"{name}-test-{seed}.csv"
    ratings = duckdb.read_csv(str(ratings_csv(name)))
    fifth = f"md5_number_lower(concat({seed}, ':', userId, ':', movieId)) % 5"
    for part, comparison in zip(parts, ("<>", "="), strict=True):
        ratings.filter(f"{fifth} {comparison} 0").write_csv(str(part))
    return parts


def call(python: Path | str, script: str, **job: object) -> dict:
    """Run a script that takes a job as JSON, and prints its findings as JSON on its last line."""
    done = subprocess.run(
        [python, HERE / script],
        input=json.dumps(job, default=str),
        env=ENV,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{script} failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def shown(seconds: float) -> str:
    value, unit = (seconds * 1000, "ms") if seconds < 0.3 else (seconds, "s")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
    print()
