"""The tagger's arithmetic, in NumPy. tagger.c is its compiled twin."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from cijie.models.store import StoredModel
from cijie.models.tagger.tagsets import KNOWN_TAGS, PKU, UPOS, counterparts, normal_tag
from cijie.models.window.lookup import scale_down, slots_under
from cijie.text.tokens import TaggedToken
from cijie.training.tagger.spelling import EDGE, PLACES, Spellings, spell
from reference.cutter import Cut, Cutter

_BLOCK_WORDS = 1 << 14


class ReferenceTagger:
    def __init__(self, stored: StoredModel) -> None:
        arrays = {name.removeprefix("tagger."): t.numpy() for name, t in stored.tensors.items()}
        lengths, ids = arrays["id_runs"].T
        self._weights = weights = SimpleNamespace(ids=np.repeat(ids, lengths), **arrays)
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
        spellings = spell(words, weights.ids, weights.kinds)
        vectors = self._embed(spellings)
        for layer in [*range(self._n_shared), self._n_shared + tagset]:
            inputs = np.hstack([vectors[:-2], vectors[1:-1], vectors[2:]])
            # Floats hold these sums exactly, and multiply faster.
            products = inputs.astype(np.float32) @ weights.layers[layer].T
            sums = products.astype(np.int32) + weights.biases[layer]
            vectors = (sums.astype(np.int16) >> 6).clip(0, 127)
        allowed = weights.allowed[tagset, spellings.kinds[reach:-reach]]
        return bytes(((vectors + 1) * allowed).argmax(axis=1).astype(np.uint8))

    def _embed(self, spellings: Spellings) -> NDArray[np.int16]:
        weights, keys = self._weights, spellings.keys
        pilots, records = weights.pilots, weights.records
        checks, rows = records[
            slots_under(keys, pilots[scale_down(keys, len(pilots))], len(records))
        ].T
        ids = spellings.characters
        ids = np.where(ids < weights.characters.shape[1], ids, weights.kinds[ids])
        sums: NDArray[np.int16] = weights.characters[PLACES, ids].sum(1, dtype=np.int16)
        sums += weights.words[np.where(checks == keys & 0xFFFF, rows, 0)]
        sums += weights.shapes[spellings.kinds, spellings.lengths]
        return sums.clip(0, 127)


def convert_tag(tagset: str, tag: str) -> str | None:
    """What a dictionary's tag stands for in a set. UPOS is closed, so it takes no new tag."""
    if tagset == UPOS and tag.upper() not in KNOWN_TAGS[UPOS] - {"X"} and tag != "X":
        return next(iter(counterparts(normal_tag(tag, PKU), PKU, UPOS)[0]), None)
    if tagset == PKU and tag in KNOWN_TAGS[UPOS]:
        likely = counterparts(tag, UPOS, PKU)[0]
        return likely[0] if len(likely) == 1 else "nz"
    return tag.upper() if tagset == UPOS else tag
