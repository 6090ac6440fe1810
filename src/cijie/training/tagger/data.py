"""Everything that a tagger's run reads from disk."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from cijie.corpus import NO_TAG, TaggedSentence, read_tagged_sentences
from cijie.dictionaries.reading import RECIPE_LIST, read_rows
from cijie.errors import CijieError
from cijie.files import read_lines
from cijie.models.companions import ENTITIES, named_companion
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
    possible: dict[str, tuple[str, ...]]
    """The PKU tags that some words can have, the usual one first."""
    raw: RawWords | None
    finder: Segmenter | None
    """What finds the names, if the tagger learns them from an entity model."""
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
    for setting in ("possible_tags", "entities"):
        if getattr(settings, setting) and PKU not in tagsets:
            raise CijieError(f"tagger.{setting} needs the tag set {PKU} in tagger.tagsets")
    possible = _read_possible(sources, settings.possible_tags)
    raw = finder = None
    if settings.entities:
        finder = Segmenter(entities=settings.entities)
        sources.note_model(named_companion(settings.entities, ENTITIES))
    if recipe.data.raw_text:
        segmenter = Segmenter(settings.segmenter or "open")
        sources.note_model(segmenter.info.folder)
        if files := [lines for _, lines in sources.raw_text(recipe.data.max_train_lines)]:
            raw = cut_raw(segmenter, files)
    return TaggerData(corpora, listed, possible, raw, finder, tagsets)


def _read_possible(sources: Sources, place: str) -> dict[str, tuple[str, ...]]:
    possible = {}
    for path in sources.files("tagger.possible_tags", place).values():
        for item in " ".join(read_lines(path, sources.encoding)).split():
            word, _, label = item.rpartition("/")
            possible[word] = tags = tuple(normal_tag(tag, PKU) for tag in label.split("+"))
            if not word or not KNOWN_TAGS[PKU].issuperset(tags):
                raise CijieError(
                    f"{path}: {item[:60]} is not a word with {PKU} tags, as 工作/v+vn is"
                )
    return possible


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
