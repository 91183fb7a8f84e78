"""The real server, in a process of its own, on a loopback port that it chooses."""

import http.client
import json
import queue
import threading
import time
from dataclasses import dataclass

from tests import forked

PATIENCE = 120


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def rows(self):
        assert self.status < 300, self.text
        return self.json["rows"]

    @property
    def items(self):
        return [row["item_id"] for row in self.rows]

    @property
    def fault(self):
        return self.status, self.json["error"]["code"], self.json["error"]["field"]


class Server:
    def __init__(self, db, *options, **env):
        arguments = ["serve", "--db", str(db), "--port", "0", *options]
        env = {"UUSQL_TOKEN": "", "TMPDIR": str(db.absolute().parent)} | env
        heard, said = forked.context().Pipe(duplex=False)
        self.process = forked.start(arguments, env, said)
        said.close()
        self._log = queue.Queue()
        threading.Thread(target=self._follow_log, args=(heard,), daemon=True).start()
        self.url = self.logged("serving ").split()[-1]
        self.port = int(self.url.rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.join()

    def exit_code(self):
        self.process.join(PATIENCE)
        return self.process.exitcode

    def _follow_log(self, heard):
        with heard, open(heard.fileno(), encoding="utf-8", closefd=False) as lines:
            for line in lines:
                self._log.put(line)
        self._log.put(None)

    def logged(self, start):
        """Waits for the next line that starts like this."""
        before = []
        while line := self._log.get(timeout=PATIENCE):
            if line.startswith(start):
                return line
            before.append(line)
        raise AssertionError("".join(before))

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def send(self, method, path, body=None, headers=None):
        connection = self.connect()
        connection.request(method, path, body, headers or {})
        return reply_on(connection)

    def get(self, path, **headers):
        return self.send("GET", path, headers=headers)

    def post(self, path, content=None, key=None):
        return reply_on(self.start_post(path, content, key))

    def start_post(self, path, content, key=None):
        connection = self.connect()
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        connection.request("POST", path, json.dumps(content), headers)
        return connection

    def metric(self, name):
        lines = self.get("/metrics").text.splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(f"{name} ")), 0)


def reply_on(connection):
    try:
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read().decode())
    finally:
        connection.close()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def shop_events():
    """Forty customers, who each buy three orders of neighboring items among thirty."""
    return [
        {
            "user_id": user,
            "item_id": (user + 2 * order + step * (1 + user % 2)) % 30,
            "timestamp": f"2024-03-{1 + (user + 7 * order) % 28:02}",
            "order_id": f"{user}-{order}",
        }
        for user in range(40)
        for order in range(3)
        for step in range(2)
    ]
