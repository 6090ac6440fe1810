"""Exact-span F1 of people, places and organisations, and speed, beside LAC and jieba's tags."""

import time
from collections.abc import Callable, Iterable, Mapping

import jieba.posseg
from common import best_seconds, line_by_line, load_lac, parser, print_table

import cijie
from cijie.corpus import find_corpora
from cijie.corpus.entities import ALL_TYPES, Span, read_entities, score_entities

Find = Callable[[str], list[Span]]
TYPES = "PER", "LOC", "ORG"
JIEBA_TYPES = {"nr": "PER", "nrt": "PER", "nrfg": "PER", "ns": "LOC", "nt": "ORG"}
LAC_TYPES = {kind: kind for kind in TYPES}


def from_tags(tag: Callable[[str], Iterable[Iterable[str]]], types: Mapping[str, str]) -> Find:
    def find(text: str) -> list[Span]:
        spans, end = [], 0
        for word, label in tag(text):
            end = text.index(word, end) + len(word)
            if label in types:
                spans.append(Span(end - len(word), end, types[label]))
        return spans

    return find


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--entity-model")
    arguments = options.parse_args()
    segmenter, lac = cijie.Segmenter(entities=arguments.entity_model), load_lac()
    systems: dict[str, Find] = {
        "cijie": lambda text: [Span(e.start, e.end, e.type) for e in segmenter.entities(text)],
        "LAC": from_tags(lac, LAC_TYPES),
        "jieba": from_tags(jieba.posseg.cut, JIEBA_TYPES),
    }
    corpora = {
        name: read_entities(corpus.files[arguments.split])
        for name, corpus in find_corpora(arguments.corpora / "entities").items()
        if arguments.split in corpus.files
    }

    rows = []
    for name, lines in corpora.items():
        gold, texts = [line.entities for line in lines], [line.text for line in lines]
        scores = [score_entities(gold, map(find, texts)) for find in systems.values()]
        kinds = ALL_TYPES, *TYPES
        rows.append([name, *(" / ".join(f"{s[kind].f1:.1f}" for s in scores) for kind in kinds)])
    print_table([f"F1 of {' / '.join(systems)}", "All", *TYPES], rows)

    texts = [line.text for lines in corpora.values() for line in lines[::15]]
    calls = {"cijie": segmenter.entities, "LAC": lac, "jieba": jieba.posseg.lcut}
    works = {name: line_by_line(call, texts) for name, call in calls.items()}
    seconds, size = best_seconds(works, 3, time.process_time), sum(map(len, texts))
    rows = [(name, f"{size / own:,.0f}", seconds["LAC"] / own) for name, own in seconds.items()]
    print_table(["Line by line", "Characters/s", "Against LAC"], rows)


if __name__ == "__main__":
    main()
