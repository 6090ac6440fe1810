"""Find a corpus's own words, with no labels. docs/methods.md explains."""

import tempfile
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from cijie.analysis.discovery.blocks import MAX_WORD_CHARACTERS, reread_blocks, score_blocks
from cijie.analysis.discovery.candidates import find_candidates
from cijie.analysis.discovery.evidence import Evidence
from cijie.analysis.discovery.judging import chances, describe
from cijie.analysis.discovery.lexicon import look_up
from cijie.errors import CijieError
from cijie.segmenter import Segmenter

_LEAST_CHANCE = 0.5


class Survey(NamedTuple):
    """Strings that may be new words, and what there is to judge them by."""

    strings: list[str]
    counts: np.ndarray
    features: dict[str, np.ndarray]


def survey(texts: Iterable[str], segmenter: Segmenter) -> Survey | None:
    with tempfile.TemporaryFile() as spool:
        candidates = find_candidates(score_blocks(texts, segmenter, spool))
        facts = look_up(segmenter, candidates)
        is_new = ~facts["is_settled"]
        if not is_new.any():
            return None
        evidence = Evidence(candidates[is_new])
        n_bytes = spool.tell()
        # The caller can follow the first reading through `texts`, but not this one.
        with tqdm(
            total=n_bytes, unit="B", unit_scale=True, delay=2, leave=False, disable=None
        ) as bar:
            for block in reread_blocks(spool):
                evidence.add(block)
                bar.update(spool.tell() - bar.n)
    strings = evidence.candidates.view(f"U{MAX_WORD_CHARACTERS}").ravel().tolist()
    return Survey(strings, evidence.counts[0], describe(evidence, facts[is_new]))


def discover(texts: Iterable[str], segmenter: Segmenter, min_count: int) -> dict[str, int]:
    if not isinstance(segmenter, Segmenter):
        raise TypeError(f"expected a Segmenter, not {type(segmenter).__name__}")
    if min_count < 1:
        raise CijieError("the least count must be 1 or more")
    if not (found := survey(texts, segmenter)):
        return {}
    chance = chances(found.features)
    chosen = np.flatnonzero((chance > _LEAST_CHANCE) & (found.counts >= min_count))
    # A sure word leads one that is only common.
    merit = (2 * chance - 1) * np.log1p(found.counts)
    best_first = sorted(chosen, key=lambda i: (-merit[i], found.strings[i]))
    return {found.strings[i]: int(found.counts[i]) for i in best_first}
