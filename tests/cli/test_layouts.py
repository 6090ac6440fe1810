"""What the core writes is what Python would make of the library's tokens."""

import argparse
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import SENTENCE, texts

import cijie
from cijie.cli import cut
from cijie.cli.batches import SLOT, Batch, as_data, to_json

SEGMENTER = cijie.Segmenter(
    words={"学习": "nr", "北京": 'my "own"\ttag', "a \tb": "eng", "们\n在": ""},
    patterns=['"\\\\. ?'],
)
lines = st.lists(
    st.lists(texts | st.sampled_from(["a \tb", "们\n在", '"\\\b ', "⻓", "userName"]), max_size=3)
    .map("".join)
    .filter(lambda text: SLOT not in text),
    max_size=4,
)


def render(options, lines, place="line", write=None):
    parser = argparse.ArgumentParser()
    cut.add_arguments(parser)
    batch = Batch("in", range(1, len(lines) + 1), lines, f"{SLOT}\n" * len(lines), place)
    parts = []
    cut._renderer(SEGMENTER, parser.parse_args(options))(batch, write or parts.append)
    return b"".join(parts)


def columns(tokens, name="words", **others):
    found = {name: [t.text for t in tokens], "offsets": [[t.start, t.end] for t in tokens]}
    return found | {key: list(map(value, tokens)) for key, value in others.items()}


@given(lines, st.sampled_from([" ", "", '"{text}，\x01']))
def test_text_as_a_line_and_as_a_json_string(lines, separator):
    for options, words in {
        (): SEGMENTER.cut,
        ("--search",): SEGMENTER.cut_for_search,
        ("--terms",): SEGMENTER.terms,
        ("--tags",): lambda text: [f"{t.text}/{t.tag}" for t in SEGMENTER.tag(text)],
    }.items():
        expected = [separator.join(words(line)) for line in lines]
        arguments = [*options, "--separator", separator]
        assert render(arguments, lines) == as_data(expected)
        assert render(arguments, lines, "json") == as_data(map(to_json, expected))


@given(lines)
def test_json(lines):
    for options, record in {
        "": lambda text: columns(SEGMENTER.tokenize(text)),
        "--search": lambda text: columns(SEGMENTER.tokenize_for_search(text)),
        "--confidence": lambda text: columns(
            SEGMENTER.tokenize(text, confidence=True), confidence=lambda t: round(t.confidence, 4)
        ),
        "--tagset upos": lambda text: columns(SEGMENTER.tag(text, "upos"), tags=lambda t: t.tag),
        "--terms --keep-script": lambda text: columns(
            SEGMENTER.locate_terms(text, fold_script=False), "terms", positions=lambda t: t.position
        ),
    }.items():
        expected = as_data(to_json(record(line)) for line in lines)
        assert render([*options.split(), "--format", "jsonl"], lines) == expected


@given(lines)
def test_conllu(lines):
    # No file's line holds a lone surrogate.
    lines, rows = [line.encode(errors="ignore").decode() for line in lines], []
    for number, line in enumerate(lines, 1):
        if not (tokens := SEGMENTER.tag(line)):
            continue
        rows += [f"# sent_id = in:{number}", f"# text = {' '.join(line.split())}"]
        starts = {token.start for token in tokens}
        for at, (token, other) in enumerate(zip(tokens, SEGMENTER.tag(line, "upos"), strict=True)):
            form, xpos = " ".join(token.text.split()), "_".join(token.tag.split())
            misc = "SpaceAfter=No" if token.end in starts else "_"
            rows.append(f"{at + 1}\t{form}\t_\t{other.tag}\t{xpos}\t_\t_\t_\t_\t{misc}")
        rows.append("")
    assert render(["--format", "conllu"], lines) == as_data(rows)


def test_a_long_result_comes_in_pieces_and_a_failed_write_ends_it():
    options, text, pieces = ["--terms", "--format", "jsonl"], f"{SENTENCE}計畫N95" * 6000, []
    render(options, [text], write=pieces.append)
    assert len(pieces) > 1
    expected = columns(SEGMENTER.locate_terms(text), "terms", positions=lambda t: t.position)
    assert json.loads(b"".join(pieces)) == expected

    def refuse(_):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        render(options, [text], write=refuse)
