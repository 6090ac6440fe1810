"""The classes of word that the ranker tells apart, from the likeliest in a keyword to the least."""

_TAGS = {
    "noun": "n ng",
    "person": "nr nrt nrfg",
    "place": "ns",
    "other name": "nt nz j",
    "latin": "eng",
    "verbal noun": "vn an",
    "idiom": "i l",
    "attribute": "b bg",
    "affix": "h k",
    "adjective": "a ag ad z",
    "verb": "v vg vd vi vq",
    "locative": "f s",
    "number": "m mg mq q t tg",
    "adverb": "d dg df",
    "function word": "p c r rg rr rz u ud ug uj ul uv uz y e o",
    "mark": "x w",
}
CLASS_NAMES = tuple(_TAGS)
CLASS_OF_TAG = {tag: number for number, tags in enumerate(_TAGS.values()) for tag in tags.split()}
"""A dictionary's tag that is not here makes a noun."""
