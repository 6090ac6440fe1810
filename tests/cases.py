"""The model-written cases in data/. `python tests/cases.py` counts the models' misses."""

import json
import re
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import cijie

# Of these kinds every expectation rests on a rule, and of RULE_KINDS some do.
WHOLLY_RULED_KINDS = {
    "alphanumeric_code", "language_name", "identifier", "iso_date", "punctuation_glue", "link_edge",
    "script_boundary", "unit_symbol", "latin_full_stop", "list_marker",
}  # fmt: skip
RULE_KINDS = WHOLLY_RULED_KINDS | {
    "url", "email", "decimal", "percent", "date_time", "mixed_latin", "non_ascii_letters", "emoji",
    "variation_selector", "full_width", "whitespace", "name_dot",
}  # fmt: skip


def read_cases(name="cases.jsonl"):
    lines = (Path(__file__).with_name("data") / name).read_text("utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def rests_on_rule(case, key, expected):
    if case["kind"] in WHOLLY_RULED_KINDS:
        return True
    if key == "cut":
        before, after = expected.split("|")
        at_entry = before in case["words"] or after in case["words"]
        return at_entry or before[-1].isspace() or after[0].isspace() or before[-1] == "\u20e3"
    if case["kind"] == "radical":
        return False
    # Which ideographs form a word, and whether % joins its number, is the model's judgement.
    return expected in case["words"] or not re.search(
        "[\u4e00-\u9fff\U00020000-\U0003ffff%％]", expected
    )


def unmet(case, tokens, *, rules_only=False):
    text, spans = case["text"], {(token.start, token.end) for token in tokens}
    edges = {at for span in spans for at in span}
    missed = []
    for key in ("whole", "unsplit", "cut"):
        for expected in case[key]:
            start = text.index(expected.replace("|", "") if key == "cut" else expected)
            end = start + len(expected)
            holds = {
                "whole": (start, end) in spans,
                "unsplit": edges.isdisjoint(range(start + 1, end)),
                "cut": start + expected.find("|") in edges,
            }[key]
            if not holds and (not rules_only or rests_on_rule(case, key, expected)):
                missed.append(expected)
    if dot := case.get("either_side"):
        at = text.index(dot)
        missed += [dot] * ((at in edges) != (at + 1 in edges))
    return missed


def print_first_sentences():
    import jieba

    def by_jieba(text):
        return [SimpleNamespace(start=start, end=end) for _, start, end in jieba.tokenize(text)]

    cases = read_cases("first-sentences.jsonl")
    systems = {model: cijie.Segmenter(model).tokenize for model in cijie.bundled_models()}
    for name, tokenize in (systems | {"jieba": by_jieba}).items():
        wrong = Counter(case["kind"] for case in cases if unmet(case, tokenize(case["text"])))
        print(f"{name}: {wrong.total()} of {len(cases)} first sentences are wrong: {dict(wrong)}")


def print_tags():
    cases = read_cases("tag-cases.jsonl")
    for model in cijie.bundled_models():
        tagged = cijie.Segmenter(model).tag_batch(case["text"] for case in cases)
        missed = [
            case["word"]
            for case, tokens in zip(cases, tagged, strict=True)
            if (case["word"], case["tag"]) not in {(token.text, token.tag) for token in tokens}
        ]
        print(f"{model}: {len(cases) - len(missed)} of {len(cases)} tags hold; missed: {missed}")


if __name__ == "__main__":
    print_first_sentences()
    print_tags()
    cases = read_cases()
    keys = ("whole", "unsplit", "cut")
    total = sum(not rests_on_rule(c, key, e) for c in cases for key in keys for e in c[key])
    for model in cijie.bundled_models():
        missed = [
            expected
            for case in cases
            for expected in unmet(
                case, cijie.Segmenter(model, words=case["words"]).tokenize(case["text"])
            )
        ]
        print(f"{model}: {total - len(missed)} of {total} judgements hold; missed: {missed}")
