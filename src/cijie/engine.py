"""The compiled core, or its Python reference where the install could not build it."""

import functools
import warnings
from typing import TYPE_CHECKING, cast

from cijie.models.window.weights import WindowWeights
from cijie.text.gaps import Scorer

if TYPE_CHECKING:
    from cijie.models.keywords.weights import KeywordWeights
    from cijie.models.tagger.weights import TaggerWeights

__all__ = [
    "INSTRUCTIONS",
    "IS_COMPILED",
    "RUNTIME",
    "Cutter",
    "Dictionary",
    "Scorer",
    "keyword_ranker",
    "locate_terms",
    "tagger_net",
    "terms",
    "window_net",
]

INSTRUCTIONS: tuple[str, ...]
"""The compiled paths that this processor can run, the quickest last."""

try:
    from cijie.native._core import (
        INSTRUCTIONS,
        CompiledNet,
        CompiledRanker,
        CompiledTagger,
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


def tagger_net(weights: "TaggerWeights", instructions: str | None = None) -> "CompiledTagger":
    if IS_COMPILED:
        buffers = tuple(tensor.data for tensor in weights)
        return CompiledTagger(buffers, weights.biases.shape[1], instructions or INSTRUCTIONS[-1])
    from cijie.models.tagger.reference import ReferenceTagger

    return cast("CompiledTagger", ReferenceTagger(weights))


def keyword_ranker(weights: "KeywordWeights", classes: dict[str, int]) -> "CompiledRanker":
    if IS_COMPILED:
        return CompiledRanker(tuple(tensor.data for tensor in weights), classes)
    from cijie.models.keywords.reference import ReferenceRanker

    return cast("CompiledRanker", ReferenceRanker(weights, classes))


@functools.cache
def _warn_once() -> None:
    warnings.warn(
        "cijie was installed without its compiled kernel and runs on NumPy: the results are the "
        "same, but far slower. Install a C compiler and reinstall cijie to mend this.",
        RuntimeWarning,
        stacklevel=1,
    )
