"""Corpora whose files a recipe names, in place of those that a folder's layout would give."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from cijie.corpus import Corpus, Split, find_corpora, read_sentences
from cijie.errors import CijieError
from cijie.training.recipe import Recipe

OWN_PREFIX, OWN_FOLDER = "cijie:", Path(__file__).parent


@dataclass(frozen=True)
class NamedCorpus:
    """A criterion with several files to a split."""

    paths: dict[Split, list[Path]]
    encoding: str
    format: str

    def has(self, split: Split) -> bool:
        return bool(self.paths[split])

    def read(self, split: Split) -> list[list[str]]:
        return list(chain.from_iterable(map(self._read_file, self.paths[split])))

    def _read_file(self, path: Path) -> list[list[str]]:
        if sentences := read_sentences(path, encoding=self.encoding, format=self.format):
            return sentences
        raise CijieError(f"{path}: the file holds no sentences")


AnyCorpus = Corpus | NamedCorpus


def corpora_of(recipe: Recipe, root: Path, encoding: str, format: str) -> dict[str, AnyCorpus]:
    if not recipe.corpora:
        return {**find_corpora(root, encoding=encoding, format=format)}
    corpora: dict[str, AnyCorpus] = {}
    for name, files in recipe.corpora.items():
        paths = {
            split: [path for file in named for path in _files_named(file, root)]
            for split, named in files
        }
        for path in chain(*paths.values()):
            if not path.is_file():
                raise CijieError(f"{path}: no such file, which the recipe names for {name}")
        corpora[name.lower()] = NamedCorpus(paths, encoding, format)  # type: ignore[arg-type]
    return corpora


def all_train_lines(corpus: AnyCorpus) -> list[list[str]]:
    """With those that a corpus without a dev file would hold out."""
    if isinstance(corpus, Corpus) and "train" in corpus.files:
        corpus = NamedCorpus({"train": [corpus.files["train"]]}, corpus.encoding, corpus.format)
    return corpus.read("train")


def _files_named(name: str, root: Path) -> list[Path]:
    """`cijie:written/train` stands for the files of a folder that comes with the package."""
    if name.startswith(OWN_PREFIX):
        return sorted((OWN_FOLDER / name.removeprefix(OWN_PREFIX)).glob("*.txt")) or [Path(name)]
    return [root / name]


def learned_files(corpus: AnyCorpus) -> list[Path]:
    """Those that shape a model: test files do not."""
    if isinstance(corpus, NamedCorpus):
        return corpus.paths["train"] + corpus.paths["dev"]
    return [path for split, path in corpus.files.items() if split != "test"]
