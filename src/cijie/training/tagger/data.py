"""Everything that a tagger's run reads from disk."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from cijie.corpus import NO_TAG, TaggedSentence, read_tagged_sentences
from cijie.dictionaries.reading import RECIPE_LIST, read_rows
from cijie.errors import CijieError
from cijie.models.tagger.tagsets import KNOWN_TAGS, PKU, UPOS, normal_tag
from cijie.segmenter import Segmenter
from cijie.training.recipe import TaggerRecipe
from cijie.training.sources import Sources
from cijie.training.tagger.contexts import RawWords, cut_raw
from cijie.training.tagger.relabelling import with_particles

_MAX_TAGSETS = 4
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


def read_tagger_data(recipe: TaggerRecipe, sources: Sources) -> TaggerData:
    settings = recipe.tagger
    corpora = {name: _read_corpus(name, sources, recipe) for name in sources.corpora}
    taught = sorted({c.tagset for c in corpora.values()}, key=lambda s: (s != PKU, s != UPOS, s))
    if len(taught) > _MAX_TAGSETS:
        raise CijieError(f"the corpora have {len(taught)} tag sets; the limit is {_MAX_TAGSETS}")
    tagsets = list(dict.fromkeys(map(str.lower, settings.tagsets))) or taught
    if not set(tagsets) & set(taught):
        raise CijieError(f"tagger.tagsets must name one of the corpora's: {', '.join(taught)}")
    listed = {}
    for path in sources.files("tagger.word_list", settings.word_list).values():
        for row in read_rows(path, encoding=sources.encoding, format=RECIPE_LIST):
            if row.label and (row.count is None or row.count >= settings.min_listed_count):
                listed["".join(row.entry)] = row.count or 0, row.label
    raw = None
    if recipe.data.raw_text:
        segmenter = Segmenter(settings.segmenter or "open")
        sources.note_model(segmenter.info.folder)
        if files := [lines for _, lines in sources.raw_text(recipe.data.max_train_lines)]:
            raw = cut_raw(segmenter, files)
    return TaggerData(corpora, listed, raw, tagsets)


def _read_corpus(name: str, sources: Sources, recipe: TaggerRecipe) -> TaggedCorpus:
    splits = list(sources.splits(name, read_tagged_sentences).values())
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
