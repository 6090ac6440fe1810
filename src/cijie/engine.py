"""The compiled kernel, or its Python twin where the install could not build it."""

import functools
import mmap
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Protocol

from cijie.models.window.weights import WindowWeights
from cijie.text import gaps, links
from cijie.text.kinds import KINDS

_HUGE_PAGE = 2 << 20

words: Callable[[str, bytearray], list[str]] = gaps.words
spans: Callable[[str, bytearray], list[tuple[int, int]]] = gaps.spans
joined: Callable[[str, bytearray, str], str] = gaps.joined
keep_matches: gaps.KeepMatches = gaps.keep_matches
may_hold_link: Callable[[str], bool] = links.may_hold_link

try:
    from cijie.native import _core
except ImportError:
    IS_COMPILED, RUNTIME = False, "NumPy reference (the kernel is not compiled)"
else:
    IS_COMPILED, RUNTIME = True, f"compiled kernel ({_core.INSTRUCTIONS[-1]})"
    words, spans, joined = _core.words, _core.spans, _core.joined
    keep_matches, may_hold_link = _core.keep_matches, _core.may_hold_link


class Scorer(Protocol):
    """Turns text into gap scores (see cijie.text.gaps) under the criterion with this index."""

    def score(self, text: str, criterion: int, /) -> bytearray: ...

    def score_batch(self, texts: Sequence[str], criterion: int, /) -> list[bytearray]: ...


def window_net(weights: WindowWeights) -> Scorer:
    if IS_COMPILED:
        return compiled_net(weights, _core.INSTRUCTIONS[-1])
    from cijie.models.window.reference import ReferenceNet

    _warn_once()
    return ReferenceNet(weights)


def compiled_net(weights: WindowWeights, instructions: str) -> Scorer:
    buffers = (memoryview(KINDS), *_on_huge_pages([tensor.data for tensor in weights]))
    _, n_ids, n_taps, _ = weights.characters.shape
    return _core.CompiledNet(buffers, n_ids, n_taps, instructions)


def _on_huge_pages(buffers: list[bytes]) -> list[memoryview]:
    """Copies on cache lines and large pages: look-ups jump about, and would miss the TLB."""
    starts = list(accumulate((len(buffer) + 63 & ~63 for buffer in buffers), initial=0))
    if sys.platform != "linux":
        return list(map(memoryview, buffers))
    # Linux aligns a mapping to huge pages if its size is a multiple of theirs.
    memory = mmap.mmap(-1, -(-starts[-1] // _HUGE_PAGE) * _HUGE_PAGE, mmap.MAP_PRIVATE)
    with suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    views = [memoryview(memory)[at : at + len(b)] for at, b in zip(starts, buffers, strict=False)]
    for view, buffer in zip(views, buffers, strict=True):
        view[:] = buffer
    return views


@functools.cache
def _warn_once() -> None:
    warnings.warn(
        "cijie was installed without its compiled kernel and runs on NumPy: the results are the "
        "same, but far slower. Install a C compiler and reinstall cijie to mend this.",
        RuntimeWarning,
        stacklevel=1,
    )
