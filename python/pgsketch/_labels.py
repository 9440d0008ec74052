"""From the text that a sketch keeps of an item, back to the item."""

import ipaddress
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID


def _number(label: str) -> int | Decimal:
    # int() itself refuses a text of some thousands of digits.
    number = Decimal(label)
    return int(number) if label.removeprefix("-").isdigit() else number


_PARSERS: dict[str, Callable[[str], object]] = {
    "number": _number,
    "float": float,
    "boolean": lambda label: label == "t",
    "bytea": lambda label: bytes.fromhex(label.removeprefix("\\x")),
    "uuid": UUID,
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "timestamptz": datetime.fromisoformat,
    "network": lambda label: (ipaddress.ip_interface if "/" in label else ipaddress.ip_address)(
        label
    ),
}


def item_of(family: str, stored: bytes) -> object:
    """An item that Python has no value for, such as a row or an infinite date, stays text."""
    # Text from an SQL_ASCII database need not be UTF-8.
    label = stored.decode(errors="surrogateescape")
    try:
        return _PARSERS.get(family, str)(label)
    except (ValueError, ArithmeticError):
        return label
