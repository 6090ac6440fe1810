"""Keywords against the authors' own on CSL's abstracts, and their speed, beside jieba's.

The ranker of `fast` was fitted to dev: for an honest figure there, see its card.
"""

import time

import jieba.analyse
from common import best_seconds, line_by_line, parser, print_table

import cijie
import cijie.jieba
from cijie.corpus.keywords import keyword_f1, read_documents


def main() -> None:
    options = parser(__doc__)
    options.set_defaults(split="dev")
    arguments = options.parse_args()
    documents = read_documents(arguments.corpora / f"keywords/csl/{arguments.split}.jsonl.gz")
    texts = [document.text for document in documents]

    def phrases(model: str) -> object:
        extractor = cijie.KeywordExtractor(cijie.Segmenter(model))
        return lambda text: [keyword.text for keyword in extractor.extract(text, 5)]

    finders = {
        "jieba `extract_tags`": lambda text: jieba.analyse.extract_tags(text, 5),
        "`cijie.jieba` `extract_tags`": lambda text: cijie.jieba.analyse.extract_tags(text, 5),
        "`keywords`, `open`": phrases("open"),
        "`keywords`, `fast`": phrases("fast"),
    }
    works = {name: line_by_line(find, texts[::4]) for name, find in finders.items()}
    seconds = best_seconds(works, 3, time.process_time)
    baseline = next(iter(seconds.values()))
    print_table(
        ["", "F1 at five", "× jieba's speed"],
        (
            [n, keyword_f1(documents, map(f, texts)), baseline / seconds[n]]
            for n, f in finders.items()
        ),
    )


if __name__ == "__main__":
    main()
