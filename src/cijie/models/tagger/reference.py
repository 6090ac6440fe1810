"""The tagger's arithmetic, in NumPy. native/tagger.c is its compiled twin."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.models.tagger.weights import TAGGER_LENGTHS, TAGGER_POINTS, Kind, TaggerWeights
from cijie.models.window.lookup import Indices, Keys, extend_keys, scale_down, slots_under
from cijie.text.cutter import Cut, Cutter
from cijie.text.kinds import RADICALS
from cijie.text.tokens import TaggedToken

EDGE = " "
"""The word that stands before and after every line."""
PLACES = [0, 1, 2, 2]
"""The place of each of a spelling's characters."""
_BLOCK_WORDS = 1 << 14


class Spellings(NamedTuple):
    """All that the tagger reads in each of some words."""

    keys: Keys
    kinds: Indices
    lengths: Indices
    """Less one, and capped."""
    characters: Indices
    """The ids of its first and last characters, and of the two next to those."""


def spell(words: Sequence[str], id_of: NDArray[np.uint16], kind_of: NDArray[np.uint8]) -> Spellings:
    text = "".join(words).translate(RADICALS)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    ids = np.where(points < TAGGER_POINTS, id_of[points % TAGGER_POINTS], Kind.SYMBOL).astype(
        np.uint16
    )
    lengths = np.array([len(word) for word in words])
    firsts = np.cumsum(lengths) - lengths
    keys, going_on = np.ones(len(words), np.uint32), np.arange(len(words))
    for at in range(lengths.max()):
        going_on = going_on[lengths[going_on] > at]
        keys[going_on] = extend_keys(keys[going_on], ids[firsts[going_on] + at])
    lasts, step = firsts + lengths - 1, lengths > 1
    characters = ids[np.column_stack([firsts, lasts, firsts + step, lasts - step])]
    kinds = np.maximum.reduceat(kind_of[ids], firsts).astype(np.int64)
    return Spellings(
        keys, kinds, np.minimum(lengths, TAGGER_LENGTHS) - 1, characters.astype(np.int64)
    )


class ReferenceTagger:
    def __init__(self, weights: TaggerWeights) -> None:
        self._weights = weights
        self._n_shared = weights.layers.shape[0] - weights.allowed.shape[0]

    def tag_texts(
        self,
        cutter: Cutter,
        texts: Sequence[str],
        tagset: int,
        names: tuple[str, ...],
        convert: Callable[[str], str | None],
        /,
    ) -> list[list[TaggedToken]]:
        """`convert` says what a dictionary's tag stands for in the set, if anything."""

        def token(word: str, start: int, end: int, number: int) -> TaggedToken:
            own = cutter.entry_tag(word)
            return TaggedToken(word, start, end, (own and convert(own)) or names[number])

        return [
            [
                token(cut.text[start:end], start, end, number)
                for (start, end), number in zip(cut.words, self._tag_cut(cut, tagset), strict=True)
            ]
            for cut in cutter.cut(texts)
        ]

    def _tag_cut(self, cut: Cut, tagset: int) -> bytes:
        lines: list[list[str]] = []
        at = 0
        for start, end in cut.words:
            if not lines or "\n" in cut.text[at:start]:
                lines.append([])
            lines[-1].append(cut.text[start:end])
            at = end
        return b"".join(self.tag_words(words, tagset) for words in lines)

    def tag_words(self, words: Sequence[str], tagset: int, /) -> bytes:
        """The number of each word's tag."""
        reach = self._n_shared + 1
        padded = [*[EDGE] * reach, *words, *[EDGE] * reach]
        return b"".join(
            self._tag_block(padded[start : start + _BLOCK_WORDS + 2 * reach], reach, tagset)
            for start in range(0, len(words), _BLOCK_WORDS)
        )

    def _tag_block(self, words: Sequence[str], reach: int, tagset: int) -> bytes:
        weights = self._weights
        spellings = spell(words, weights.ids.numpy(), weights.kinds.numpy())
        vectors = self._embed(spellings)
        for layer in [*range(self._n_shared), self._n_shared + tagset]:
            inputs = np.hstack([vectors[:-2], vectors[1:-1], vectors[2:]])
            # Floats hold these sums exactly, and multiply faster.
            products = inputs.astype(np.float32) @ weights.layers.numpy()[layer].T
            sums = products.astype(np.int32) + weights.biases.numpy()[layer]
            vectors = (sums.astype(np.int16) >> 6).clip(0, 127)
        allowed = weights.allowed.numpy()[tagset, spellings.kinds[reach:-reach]]
        return bytes(((vectors + 1) * allowed).argmax(axis=1).astype(np.uint8))

    def _embed(self, spellings: Spellings) -> NDArray[np.int16]:
        weights, keys = self._weights, spellings.keys
        pilots, records = weights.pilots.numpy(), weights.records.numpy()
        checks, rows = records[
            slots_under(keys, pilots[scale_down(keys, len(pilots))], len(records))
        ].T
        ids = spellings.characters
        ids = np.where(ids < weights.characters.shape[1], ids, weights.kinds.numpy()[ids])
        sums: NDArray[np.int16] = weights.characters.numpy()[PLACES, ids].sum(1, dtype=np.int16)
        sums += weights.words.numpy()[np.where(checks == keys & 0xFFFF, rows, 0)]
        sums += weights.shapes.numpy()[spellings.kinds, spellings.lengths]
        return sums.clip(0, 127)
