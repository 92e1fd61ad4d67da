"""Explanations and certificates."""

from __future__ import annotations

import copyreg
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import calling
from ._options import Limits, Path
from ._results import Result, Tiling, saved

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """A verdict on a puzzle, and the argument for it.

    >>> why = tc.explain("mutilated:8")
    >>> why.verdict, why.method
    ('untileable', 'colouring')
    >>> tc.check(why.certificate())["verdict"]
    'untileable'
    """

    #: `tileable` or `untileable`. A method that was named may also be `inconclusive`.
    verdict: str
    method: str
    reason: str
    tiling: Tiling | None
    _evidence: _native.Evidence = field(compare=False)
    _report: _native.Report = field(compare=False)

    def certificate(self, path: Path | None = None) -> str:
        """The problem and the evidence as JSON for `check`, also saved if there is a `path`."""
        with calling({}) as call:
            return saved(self._evidence.certificate(call), path)

    def proof(self, path: Path | None = None) -> str:
        """A VeriPB proof about `export("opb")`, also saved if there is a `path`."""
        with calling({}) as call:
            return saved(self._evidence.proof(call), path)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._captioned(f"{self.verdict}. {self.reason}")


class WrittenEvidence:
    """Evidence that has been pickled: each form's text, or the reason that it has none."""

    def __init__(self, *forms: str | ValueError) -> None:
        self.forms = forms

    def certificate(self, call: _native.Call) -> str:
        return text_or_raise(self.forms[0])

    def proof(self, call: _native.Call) -> str:
        return text_or_raise(self.forms[1])


def text_or_raise(form: str | ValueError) -> str:
    if isinstance(form, ValueError):
        raise form
    return form


def write_out(evidence: _native.Evidence) -> tuple[Callable[..., Any], tuple[Any, ...]]:
    forms: list[str | ValueError] = []
    for write in (evidence.certificate, evidence.proof):
        try:
            with calling({}) as call:
                forms.append(write(call))
        except ValueError as refusal:
            forms.append(refusal)
    return WrittenEvidence, tuple(forms)


copyreg.pickle(_native.Evidence, write_out)


def check(certificate: Path, **limits: Unpack[Limits]) -> dict[str, Any]:
    """Verify a certificate, given as JSON text or as a path. A false one raises CheckError."""
    if not isinstance(certificate, str | os.PathLike):
        raise TypeError("certificate takes JSON text or a path")
    with calling(dict(limits)) as call:
        is_text = isinstance(certificate, str) and certificate.lstrip().startswith("{")
        accepted = _native.check(call, os.fsdecode(certificate), is_text)
        return dict(json.loads(accepted.json(call) or "{}"))
