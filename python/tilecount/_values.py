"""Python's values, spelled as the command line would have them."""

import numbers
import operator
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from decimal import Decimal
from typing import Any


def integer(value: object) -> int | None:
    """The value of anything with `__index__`, such as NumPy's and Sage's integers."""
    try:
        return operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        return None


def whole(name: str, value: object) -> int:
    """The value of a keyword that takes a natural number of up to 64 bits."""
    found = integer(value)
    if found is None:
        raise TypeError(f"{name} takes an integer, not a value of type {type(value).__name__}")
    if not 0 <= found < 1 << 64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1")
    return found


def word(name: str, value: object) -> str:
    """One value of the keyword `name`."""
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    if isinstance(value, range) and value.step == 1 and value.stop > value.start:
        return f"{value.start}..{value.stop - 1}"
    if not isinstance(value, bool):
        if (whole := integer(value)) is not None:
            # `str` refuses integers of more than 4,300 digits.
            return f"{Decimal(whole):f}"
        if isinstance(value, numbers.Real | Decimal):
            return str(value)
    raise TypeError(f"{name} cannot take a value of type {type(value).__name__}")


def is_collection(value: object) -> bool:
    """Whether it holds other values. Text does not, and nor does a number that can be iterated."""
    is_single = isinstance(value, str | bytes | numbers.Number) or integer(value) is not None
    return isinstance(value, Iterable) and not is_single


def words(name: str, value: Any) -> list[str]:
    """All the values of a keyword. A dictionary gives `key=value` for each item."""
    if isinstance(value, Mapping):
        return [f"{word(name, key)}={word(name, item)}" for key, item in value.items()]
    if is_collection(value):
        return [word(name, item) for item in value]
    return [word(name, value)]


def spell(options: Mapping[str, Any]) -> dict[str, bool | list[str]]:
    """Keywords for the compiled module. None leaves one out."""
    spelled: dict[str, bool | list[str]] = {}
    for name, value in options.items():
        if type(value).__module__ == "numpy":
            value = value.tolist()
        if name == "fault_free" and isinstance(value, bool):
            value = "all" if value else None
        if value is not None:
            spelled[name] = value if isinstance(value, bool) else words(name, value)
    return spelled
