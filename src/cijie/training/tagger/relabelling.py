"""What users' text has and tagged corpora lack: whole names, dates and derived words; particles."""

from collections.abc import Sequence

from cijie.corpus import TaggedSentence
from cijie.models.tagger.tagsets import DATE, PERSON, PKU, PLACE, UPOS

_PLACE_ENDINGS = frozenset("省市县縣区區镇鎮乡鄉村州郡国國河江湖海山岛島湾灣港路街")
_DATE_ENDINGS = frozenset("年月日")
_PARTICLE_LABELS = {PKU: "y", UPOS: "PART/UH"}
_SENTENCES_A_PARTICLE = 8


def relabel(sentence: TaggedSentence, tagset: str, joins: bool) -> TaggedSentence:
    """Give such words their finer label and, if `joins`, make one word of their parts."""
    if tagset != UPOS and not (tagset == PKU and joins):
        return sentence
    words: list[str] = []
    tags: list[str] = []
    for word, tag in zip(*sentence, strict=True):
        if tag.startswith("PROPN") and words[-1:] == ["·"] and tags[-2:-1] == [tag]:
            tags[-2] = tag = PERSON
        whole = _label_of_whole(words[-1], tags[-1], word, tag) if words else None
        if whole and joins:
            words[-1], tags[-1] = words[-1] + word, whole
            continue
        if whole in (PERSON, PLACE):
            tags[-1] = whole
        words.append(word)
        tags.append(PERSON if whole == PERSON else tag)
    return TaggedSentence(words, tags)


def with_particles(
    sentences: list[TaggedSentence], tagset: str, particles: Sequence[str]
) -> list[TaggedSentence]:
    """End some sentences as speech does, since an encyclopedia asks no questions."""
    if not particles or tagset not in _PARTICLE_LABELS:
        return sentences
    spoken = list(sentences)
    for turn, at in enumerate(range(0, len(sentences), _SENTENCES_A_PARTICLE)):
        words, tags = sentences[at]
        if words[-1] in "。！？":
            ending = [particles[turn % len(particles)], "。！？"[turn // len(particles) % 3]]
            labels = [*tags[:-1], _PARTICLE_LABELS[tagset], tags[-1]]
            spoken[at] = TaggedSentence(words[:-1] + ending, labels)
    return spoken


def _label_of_whole(first: str, first_tag: str, second: str, second_tag: str) -> str | None:
    if first_tag == second_tag == "nr" and len(first) == 1 and len(second) <= 2:
        return "nr"
    if first_tag == second_tag == "PROPN/NNP" and len(first) == 1 and len(second) == 2:
        return PERSON
    if first_tag == "NUM/CD" and second_tag == "NOUN/NNB" and second in _DATE_ENDINGS:
        return DATE if first.isdecimal() else None
    if second_tag == "PART/SFN":
        is_place = first_tag == "PROPN/NNP" and second in _PLACE_ENDINGS
        return PLACE if is_place else "NOUN/NN"
    return "NOUN/NN" if first_tag == "PART/PFA" and second_tag == "NOUN/NN" else None
