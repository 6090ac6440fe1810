"""The compiled core. tests/reference has a twin of each step, which documents it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from cijie.text.confidence import Calibration
from cijie.text.dictionary import CleanEntry
from cijie.text.gaps import Scorer, Span
from cijie.text.tokens import Atom, Entity, TaggedToken, Term, Token

INSTRUCTIONS: tuple[str, ...]
"""The paths that this processor can run, the quickest last."""
FORMAT: str
UNICODE_VERSION: str
ENGLISH_FUNCTION_WORDS: str
LINK_DOMAINS: str

def __getattr__(name: str) -> int:
    """The constants of core/src/constants.h."""

class Stored:
    """This and the classes that take it raise a ModelError that names the folder."""

    def __init__(
        self, folder: Path, config: bytes, weights_and_size: tuple[BinaryIO, int] = ..., /
    ) -> None: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def layout(self) -> list[tuple[str, str, tuple[int, ...], int, int]]:
        """Each tensor's name, type and shape, and its start and end in the buffer."""
    def finer(self, criterion: int, /) -> tuple[int, ...]:
        """The other criteria that search mode consults."""

def find_units(text: str, /) -> tuple[bytes, bytes, bytes, bytearray]:
    """The symbols, offsets and signs as 32-bit numbers, and the gaps."""

def character_tables() -> tuple[bytes, bytes]: ...
def read_radicals(text: str, /) -> str: ...
def find_atoms(text: str, fold_script: bool, version: int = ..., /) -> list[Atom]: ...
def convert_tag(tagset: str, tag: str, /) -> str | None:
    """What a dictionary's tag stands for in a set, if anything."""

class CompiledNet:
    def __init__(self, stored: Stored, instructions: str, /) -> None: ...
    def score(self, text: str, criterion: int, /) -> bytearray: ...
    def score_batch(self, texts: Sequence[str], criterion: int, /) -> list[bytearray]: ...

class Dictionary:
    def __init__(self, entries: Iterable[CleanEntry] = (), /) -> None: ...
    def __len__(self) -> int: ...
    def entries(self) -> list[CleanEntry]: ...
    def add(self, other: Dictionary, /) -> None: ...
    def remove(self, other: Dictionary, /) -> None: ...
    def tag(self, word: str, /) -> str | None: ...

class Cutter:
    def __init__(
        self,
        scorer: Scorer,
        criterion: int,
        finer: tuple[int, ...],
        dictionaries: tuple[tuple[int, Dictionary], ...],
        find_spans: Callable[[str], list[Span]] | None,
        calibration: Calibration,
        /,
    ) -> None: ...
    def gaps(self, text: str, /) -> bytearray: ...
    def entry_tags(self, text: str, /) -> list[str | None]: ...
    def words(self, text: str, search: bool, /) -> list[str]: ...
    def words_batch(self, texts: Sequence[str], /) -> list[list[str]]: ...
    def joined(self, texts: Sequence[str], search: bool, separator: str, /) -> list[str]: ...
    def tokens(self, text: str, search: bool, confidence: bool, /) -> list[Token]: ...
    def tokens_batch(self, texts: Sequence[str], confidence: bool, /) -> list[list[Token]]: ...

def terms(cutter: Cutter, text: str, fold_script: bool, version: int = ..., /) -> list[str]: ...
def locate_terms(
    cutter: Cutter, text: str, fold_script: bool, version: int = ..., /
) -> list[Term]: ...

class CompiledTagger:
    def __init__(self, stored: Stored, instructions: str, /) -> None: ...
    def tag_words(self, words: Sequence[str], tagset: int, /) -> bytes: ...
    def tag_texts(
        self,
        cutter: Cutter,
        texts: Sequence[str],
        tagset: int,
        names: tuple[str, ...],
        convert: Callable[[str], str | None],
        /,
    ) -> list[list[TaggedToken]]: ...

class CompiledRecognizer:
    def __init__(self, stored: Stored, instructions: str, types: tuple[str, ...], /) -> None: ...
    def find(
        self, cutter: Cutter, texts: Sequence[str], needs_scores: bool, /
    ) -> list[list[Entity]]:
        """The cutter lends its entries and patterns. Its model runs only if `needs_scores`."""

def write_tokens(
    cutter: Cutter,
    calibration: Calibration,
    tagger: CompiledTagger | None,
    tagsets: tuple[int, ...],
    search: bool,
    terms: bool,
    fold_script: bool,
    columns: tuple[tuple[bytes, ...], ...],
    escaping: int,
    texts: tuple[str, ...],
    frames: tuple[bytes, ...],
    write: Callable[[bytes], object],
    /,
) -> None:
    """Each text's tokens between two frames, in a layout of cli/layouts.py."""

class CompiledRanker:
    def __init__(self, stored: Stored, classes: dict[str, int], /) -> None: ...
    def folds(self) -> str: ...
    def candidates(
        self, text: str, tokens: list[TaggedToken], title: Span, own: tuple[bytes, bytes], /
    ) -> list[tuple[int, int, bytes, int, int]]:
        """Each phrase's start, end, features' buckets, and the rows of its first and last words."""
    def rarities(self, words: Sequence[str], /) -> bytes: ...
    def rank(
        self, text: str, tokens: list[TaggedToken], title: Span, own: tuple[bytes, bytes], n: int, /
    ) -> list[tuple[int, int, int]]: ...
