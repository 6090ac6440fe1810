"""The core and its reference, set up alike, and the text and entries that tell them apart."""

import functools
import string

import numpy as np
from hypothesis import strategies as st
from reference import cutter, dictionary
from samples import SENTENCE

from cijie.models.loading import load_model
from cijie.models.window.weights import BANK_ROWS
from cijie.native import _core
from cijie.text.dictionary import FIRM, HARD, SOFT, TaggedWord, clean_entries
from cijie.text.patterns import compile_patterns, find_spans

SIGNS = [
    *string.punctuation,
    *(chr(ord(sign) + 0xFEE0) for sign in string.punctuation),
    *"。、“”‘’《》「」【】…—∶·•‧・･﹒",
]
_PIECES = [
    *"北京大学的中人acCjZ019 .-_/+#:@*'|(),~%",
    *"éжのケー한ก²₂，．：／＿＋Ａ３\u0301\u200d\u20e3\ud800😀𠮷",
    *["中华人民共和国", "北京大学", "学习", SENTENCE, "3:2", "1,284.5", "2021-06-18", "2021/16/"],
    *["http", "://", "：／／", "www.", ".com", ".io", ".sg", "a.cn", "me@", "x-ftp", "**", "[a]"],
    *["C++", ":80", "__", "__a__"],
    *[
        "③",
        "⻓",
        "⼈",
        "⺇",
        "畫",
        "\u200b",
        "\t",
        "Mr",
        "no.",
        "go.",
        ".NET",
        "克·吐",
        ",www.",
        ";a://",
    ],
]
tricky_texts = st.lists(st.sampled_from(3 * _PIECES + SIGNS), max_size=24).map("".join)


@st.composite
def texts_with_dictionaries(draw):
    """A text, and (strength, entries) for dictionaries whose entries mostly lie in it."""
    text = draw(tricky_texts)
    choose = draw(st.randoms(use_true_random=True))

    def entry():
        start = choose.randint(0, len(text))
        word = text[start : start + choose.randint(1, 7)]
        split = choose.randint(0, len(word))
        return choose.choice(
            [word, word, TaggedWord(word, f"𠮷{start}"), (word[:split], word[split:])]
        )

    strengths = sorted(draw(st.lists(st.sampled_from([HARD, FIRM, SOFT]), max_size=3)))
    return text, [(s, [entry() for _ in range(choose.randint(0, 20))]) for s in strengths]


def cutters(dictionaries=(), *, criterion=4, finer=(2, 3, 7), patterns=(), scorer=None):
    """A compiled Cutter and a reference one. tests/native/test_net.py checks their shared net."""
    scorer = scorer or load_model("fast").scorer
    find = functools.partial(find_spans, compile_patterns(patterns)) if patterns else None
    return [
        make_cutter(
            scorer,
            criterion,
            finer,
            tuple((s, make_dictionary(clean_entries(entries))) for s, entries in dictionaries),
            find,
            (0.9, 0.1),
        )
        for make_cutter, make_dictionary in [
            (_core.Cutter, _core.Dictionary),
            (cutter.Cutter, dictionary.Dictionary),
        ]
    ]


def random_net(model, width, n_layers, n_taps):
    """A model's tables under a net of another shape, whose sums overflow at every chance."""
    random, n = np.random.default_rng(width), len(model.config["criteria"])
    shapes = {
        "characters": (2, model.tensors["window.characters"].shape[1], n_taps, width),
        "lexicon_rows": (n, BANK_ROWS * (1 + n_layers % 2), width),
        "input_bias": (n, width),
        "layer_weights": (1, n_layers, width, 3 * width),
        "layer_bias": (n, n_layers, width),
        "head_weights": (n, width),
    }
    arrays = {name: tensor.numpy() for name, tensor in model.tensors.items()}
    arrays["window.character_sets"] = np.arange(n, dtype=np.uint8) % 2
    for name, shape in shapes.items():
        dtype = np.int16 if "bias" in name else np.int8
        most = 50 if name == "input_bias" else np.iinfo(dtype).max
        arrays[f"window.{name}"] = random.integers(-most - 1, most, shape, dtype, endpoint=True)
    return arrays
