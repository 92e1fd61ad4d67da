"""The limits of a call, and where its progress and remarks go."""

import html
import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _native
from ._values import word

LIMITS = ("timeout", "max_memory", "threads", "progress")
WITHIN = ("tilecount", "contextlib")
BAR_AFTER_SECONDS = 1.0
BAR_EVERY_SECONDS = 0.25

logger = logging.getLogger("tilecount")


class CheckError(Exception):
    """Something that had to hold did not: a certificate, or two counts that must agree."""


class TilingWarning(UserWarning):
    """The input was read, but may have been meant otherwise."""


class Listener:
    """Hears from the library, on the calling thread."""

    def __init__(self, report: Callable[[str, float], object] | bool) -> None:
        self.report = report
        self.next_bar = time.monotonic() + BAR_AFTER_SECONDS
        self.bar: Any = None

    def remark(self, text: str, is_warning: bool) -> None:
        if is_warning:
            warnings.warn(text, TilingWarning, stacklevel=frames_to_user())
        else:
            logger.info("%s", text)

    def progress(self, phase: str, done: float) -> None:
        if callable(self.report):
            self.report(phase, done)
        elif self.report and time.monotonic() >= self.next_bar and in_notebook():
            self.next_bar = time.monotonic() + BAR_EVERY_SECONDS
            text = f"{phase} {done:.0%}"
            markup = f'<progress value="{done:.3f}"></progress> {html.escape(text)}'
            self.show({"text/html": markup, "text/plain": text})

    def show(self, bundle: dict[str, str]) -> None:
        if self.bar is None:
            self.bar = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)
        else:
            self.bar.update(bundle, raw=True)

    def close(self) -> None:
        if self.bar is not None:
            self.show({"text/plain": ""})


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def frames_to_user() -> int:
    """The stack level, for the caller, of the nearest frame outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in WITHIN:
        frame, level = frame.f_back, level + 1
    return level


@contextmanager
def calling(limits: dict[str, Any]) -> Iterator[_native.Call]:
    """Start the clock of a call."""
    for name in limits.keys() - LIMITS:
        raise TypeError(f"unexpected keyword argument '{name}'")
    report = limits.get("progress", True)
    if not (report is None or isinstance(report, bool) or callable(report)):
        raise TypeError("progress takes True, False or a function of a phase and a share")
    listener = Listener(report or False)
    timeout, max_memory, threads = (
        None if limits.get(name) is None else word(name, limits[name]) for name in LIMITS[:3]
    )
    try:
        yield _native.Call(timeout, max_memory, threads, listener)
    finally:
        listener.close()
