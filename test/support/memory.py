"""What a query costs a backend in memory."""

import re
from typing import Any

import psycopg

LOAD_LIBRARY = "SELECT hll_empty(12)"


def peak_growth(connection: psycopg.Connection[Any], sql: str, warm_up: str = LOAD_LIBRARY) -> int:
    """How far a query raises the address space of a new connection's backend, which is then closed.
    Resident size would count the shared buffers that it reads."""

    def size(field: str) -> int:
        ((status,),) = connection.execute("SELECT pg_read_file('/proc/self/status')")
        (kibibytes,) = re.findall(rf"{field}:\s*(\d+) kB", status)
        return 1024 * int(kibibytes)

    with connection:
        connection.execute(warm_up)
        before = size("VmSize")
        connection.execute(sql)
        return size("VmPeak") - before
