"""Seeded items of each Python type that a sketch takes, with the SQL type that equals it."""

import ipaddress
import math
import struct
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

LAST_MOMENT = (datetime.max - datetime.min) // timedelta(microseconds=1)


def decimal(chance):
    digits = chance.randrange(10 ** chance.randrange(1, 30))
    return Decimal(f"{chance.choice('+-')}{digits}e{chance.randrange(-30, 30)}")


def real(chance):
    (any_bits,) = struct.unpack("d", chance.randbytes(8))
    # Large numbers of few digits often lie halfway between two doubles.
    short = float(f"{chance.randrange(10 ** chance.randrange(1, 18))}e{chance.randrange(-8, 24)}")
    return chance.choice([any_bits, short, -short])


def moment(chance):
    fraction = chance.randrange(1000) * chance.choice([0, 1, 1000])
    anywhen = datetime.min + timedelta(microseconds=chance.randrange(LAST_MOMENT))
    return anywhen.replace(microsecond=fraction)


def zoned_moment(chance):
    fixed = timezone(timedelta(seconds=chance.randrange(-50_000, 50_000)))
    return moment(chance).replace(tzinfo=chance.choice([fixed, ZoneInfo("Europe/Berlin")]))


def network(chance):
    groups = [chance.choice([0, 0, 0, 1, 0xFFFF, chance.randrange(2**16)]) for _ in range(8)]
    address = ipaddress.ip_address(
        chance.choice([chance.randbytes(4), struct.pack(">8H", *groups)])
    )
    interface = ipaddress.ip_interface(f"{address}/{chance.randint(0, address.max_prefixlen)}")
    return chance.choice([address, interface, interface.network])


# Each has its SQL type, a maker of random items, and the items that are most likely to go wrong.
ITEMS = {
    "int": (
        "bigint",
        lambda chance: chance.randrange(-(2**63), 2**63) >> chance.randrange(64),
        [-(2**63), 2**63 - 1],
    ),
    "long int": (
        "numeric",
        lambda chance: chance.randrange(-(2**66), 2**66),
        [2**63, -(2**63) - 1, 10**4000],
    ),
    "Decimal": (
        "numeric",
        decimal,
        [
            *map(
                Decimal,
                ["-0.0", "0e-99", "1.50", "1.5", "1e3", "NaN", "-Inf", "1e-16383", "9e131071"],
            )
        ],
    ),
    "float": (
        "float8",
        real,
        [0.0, -0.0, math.nan, -math.nan, math.inf, -math.inf, 1e23, 5e-324, 1e15, 1e-4],
    ),
    "str": (
        "text",
        lambda chance: "".join(chance.choices("ab é€😀\\'\n", k=chance.randrange(12))),
        ["", "x" * 5000],
    ),
    "bytes": ("bytea", lambda chance: chance.randbytes(chance.randrange(20)), []),
    "bool": ("boolean", lambda chance: chance.random() < 0.3, []),
    "UUID": ("uuid", lambda chance: UUID(bytes=chance.randbytes(16)), [UUID(int=0)]),
    "date": ("date", lambda chance: moment(chance).date(), [date.min, date.max]),
    "naive datetime": ("timestamp", moment, [datetime.min, datetime.max]),
    "aware datetime": (
        "timestamptz",
        zoned_moment,
        [
            datetime.min.replace(tzinfo=timezone(timedelta(hours=5))),
            datetime.max.replace(tzinfo=timezone(timedelta(hours=-5))),
            *(
                datetime(2025, 10, 26, 2, 30, tzinfo=ZoneInfo("Europe/Berlin"), fold=fold)
                for fold in (0, 1)
            ),
        ],
    ),
    "IP address": ("inet", network, []),
}


def seeded(name, chance, different):
    """Rows of about so many different items, of which the first are by far the most frequent."""
    _, make, awkward = ITEMS[name]
    items = [*awkward, *(make(chance) for _ in range(different))]
    rows = [None, *items, *(items[int(len(items) * chance.random() ** 5)] for _ in items)]
    chance.shuffle(rows)
    return rows
