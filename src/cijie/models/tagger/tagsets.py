"""The tag sets that cijie knows, and what a tag of one says about another."""

PKU, UPOS, CNC = "pku", "upos", "cnc"
DESCRIPTIONS = {
    PKU: "Peking University's tags, as jieba spells them",
    UPOS: "Universal Dependencies' parts of speech, as UD Chinese GSD uses them",
    CNC: "The State Language Commission's tags",
}
PERSON, PLACE, DATE = "PROPN/person", "PROPN/place", "NOUN/date"
"""Finer labels that training gives to some words of a treebank."""
NAME_TAGS = {"PER": "nr", "LOC": "ns", "ORG": "nt"}
"""The PKU tag of each type of entity."""

# For each tag, its counterparts in another set: the likely ones, a bar, and the possible ones.
_PKU_IN_UPOS = {
    "n ng": "NOUN | PART PROPN",
    "nr nrt nrfg ns nt": "PROPN",
    "nz": "PROPN | NOUN",
    "j": "PROPN | NOUN VERB ADJ",
    "t tg": "NOUN | PROPN ADV",
    "s": "NOUN",
    "f": "NOUN | ADP DET ADJ PART",
    "q": "NOUN",
    "v vg vi vq": "VERB | AUX",
    "vn": "NOUN | VERB",
    "vd": "VERB | ADV",
    "a ag": "ADJ | PART",
    "ad": "ADJ | ADV",
    "an": "NOUN | ADJ",
    "b bg": "ADJ | NOUN PART DET",
    "z": "ADJ | ADV",
    "d dg df": "ADV | SCONJ AUX ADJ",
    "m mg mq": "NUM | ADJ ADV DET NOUN",
    "r rg rr rz": "PRON | DET ADV NOUN",
    "p": "ADP | VERB AUX CCONJ",
    "c": "CCONJ | SCONJ ADP ADV",
    "u uj ul uz ug uv ud": "PART | AUX SCONJ NOUN ADP",
    "y": "PART | AUX",
    "h k": "PART | NOUN",
    "e o": "INTJ | PART ADV X",
    "i l": "VERB | ADJ ADV NOUN",
    "eng": "X | PROPN NOUN",
    "x": "PUNCT | SYM",
}
# UD Chinese GSD's finer tag, after the slash, tells more.
_UPOS_IN_PKU = {
    "NOUN": "n | vn an t s f j nz ng tg q l r u b",
    "NOUN/NNB": "q | n t",
    "PROPN": "nr ns nt nz | j t n eng",
    PERSON: "nr",
    PLACE: "ns",
    DATE: "t",
    "VERB": "v | vn vd vg p i l a",
    "AUX": "v | u p d",
    "AUX/AS": "u | y",
    "AUX/BB": "p",
    "ADJ": "a | b ad an ag z m f i l d n v",
    "ADV": "d | ad vd c r dg l t",
    "NUM": "m",
    "PRON": "r",
    "DET": "r | b f m",
    "ADP": "p | f c v ng n",
    "CCONJ": "c | p v",
    "SCONJ": "c | d u p",
    "SCONJ/RB": "d | c p v",
    "SCONJ/DEC SCONJ/DEV": "u",
    "PART": "u | y k h",
    "PART/SFN": "n | ng k q",
    "PART/SFV PART/SFA": "k | v vg",
    "PART/PFA PART/PFN": "a | b h f ag",
    "PART/UH": "y | u",
    "INTJ": "e | o",
    "X": "eng | x",
    "PUNCT SYM": "x",
}
# The State Language Commission's tags. Its corpus marks a verb that serves as a noun either way.
_CNC_IN_PKU = {
    "n": "n | vn an ng nz j l b s q",
    "nh nhf nhs": "nr",
    "ns": "ns | j",
    "ni": "nt | n j",
    "nz": "nz | nr ns",
    "nt": "t | q n f tg ng d",
    "nd": "f | s",
    "nl": "s | n f r l",
    "v": "v | vn vd vg p l",
    "vl vu vd": "v | c d p",
    "a": "a | ad an ag b z m",
    "f": "b",
    "d": "d | ad vd dg c",
    "m mq": "m | r d",
    "q": "q | n",
    "r": "r",
    "p": "p | v c",
    "c": "c | d p",
    "u": "u | y",
    "e": "e | y",
    "o": "o",
    "i": "i | l z",
    "j": "j | n nt",
    "h": "h | m a b",
    "k": "k | n ng",
    "ws": "eng",
    "w x": "x",
}
_CNC_IN_UPOS = {
    "n": "NOUN | PART PROPN VERB",
    "nh nhf nhs ns nz": "PROPN",
    "ni j": "PROPN | NOUN",
    "nt nd nl": "NOUN | ADP ADV DET PROPN",
    "v": "VERB | NOUN AUX",
    "vl vu vd": "VERB | AUX",
    "a f": "ADJ | ADV NOUN PART",
    "d": "ADV | SCONJ AUX ADJ",
    "m mq": "NUM | ADJ ADV DET",
    "q": "NOUN",
    "r": "PRON | DET ADV NOUN",
    "p": "ADP | VERB AUX CCONJ",
    "c": "CCONJ | SCONJ ADP ADV",
    "u": "PART | AUX SCONJ NOUN ADP",
    "h k": "PART | NOUN NUM",
    "e o": "INTJ | PART ADV X",
    "i": "VERB | ADJ ADV NOUN",
    "ws": "X | PROPN NOUN",
    "w x": "PUNCT | SYM",
}
_COUNTERPARTS = {
    sets: {tag: others for tags, others in table.items() for tag in tags.split()}
    for sets, table in {
        (PKU, UPOS): _PKU_IN_UPOS,
        (UPOS, PKU): _UPOS_IN_PKU,
        (CNC, PKU): _CNC_IN_PKU,
        (CNC, UPOS): _CNC_IN_UPOS,
    }.items()
}
KNOWN_TAGS = {source: frozenset(table) for (source, _), table in _COUNTERPARTS.items()}


def counterparts(tag: str, source: str, target: str) -> tuple[list[str], list[str]]:
    """The likely tags in `target` for this one of `source`, and the other possible ones."""
    table = _COUNTERPARTS.get((source, target), {})
    likely, _, possible = (table.get(tag) or table.get(tag.partition("/")[0], "")).partition("|")
    return likely.split(), possible.split()


def normal_tag(tag: str, tagset: str) -> str:
    """A corpus's tag as cijie spells it: People's Daily's `w`, `nx` and `Ng` become jieba's."""
    if tagset == PKU:
        return {"w": "x", "nx": "eng"}.get(tag.lower(), tag.lower())
    return tag
