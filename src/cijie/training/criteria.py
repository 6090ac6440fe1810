"""What sets each of the paper's criteria apart. A trained model carries these lines with it."""

DEFAULT = "ctb6"

_DESCRIPTIONS = {
    "as": "Academia Sinica, Taiwan, traditional: whole personal names; 5月 and 68% are words",
    "cityu": "City University of Hong Kong, traditional: splits % and 年 from their numbers",
    "cnc": "State Language Commission: splits %, 年, 月 and 日 from numbers; whole institutions",
    "ctb": "The Penn Chinese Treebank's guidelines, from modern text: whole personal names",
    "ctb6": "Penn Chinese Treebank 6: syntactic words; 王小明, 学生们, 5月 and 68% are whole",
    "msr": "Microsoft Research: the coarsest; whole organisations, dates and quantities",
    "pku": "Peking University, People's Daily: splits family names from given names",
    "sxu": "Shanxi University: whole personal names; splits 年, 月 and 日 from numbers, but not %",
    "ud": "Universal Dependencies GSD, Wikipedia: the finest; splits names, suffixes, compounds",
    "zx": "The web novel ZhuXian: treebank-style words in fiction",
}


def describe(criterion: str) -> str:
    return _DESCRIPTIONS.get(criterion, f"Learned from the corpus {criterion}")
