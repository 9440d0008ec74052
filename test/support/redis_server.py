"""A throwaway Redis that listens only on a socket in its own private directory."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import redis

# One program is both the checker and the server, by the name that it is called.
PROGRAM = "redis-check-rdb"


def answers(client: Any) -> bool:
    """The socket's file appears a moment before the server listens on it."""
    try:
        return bool(client.ping())
    except redis.ConnectionError:
        return False


@contextmanager
def redis_server(*options: str) -> Iterator[Any]:
    """Gives a client of it."""
    with tempfile.TemporaryDirectory() as directory:
        socket = Path(directory, "socket")
        command = ["redis-server", "--port", "0", "--unixsocket", str(socket), "--save", ""]
        with subprocess.Popen(
            [*command, *options], executable=PROGRAM, cwd=directory, stdout=subprocess.DEVNULL
        ) as server:
            try:
                client = redis.Redis(unix_socket_path=str(socket))
                while not answers(client):
                    if server.poll() is not None:
                        raise RuntimeError("redis-server did not start")
                    time.sleep(0.01)
                yield client
            finally:
                server.kill()
