"""The compiled kernel, or its Python twin where the install could not build it."""

import functools
import warnings
from collections.abc import Callable, Sequence
from typing import Protocol

from cijie.models.window_weights import WindowWeights
from cijie.text import gaps
from cijie.text.kinds import KINDS

words: Callable[[str, bytearray], list[str]]
spans: Callable[[str, bytearray], list[tuple[int, int]]]

try:
    from cijie.models import _kernel
except ImportError:
    IS_COMPILED, RUNTIME = False, "NumPy reference (the kernel is not compiled)"
    words, spans = gaps.words, gaps.spans
else:
    IS_COMPILED, RUNTIME = True, f"compiled kernel ({'AVX2' if _kernel.HAS_AVX2 else 'portable'})"
    words, spans = _kernel.words, _kernel.spans


class Scorer(Protocol):
    """Turns text into gap scores (see cijie.text.gaps) under the criterion with this index."""

    def score(self, text: str, criterion: int, /) -> bytearray: ...

    def score_batch(self, texts: Sequence[str], criterion: int, /) -> list[bytearray]: ...


def window_net(weights: WindowWeights) -> Scorer:
    if IS_COMPILED:
        return compiled_net(weights, avx2=_kernel.HAS_AVX2)
    from cijie.models.window_reference import ReferenceNet

    _warn_once()
    return ReferenceNet(weights)


def compiled_net(weights: WindowWeights, *, avx2: bool) -> Scorer:
    buffers = (KINDS, *(tensor.data for tensor in weights))
    return _kernel.CompiledNet(buffers, weights.characters.shape[1], avx2)


@functools.cache
def _warn_once() -> None:
    warnings.warn(
        "cijie was installed without its compiled kernel and runs on NumPy: the results are the "
        "same, but far slower. Install a C compiler and reinstall cijie to mend this.",
        RuntimeWarning,
        stacklevel=1,
    )
