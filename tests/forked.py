"""The real command, forked from a process that has done the imports, which are most of a start."""

import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from uusql.cli import main


def context():
    if os.name == "nt":
        pytest.skip("it needs fork, signals and named pipes")
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["pytest", "uusql.cli", "uusql.server.run"])
    return processes


def start(arguments, env, log=None):
    """A killed command leaves its temporary folder behind, so `env` should name a TMPDIR."""
    process = context().Process(target=_run, args=(arguments, Path.cwd(), env, log), daemon=True)
    process.start()
    return process


def _run(arguments, folder, env, log):
    os.chdir(folder)
    os.environ.update(env)
    if log:
        sys.stderr = os.fdopen(log.fileno(), "w", closefd=False)
    sys.argv, tempfile.tempdir = ["uusql", *arguments], None
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main()
