"""The tagger's accuracy, speed and size, beside jieba's."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import jieba.posseg
import rjieba
from common import best_seconds, line_by_line, parser, print_table, timing_lines

import cijie
import cijie.jieba.posseg
from cijie.corpus import TaggedSentence, read_tagged_sentences
from cijie.corpus.entities import EntityLine, read_entities
from cijie.models.companions import TAGGER, find_companion, named_companion
from cijie.models.tagger.tagsets import NAME_TAGS, normal_tag

Pairs = Iterable[tuple[str, str]]
# Nouns, names, verbs and adjectives, in each tag set.
CLASSES = {
    "pku": ["n ng vn an s t", "nr nrt nrfg ns nt nz", "v vg vd vi", "a ag ad b z"],
    "upos": ["NOUN", "PROPN", "VERB", "ADJ"],
    "cnc": ["n nl nt", "nh nhf nhs ns ni nz", "v vl vu vd", "a f"],
}
TAGSETS = {"pd1998": "pku", "ud_gsdsimp": "upos", "ud_gsd": "upos", "cnc": "cnc"}
ENTITY_SETS = "msra", "weibo"
N_SENTENCES = 500  # For F1: jieba.posseg is slow.


def accuracy(segmenter: cijie.Segmenter, gold: Sequence[TaggedSentence], tagset: str) -> float:
    verdicts = [
        found == normal_tag(label, tagset).partition("/")[0]
        for words, labels in gold
        for found, label in zip(segmenter.tag_words(words, tagset), labels, strict=True)
    ]
    return 100 * sum(verdicts) / len(verdicts)


def content_words(pairs: Pairs, tagset: str) -> set[tuple[int, str, int]]:
    classes = {tag: at for at, tags in enumerate(CLASSES[tagset]) for tag in tags.split()}
    pairs = [(word, normal_tag(tag, tagset).partition("/")[0]) for word, tag in pairs]
    ends = accumulate(len(word) for word, _ in pairs)
    spans = zip(ends, pairs, strict=True)
    return {(end, word, classes[tag]) for end, (word, tag) in spans if tag in classes}


def content_f1(tag: Callable[[str], Pairs], gold: Sequence[TaggedSentence], tagset: str) -> float:
    n_right = n_either = 0
    for words, labels in gold[:: len(gold) // N_SENTENCES or 1]:
        right = content_words(zip(words, labels, strict=True), tagset)
        found = content_words(tag("".join(words)), "pku")
        n_right, n_either = n_right + len(right & found), n_either + len(right) + len(found)
    return 200 * n_right / n_either


def name_f1(tag: Callable[[str], Pairs], gold: Sequence[EntityLine]) -> float:
    """Of nr, ns and nt, on the words that are a whole name or hold no part of one."""
    n_right = n_either = 0
    for text, spans in gold[:: len(gold) // N_SENTENCES or 1]:
        names = {(start, end): NAME_TAGS[kind] for start, end, kind in spans}
        end = 0
        for word, found in tag(text):
            start = text.index(word, end)
            end = start + len(word)
            right, found = names.get((start, end)), found[:2]  # jieba's nrt and nrfg are people.
            if right or not any(first < end and start < last for first, last in names):
                n_right += found == right
                n_either += bool(right) + (found in NAME_TAGS.values())
    return 200 * n_right / n_either


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model")
    options.add_argument("--tagger")
    arguments = options.parse_args()
    segmenter = cijie.Segmenter(arguments.model, tagger=arguments.tagger)

    def ours(text: str) -> Pairs:
        return [(token.text, token.tag) for token in segmenter.tag(text)]

    rows = []
    for name, tagset in TAGSETS.items():
        (path,) = (arguments.corpora / "tagged" / name).glob(f"{arguments.split}.*")
        gold = read_tagged_sentences(path)
        share = accuracy(segmenter, gold, tagset) if tagset in segmenter.tagsets else "-"
        f1s = [content_f1(tag, gold, tagset) for tag in (ours, jieba.posseg.cut)]
        rows.append([name, share, *f1s])
    print_table(["Corpus", "Accuracy on its words", "F1 of content words", "jieba's F1"], rows)

    rows = []
    for name in ENTITY_SETS:
        for path in (arguments.corpora / "entities" / name).glob(f"{arguments.split}.*"):
            named = read_entities(path)
            rows.append([name, *(name_f1(tag, named) for tag in (ours, jieba.posseg.cut))])
    print_table(["Corpus", "F1 of one-word names", "jieba's F1"], rows)

    lines = timing_lines(arguments)[::2]
    cijie.jieba.use(arguments.model)
    taggers = {
        "rjieba.tag": rjieba.tag,
        "Segmenter.tag": segmenter.tag,
        "cijie.jieba.posseg.lcut": cijie.jieba.posseg.lcut,
    }
    works = {name: line_by_line(tag, lines) for name, tag in taggers.items()}
    seconds, size = best_seconds(works, 5, time.process_time), sum(map(len, lines)) / 1e6
    rows = [(name, size / own, seconds["rjieba.tag"] / own) for name, own in seconds.items()]
    print_table(["Cutting and tagging", "M characters/s", "Against rjieba"], rows)

    folder = arguments.tagger and named_companion(arguments.tagger, TAGGER)
    files = (folder or find_companion(segmenter.info, TAGGER)).glob("*.*")
    print(f"\nThe tagger takes {sum(file.stat().st_size for file in files) / 1e6:.2f} MB.")


if __name__ == "__main__":
    main()
