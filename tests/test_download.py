import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from tests.support import SMALL, as_csv


@pytest.fixture
def mirror(monkeypatch):
    """A loopback server with one data set. Returns the checksum of its zip."""
    Path("served").mkdir()
    with zipfile.ZipFile("served/ml-1m.zip", "w") as archive:
        archive.writestr("ml-1m/ratings.csv", as_csv(SMALL))
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="served")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("UUSQL_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("UUSQL_CACHE", "cache")
        yield hashlib.md5(Path("served/ml-1m.zip").read_bytes()).hexdigest()
        server.shutdown()


@pytest.mark.parametrize("layout", ["MD5 (ml-1m.zip) = {}\n", "{}  ml-1m.zip\n"])
def test_a_download_is_checked_loaded_and_cached(cli, mirror, layout):
    Path("served/ml-1m.zip.md5").write_text(layout.format(mirror))
    outcome = cli("download ml-1m")
    assert f"{len(SMALL)} ratings" in outcome.out
    assert "terms of use" in outcome.err
    Path("served/ml-1m.zip").unlink()
    Path("served/ml-1m.zip.md5").unlink()
    assert "--replace" in cli("download ml-1m").err
    assert cli("download ml-1m --replace").code == 0


def test_a_wrong_or_missing_download_leaves_nothing(cli, mirror):
    Path("served/ml-1m.zip.md5").write_text("0" * 32)
    assert "checksum" in cli("download ml-1m").err
    assert "404" in cli("download ml-100k").err
    assert not Path("uusql.duckdb").exists()
    assert not list(Path("cache").iterdir())
