"""What sets each of the paper's criteria apart. A trained model carries these lines with it."""

DEFAULT = "ctb6"

_DESCRIPTIONS = {
    "as": "Academia Sinica, Taiwan, traditional: whole names; splits numerals from measure words",
    "cityu": "City University of Hong Kong, traditional: splits % and 年, 月, 日 from numbers",
    "cnc": "State Language Commission, balanced: fine; splits family names, dates and suffixes",
    "ctb6": "Penn Chinese Treebank 6: syntactic words; whole names, dates and percentages",
    "msr": "Microsoft Research: the coarsest; whole organisations, dates and quantities",
    "pku": "Peking University, People's Daily: splits family from given names; whole idioms",
    "sxu": "Shanxi University: whole names; splits 年, 月, 日 from numbers",
    "ud": "Universal Dependencies GSD, Wikipedia: the finest; splits suffixes and compounds",
    "zx": "The web novel ZhuXian: treebank-style words in fiction",
}


def describe(criterion: str) -> str:
    return _DESCRIPTIONS.get(criterion, f"Learned from the corpus {criterion}")
