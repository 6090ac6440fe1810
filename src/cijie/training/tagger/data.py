"""Everything that a tagger's run reads from disk."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from cijie.corpus import NO_TAG, Split, TaggedSentence, read_tagged_sentences
from cijie.dictionaries.reading import read_rows
from cijie.errors import CijieError
from cijie.models.tagger.tagsets import KNOWN_TAGS, PKU, UPOS, normal_tag
from cijie.segmenter import Segmenter
from cijie.training.data import thin
from cijie.training.named_corpus import AnyCorpus, NamedCorpus
from cijie.training.sources import Sources
from cijie.training.tagger.contexts import RawWords, cut_raw
from cijie.training.tagger.recipe import TaggerRecipe
from cijie.training.tagger.relabelling import with_particles

_MAX_TAGSETS = 4
_MAX_HELD_OUT_SENTENCES = 2000
# A corpus is in a known tag set if that share of its tags is.
_KNOWN_SHARE = 0.9


class TaggedCorpus(NamedTuple):
    tagset: str
    train: list[TaggedSentence]
    dev: list[TaggedSentence]
    test: list[TaggedSentence]


@dataclass(frozen=True)
class TaggerData:
    corpora: dict[str, TaggedCorpus]
    listed: dict[str, tuple[int, str]]
    """Each word of the word list, with its count and its tag."""
    raw: RawWords | None
    tagsets: list[str]
    """Those that the tagger will offer."""
    sources: Sources


def read_tagger_data(
    found: dict[str, AnyCorpus], sources: Sources, recipe: TaggerRecipe
) -> TaggerData:
    settings = recipe.tagger
    corpora = {name: _read_corpus(name, corpus, sources, recipe) for name, corpus in found.items()}
    taught = sorted({c.tagset for c in corpora.values()}, key=lambda s: (s != PKU, s != UPOS, s))
    if len(taught) > _MAX_TAGSETS:
        raise CijieError(f"the corpora have {len(taught)} tag sets; the limit is {_MAX_TAGSETS}")
    tagsets = list(dict.fromkeys(map(str.lower, settings.tagsets))) or taught
    if not set(tagsets) & set(taught):
        raise CijieError(f"tagger.tagsets must name one of the corpora's: {', '.join(taught)}")
    listed = {}
    for path in sources.files(settings.word_list) if settings.word_list else ():
        for row in read_rows(path, encoding=sources.encoding):
            if row.label and (row.count is None or row.count >= settings.min_listed_count):
                listed["".join(row.entry)] = row.count or 0, row.label
    raw = None
    if recipe.data.raw_text:
        segmenter = Segmenter(settings.segmenter or "open")
        sources.note_model(segmenter.info.folder)
        raw = cut_raw(segmenter, sources.raw_lines(recipe.data.max_train_lines))
    return TaggerData(corpora, listed, raw, tagsets, sources)


def _read_corpus(
    name: str, corpus: AnyCorpus, sources: Sources, recipe: TaggerRecipe
) -> TaggedCorpus:
    if isinstance(corpus, NamedCorpus):
        paths = corpus.paths
    else:
        paths = {split: [path] for split, path in corpus.files.items()}
    if "train" not in paths:
        raise CijieError(f"the corpus {name} has no train file")

    def read(split: Split) -> list[TaggedSentence]:
        return [
            sentence
            for path in paths.get(split, ())
            for sentence in read_tagged_sentences(
                # Test files do not shape the tagger.
                path if split == "test" else sources.note(path),
                encoding=corpus.encoding,
                format=corpus.format,
            )
        ]

    train, dev = read("train"), read("dev")
    if not dev:
        n_held_out = min(max(len(train) // 10, 1), _MAX_HELD_OUT_SENTENCES)
        train, dev = train[:-n_held_out], train[-n_held_out:]
    if not train:
        raise CijieError(f"{paths['train'][0]}: one sentence cannot be both train and dev")
    limits = recipe.data
    splits = (
        thin(train, limits.max_train_lines),
        thin(dev, limits.max_dev_lines),
        thin(read("test"), limits.max_test_lines),
    )
    labels = Counter(chain.from_iterable(sentence.tags for sentence in chain(*splits)))
    tagset = _recognise(labels) or name
    normal = {label: normal_tag(label, tagset) for label in labels}
    for sentence in chain(*splits):
        sentence.tags[:] = map(normal.__getitem__, sentence.tags)
    train = with_particles(splits[0], tagset, recipe.tagger.final_particles)
    return TaggedCorpus(tagset, train, *splits[1:])


def _recognise(labels: Counter[str]) -> str | None:
    def n_known(tagset: str) -> int:
        tags = {label: normal_tag(label, tagset).partition("/")[0] for label in labels}
        return sum(labels[label] for label, tag in tags.items() if tag in KNOWN_TAGS[tagset])

    best = max(KNOWN_TAGS, key=n_known)
    return best if n_known(best) >= _KNOWN_SHARE * (labels.total() - labels[NO_TAG]) else None
