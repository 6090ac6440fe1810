"""The compiled core, or its Python reference where the install could not build it."""

import functools
import warnings
from typing import TYPE_CHECKING

from cijie.models.window.weights import WindowWeights
from cijie.text.gaps import Scorer

__all__ = [
    "INSTRUCTIONS",
    "IS_COMPILED",
    "RUNTIME",
    "Cutter",
    "Dictionary",
    "Scorer",
    "locate_terms",
    "terms",
    "window_net",
]

INSTRUCTIONS: tuple[str, ...]
"""The compiled paths that this processor can run, the quickest last."""

try:
    from cijie.native._core import (
        INSTRUCTIONS,
        CompiledNet,
        Cutter,
        Dictionary,
        locate_terms,
        terms,
    )
except ImportError:
    INSTRUCTIONS = ()
    if not TYPE_CHECKING:
        from cijie.text.cutter import Cutter
        from cijie.text.dictionary import Dictionary
        from cijie.text.terms import locate_terms, terms

IS_COMPILED = bool(INSTRUCTIONS)
RUNTIME = (
    f"compiled kernel ({INSTRUCTIONS[-1]})"
    if IS_COMPILED
    else "NumPy reference (the kernel is not compiled)"
)


def window_net(weights: WindowWeights, instructions: str | None = None) -> Scorer:
    if IS_COMPILED:
        _, n_ids, n_taps, _ = weights.characters.shape
        buffers = tuple(tensor.data for tensor in weights)
        return CompiledNet(buffers, n_ids, n_taps, instructions or INSTRUCTIONS[-1])
    from cijie.models.window.reference import ReferenceNet

    _warn_once()
    return ReferenceNet(weights)


@functools.cache
def _warn_once() -> None:
    warnings.warn(
        "cijie was installed without its compiled kernel and runs on NumPy: the results are the "
        "same, but far slower. Install a C compiler and reinstall cijie to mend this.",
        RuntimeWarning,
        stacklevel=1,
    )
