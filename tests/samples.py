"""Text and tiny corpora of our own, and the settings that train on them in a second or two."""

import json
import random
import shutil
from pathlib import Path

from hypothesis import strategies as st

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
SENTENCE = "他们在北京大学学习中文。"
ARTICLE = (
    "基于卷积神经网络的图像分类\n卷积神经网络在图像分类中很常用。我们比较了三种卷积神经网络，"
    "并用数据增强改善了图像分类的效果。"
)
# As a dictionary these are entities, whatever the model makes of the rest.
NAMES = {"岚知遥": "nr", "青崖 Bay": "ns", "=星桥科技": "nt"}
NAMED = "😀岚知遥在青崖 Bay创办了=星桥科技，后来去了北京大学。"
OWN_NAMED = "老师想吃饺子。"
"""The model in STORED_ENTITIES finds an entity of its own type here."""
# An invented name, in sentences that give it varied neighbours.
STORY = [
    line.format("岚知遥")
    for line in (
        *["{}推开窗子。", "大家都在等{}。", "老师问{}为什么迟到。", "昨天，{}去了河边。"],
        *["这封信是{}写的。", "我把伞借给{}了。", "{}说：“走吧。”", "邻居看见{}在散步。"],
        *["没有人比{}更早起床。", "她和{}一起回家。", "{}笑了。", "那时{}还不会游泳。"],
    )
]
_PARTS = [
    ["王 小明", "李 小红", "老师", "小猫", "我们", "邻居"],
    ["在", "去", "路过"],
    ["北京 大学", "人民 公园", "中心 医院", "厨房", "河边"],
    ["看书", "散步", "找 朋友", "学习 中文", "买 3 个 苹果"],
    ["。", "！", "，"],
]
CHARACTERS = sorted(set("".join(phrase for part in _PARTS for phrase in part)) - set(" 3"))
TINY_WINDOW = ["optimizer.min_steps=200", "optimizer.batch_size=16", "data.word_lists=''"]

DOCUMENTS = [
    "😀他们在北京大学学习中文。",
    "北京有很多大学，东京的北边也有。",
    "這個軟體可以管理資料庫，也支援Ｃ＋＋。",
    "Testing getUserName on the N95 phones",
    "今天的天气不错",
]
BEST = {"北京大学": 0, "数据 资料库": 2, "c++": 2, "user": 3, "n95": 3, "天氣怎麼樣": 4}
"""The document that a search engine must rank first for each query."""

_AWKWARD = [
    *"的了是我们北京大学學習中文，。“”%％‰ \t\n\u3000\x00\x1f\ud800\udfff𠮷aZéж한ก1９.,．'@/",
    *"\u0301\u200b\u200d\ufe0f\u20e3\u0600\U0001f3fd👩🇨🇳❤",
    *["\r\n", "1,284.75", "3:2", "1－2,3", "https://a.cn/x", "me@b.org", "2024年", "क्षि", SENTENCE],
]
texts = st.lists(st.sampled_from(_AWKWARD) | st.characters(), max_size=30).map("".join)


def sentences(criterion, count, seed=0):
    """`fine` splits names, places and objects, and `coarse` keeps them whole."""
    choose = random.Random(seed).choice
    rows = ([choose(part) for part in _PARTS] for _ in range(count))
    if criterion == "fine":
        return [" ".join(row).split() for row in rows]
    return [[phrase.replace(" ", "") for phrase in row] for row in rows]


def write_sentences(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(" ".join(words) + "\n" for words in rows), "utf-8")
    return path


def write_corpora(folder):
    for criterion in ("coarse", "fine"):
        for seed, (split, count) in enumerate({"train": 200, "dev": 20, "test": 20}.items()):
            write_sentences(folder / criterion / f"{split}.txt", sentences(criterion, count, seed))
    return folder


STORED_ENTITIES = Path(__file__).with_name("data") / "entities"
"""What the recipe `entities` makes of `write_dishes` with TINY_ENTITIES: types PER and 菜."""
TINY_ENTITIES = [
    *["start.model=''", "data.fold_script=false", "entities.width=16", "entities.dilations=[1,2]"],
    *["optimizer.min_steps=150", "optimizer.epochs=1", "optimizer.rate=1e-2"],
    "optimizer.cpu_bfloat16=false",
]


def write_dishes(folder):
    folder.mkdir(parents=True, exist_ok=True)
    choose = random.Random(0).choice
    for split, count in {"train": 200, "dev": 20}.items():
        with (folder / f"{split}.jsonl").open("w", encoding="utf-8") as file:
            for _ in range(count):
                who, verb = choose(["王小明", "李小红", "老师", "我们"]), choose(["想吃", "做了"])
                what, at = choose(["饺子", "宫保鸡丁", "红烧肉", "晚饭"]), len(who + verb)
                spans = [[0, 3, "PER"]] * (len(who) == 3)
                spans += [[at, at + len(what), "菜"]] * (what != "晚饭")
                text = who + verb + what + choose("。！")
                print(json.dumps({"text": text, "entities": spans}), file=file)
    return folder


def tiny_paper(encoder):
    sizes = ["bert.n_layers=2", "bert.max_units=24", "optimizer.epochs=16", "optimizer.rate=4e-3"]
    return [f"bert.encoder={encoder}", "optimizer.evaluations=2", *sizes]


def train(corpora, out, recipe, *overrides, **options):
    from accelerate.state import AcceleratorState

    from cijie.training import command

    # Accelerate holds one precision for the whole process, and recipes differ in theirs.
    AcceleratorState._reset_state(reset_partial_state=True)
    command.train(corpora=corpora, recipe=recipe, out=out, overrides=overrides, **options)
    return out
