"""Raw text with the teacher's spans, which are kept on disk so that no run asks twice.

The teacher is slow, so it reads in rounds, and each round takes the pieces that are likeliest to
hold names that the rounds before have not shown.
"""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from tqdm import tqdm

from cijie.corpus.entities import EntityLine, read_entities
from cijie.files import atomic_path, read_lines
from cijie.models.store import find_model, read_config
from cijie.training.entities.teacher import Teacher
from cijie.training.entities.teacher_pieces import pieces_of
from cijie.training.recipe import Labelling
from cijie.training.sources import OWN_PREFIX, Sources
from cijie.training.stream import as_typed

_ROUND_CHARACTERS, _PIECE_CHARACTERS = 40_000, 48
_CANDIDATES_PER_CHOICE = 6
_SHARED_RUN = 12
_HAN = re.compile("[\u3400-\u9fff]")


def taught_lines(settings: Labelling, sources: Sources) -> list[EntityLine]:
    """All the stored answers about the recipe's text, and new ones up to `max_characters`."""
    if not settings.model:
        return []
    model = find_model(settings.model)
    folder = Path(settings.answers, f"{read_config(model)['weights_crc32']:08x}")
    shares = settings.rich_text | settings.plain_text
    pools = {name: _read_pieces(name, sources) for name in shares}
    offered, stored = set().union(*pools.values()), sorted(folder.glob("[0-9]*.jsonl"))
    lines = [line for path in stored for line in read_entities(path) if line.text in offered]
    if (wanted := settings.max_characters - _size(line.text for line in lines)) <= 0:
        return lines

    held_out = sources.places("teacher.held_out", *settings.held_out)
    chooser = _Chooser(
        (line.text for path in held_out for line in read_entities(path)), len(stored)
    )
    chooser.learn(lines)
    teacher = Teacher(model)
    folder.mkdir(parents=True, exist_ok=True)
    bar = tqdm(desc="asking the teacher", total=wanted, unit=" characters", disable=None)
    for number in count(len(stored)):
        per_share = min(_ROUND_CHARACTERS, wanted) / (sum(shares.values()) or 1)
        texts = [
            text
            for name, pool in pools.items()
            for text in chooser.choose(pool, per_share * shares[name], name in settings.rich_text)
        ]
        if not texts:
            break
        new = list(map(EntityLine, texts, teacher.spans(texts)))
        with atomic_path(folder / f"{number:06}.jsonl") as path:
            records = (json.dumps(line._asdict(), ensure_ascii=False) + "\n" for line in new)
            path.write_text("".join(records), encoding="utf-8")
        chooser.learn(new)
        lines += new
        wanted -= _size(texts)
        bar.update(_size(texts))
    bar.close()
    return lines


def _read_pieces(name: str, sources: Sources) -> list[str]:
    """Of a word list, only the words count. The project's own lines lose their cuts."""
    pieces: dict[str, None] = {}
    for path in sources.files("teacher", name).values():
        for line in read_lines(path, sources.encoding):
            text = "".join(as_typed(line.split())) if name.startswith(OWN_PREFIX) else line
            text = text.partition("\t")[0]
            is_short = len(text) <= _PIECE_CHARACTERS
            found = [(text, [])] if is_short else pieces_of(EntityLine(text, []), _PIECE_CHARACTERS)
            pieces.update((piece.strip(), None) for piece, _ in found)
    return [text for text in pieces if len(text) <= 2 * _PIECE_CHARACTERS and _HAN.search(text)]


class _Chooser:
    def __init__(self, held_out: Iterable[str], seed: int) -> None:
        self._held_out = {run for text in held_out for run in _han_runs(text)}
        self._random, self._taken = random.Random(seed), set[str]()
        self._characters, self._in_names = Counter[str](), Counter[str]()
        self._trigrams = Counter[str]()
        self._chances: Mapping[str, float] = {}

    def learn(self, lines: Iterable[EntityLine]) -> None:
        for text, spans in lines:
            self._taken.add(text)
            self._characters.update(text)
            self._in_names.update("".join(text[start:end] for start, end, _ in spans))
            self._trigrams.update(_grams(text, 3))
        self._chances = {c: (self._in_names[c] + 1) / (n + 4) for c, n in self._characters.items()}

    def choose(self, pool: Sequence[str], n_characters: float, seeks_names: bool) -> list[str]:
        """Pieces that nobody has labelled, and that share no long run with a held-out line."""
        draws = (self._random.choice(pool) for _ in pool)
        new = (text for text in draws if text not in self._taken)
        if seeks_names:
            candidates = _first(new, _CANDIDATES_PER_CHOICE * n_characters)
            new = (text for text in sorted(candidates, key=self._promise, reverse=True))
        chosen = _first((t for t in new if self._held_out.isdisjoint(_han_runs(t))), n_characters)
        self._taken.update(chosen)
        return chosen

    def _promise(self, text: str) -> float:
        """How thick the text is in unseen runs of the characters that names are made of."""
        chances = [self._chances.get(character, 0.25) for character in text]
        triples = zip(_grams(text, 3), chances, chances[1:], chances[2:], strict=False)
        # The root keeps foreign names, whose characters are in little else, from taking it all.
        total = sum(
            (a * b * c) ** 0.6 / (1 + self._trigrams[gram]) ** 2 for gram, a, b, c in triples
        )
        return float(total / (len(text) + 8))


def _first(texts: Iterable[str], n_characters: float) -> list[str]:
    """The first distinct texts that together reach a length."""
    taken: dict[str, None] = {}
    for text in texts:
        if n_characters <= 0:
            break
        n_characters -= 0 if text in taken else len(text)
        taken[text] = None
    return list(taken)


def _han_runs(text: str) -> Iterator[str]:
    """Punctuation is left out, since one corpus has none. A short line is one run."""
    han = "".join(_HAN.findall(text))
    return _grams(han, min(_SHARED_RUN, len(han)))


def _grams(text: str, size: int) -> Iterator[str]:
    return (text[at : at + size] for at in range(len(text) - size + 1))


def _size(texts: Iterable[str]) -> int:
    return sum(map(len, texts))
