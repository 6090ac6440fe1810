"""Recipes: every setting of a training run, read from TOML. docs/training.md lists them."""

import copy
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import Field

from cijie.errors import CijieError
from cijie.models.entities.weights import ENTITY_MAX_DILATION, ENTITY_MAX_LAYERS, ENTITY_MAX_WIDTH
from cijie.models.store import is_model
from cijie.models.tagger.weights import TAGGER_MAX_LAYERS, TAGGER_MAX_WIDTH
from cijie.models.window.weights import MAX_LAYERS, MAX_WIDTH
from cijie.training.settings import Section, find_recipe, flatten, merged, read_settings, validate

BUNDLED = Path(__file__).with_name("recipes")
_DATA_SECTIONS = "corpora", "data", "lists"
CLOCK_AND_NAME = "name", "checkpoint_seconds", "max_seconds"
FREE = {*CLOCK_AND_NAME, "export", "data.terms", "data.max_test_lines"}
"""Settings and sections that may change when a run resumes."""

N_TAPS, N_TAGGER_CHARACTERS, COUNTERPART_WEIGHT = 4, 3000, 0.3
CONSTANTS: dict[str, dict[str, Any]] = {
    "window": {"n_taps": N_TAPS, "layers_per_criterion": True, "word_dropout": 0},
    "teacher": {"raw_text": ""},
    "tagger": {"n_characters": N_TAGGER_CHARACTERS, "counterpart_weight": COUNTERPART_WEIGHT},
}
"""Stored recipes, checkpoints and results name these as settings."""

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]


class Data(Section):
    word_lists: str = ""
    raw_text: tuple[str, ...] = ()
    fold_script: bool = True
    bare_line_share: Share = 0.25
    max_train_lines: int = Field(default=0, ge=0)
    max_dev_lines: int = Field(default=0, ge=0)
    max_test_lines: int = Field(default=0, ge=0)
    terms: str = "Those of the training corpora."


class CorpusFiles(Section):
    train: tuple[str, ...] = Field(min_length=1)
    dev: tuple[str, ...] = Field(min_length=1)
    test: tuple[str, ...] = ()


class Lists(Section):
    general: tuple[str, ...] = ()
    field: tuple[str, ...] = ()
    max_entries: int = Field(default=0, ge=0)
    forgotten_share: Share = 0.3


class Start(Section):
    model: str = ""
    like: str = ""
    mend: bool = False


class Optimizer(Section):
    rate: Positive = 5e-3
    betas: tuple[Annotated[float, Field(ge=0, lt=1)], Annotated[float, Field(ge=0, lt=1)]] = (
        0.9,
        0.999,
    )
    weight_decay: NonNegative = 0.01
    warmup_share: Share = 0.1
    max_gradient_norm: NonNegative = 0
    epochs: Positive = 3
    min_steps: Count = 1
    max_steps: int = Field(default=0, ge=0)
    batch_size: Count = 128
    accumulation_steps: Count = 1
    evaluations: Count = 5
    cpu_bfloat16: bool = False


class Window(Section):
    width: int = Field(default=32, ge=16, le=MAX_WIDTH, multiple_of=16)
    n_layers: int = Field(default=2, ge=1, le=MAX_LAYERS)
    n_bigrams: Count = 120_000
    bigram_dropout: Share = 0.15
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    size_exponent: Share = 0.75
    character_prior: str = ""


class Teacher(Section):
    model: str
    students: tuple[str, ...] = ()
    answers: str = ""
    criteria: dict[str, str] = Field(default_factory=dict)
    lines: str = ""
    counts_as_gold: bool = False
    max_units: int = Field(default=0, ge=0)
    guessed_ratio: NonNegative = 1
    titles_per_list: int = Field(default=0, ge=0)
    raw_share: Share = 0.25
    other_criteria_share: Share = 0.4
    min_new_word_count: Count = 2
    whole_names: tuple[str, ...] = ()
    tagger: str = ""


class Bert(Section):
    encoder: str = "google-bert/bert-base-chinese"
    n_layers: int = Field(default=0, ge=0)
    max_units: int = Field(default=509, ge=8)
    freeze_embeddings: bool = False
    new_layers_rate_factor: Positive = 1
    batch_by_length: bool = False
    helper: str = ""
    units_per_criterion: int = Field(default=0, ge=0)
    units_of: dict[str, Count] = Field(default_factory=dict)


class Labelling(Section):
    model: str = ""
    answers: str = "runs/entity-answers"
    max_characters: int = Field(default=0, ge=0)
    rich_text: dict[str, Positive] = Field(default_factory=dict)
    plain_text: dict[str, Positive] = Field(default_factory=dict)
    held_out: tuple[str, ...] = ()


class TeacherBert(Bert):
    n_frozen_layers: int = Field(default=0, ge=0)


class Objective(Section):
    label_smoothing: Share = 0.1
    alpha: Share = 0.3
    tau: Positive = 0.1
    criterion_loss: bool = True
    sentence_loss: Literal["contrastive", "mse", "cosine", "arccse", "none"] = "contrastive"
    arccse_margin_degrees: float = Field(default=10, ge=0, le=90)
    second_pass_share: Annotated[float, Field(gt=0, le=1)] = 1


class Export(Section):
    weight_bits: Literal[4, 8, 32] = 32
    decoding: Literal["argmax", "marginal"] = "argmax"
    helper_weight: NonNegative = 0.5
    doubt_margin: NonNegative = 5


class Tagger(Section):
    tagsets: tuple[str, ...] = ()
    word_list: str = ""
    min_listed_count: int = Field(default=4, ge=0)
    listed_characters: bool = False
    possible_tags: str = ""
    segmenter: str = ""
    entities: str = ""
    raw_share: Annotated[float, Field(gt=0, lt=1)] = 0.5
    final_particles: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    width: int = Field(default=48, ge=16, le=TAGGER_MAX_WIDTH, multiple_of=16)
    n_layers: int = Field(default=2, ge=0, le=TAGGER_MAX_LAYERS)
    n_words: int = Field(default=6000, ge=0, le=30_000)
    max_rows: int = Field(default=14_000, ge=2, le=1 << 16)
    word_dropout: Share = 0.1
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.05
    size_exponent: Share = 0.75
    helper_share: Annotated[float, Field(gt=0, lt=1)] = 0.35


class Keywords(Section):
    segmenter: str = ""
    tagger: str = ""
    documents: str = ""
    max_lines: int = Field(default=20_000, ge=0)
    min_count: Count = 3
    bits_per_term: int = Field(default=8, ge=1, le=32)
    pull: Positive = 10
    word_pull: Positive = 2
    n_folds: int = Field(default=5, ge=2, le=20)


class Entities(Section):
    width: int = Field(default=96, ge=16, le=ENTITY_MAX_WIDTH, multiple_of=16)
    dilations: tuple[Annotated[int, Field(ge=1, le=ENTITY_MAX_DILATION)], ...] = Field(
        default=(1, 1, 2, 4, 1), min_length=1, max_length=ENTITY_MAX_LAYERS
    )
    character_prior: str = ""
    lists: tuple[str, ...] = ()
    more_lists: tuple[str, ...] = ()
    max_entries: int = Field(default=0, ge=0)
    names: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    segmenter: str = ""
    cut_weight: NonNegative = 0.1
    swap_share: Share = 0.3
    listed_share: Share = 0.5
    short_share: Share = 0.15
    plain_word_share: Share = 0.1
    marked_share: Share = 0.05
    list_dropout: Share = 0.07
    name_dropout: Share = 0.4
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1


class Recipe(Section):
    version: Literal[1] = 1
    architecture: str
    name: str
    seed: int = Field(default=1, ge=0, lt=2**32)
    checkpoint_seconds: NonNegative = 120
    max_seconds: NonNegative = 0
    start: Start = Start()
    corpora: dict[str, CorpusFiles] = Field(default_factory=dict)
    data: Data = Data()
    lists: Lists = Lists()
    optimizer: Optimizer = Optimizer()

    def flat(self) -> dict[str, Any]:
        """Each setting under its dotted name, with the constants that stored runs name too."""
        settings = self.model_dump(mode="json")
        return flatten(
            merged({key: CONSTANTS[key] for key in CONSTANTS if key in settings}, settings)
        )

    def shaping_settings(self) -> dict[str, Any]:
        """Those that must not change when a run resumes."""
        settings = self.flat()
        shaping = {k: v for k, v in settings.items() if not {k, k.partition(".")[0]} & FREE}
        if "bert.encoder" in settings and is_model(settings["bert.encoder"]):
            # It decides whether the weights are rounded while they train.
            shaping["export.weight_bits"] = settings["export.weight_bits"]
        return shaping


class WindowRecipe(Recipe):
    window: Window = Window()
    teacher: Teacher | None = None


class BertRecipe(Recipe):
    bert: Bert = Bert()
    objective: Objective = Objective()
    export: Export = Export()


class EntityTeacherRecipe(Recipe):
    bert: TeacherBert = TeacherBert()
    export: Export = Export()


class TaggerRecipe(Recipe):
    tagger: Tagger = Tagger()


class EntityRecipe(Recipe):
    entities: Entities = Entities()
    teacher: Labelling = Labelling()


class KeywordRecipe(Recipe):
    keywords: Keywords = Keywords()


_SCHEMAS: dict[str, type[Recipe]] = {
    "window": WindowRecipe,
    "bert": BertRecipe,
    "tagger": TaggerRecipe,
    "entities": EntityRecipe,
    "keywords": KeywordRecipe,
    "entity-teacher": EntityTeacherRecipe,
}
SEGMENTERS = "window", "bert"
_FOR_NEW_MODELS = (
    "window.character_prior",
    *(f"entities.{name}" for name in ("character_prior", "lists", "more_lists")),
)


def load_recipe(name: str, overrides: Sequence[str] = (), *, start: str | None = None) -> Any:
    """A bundled recipe or a TOML file, with `section.key=value` overrides and a model to adapt."""
    settings = read_settings(find_recipe(name, BUNDLED), overrides)
    if "arms" in settings:
        raise CijieError(f"{name} is a recipe for `cijie experiment`")
    if other := settings.pop("data_from", None):
        shared = read_settings(find_recipe(str(other), BUNDLED))
        settings = merged({key: shared[key] for key in _DATA_SECTIONS if key in shared}, settings)
    if start:
        settings = merged(settings, {"start": {"model": start}})
    return make_recipe(settings, name)


def make_recipe(settings: dict[str, Any], name: str) -> Recipe:
    """`name` is what an error calls the recipe."""
    if not (schema := _SCHEMAS.get(str(settings.get("architecture")))):
        raise CijieError(f"recipe {name}: architecture must be one of {', '.join(_SCHEMAS)}")
    recipe = validate(schema, _without_constants(settings, name), name)
    start, flat = recipe.start, recipe.flat()
    if start != Start() and recipe.architecture not in (*SEGMENTERS, "entities"):
        raise CijieError(f"the recipe {name} starts afresh: leave out --from and [start]")
    if start.mend and (not start.model or recipe.architecture != "window"):
        raise CijieError("start.mend is for the recipe mend, with a model to go on --from")
    if start.model and recipe.architecture in SEGMENTERS and "teacher.model" in flat:
        raise CijieError(
            f"recipe {name} has a teacher: to go on from a model, use the recipe adapt"
        )
    for setting in _FOR_NEW_MODELS:
        if start.model and flat.get(setting):
            raise CijieError(f"{setting} is only for a new model: leave it or --from out")
    return recipe


def _without_constants(settings: dict[str, Any], name: str) -> dict[str, Any]:
    settings, flat = copy.deepcopy(settings), flatten(settings)
    if more_text := flat.pop("teacher.raw_text", ""):
        named = [*flat.get("data.raw_text", ()), more_text]
        settings = merged(settings, {"data": {"raw_text": named}})
    if isinstance(settings.get("teacher"), dict):
        settings["teacher"].pop("raw_text", None)
    for key, constant in flatten(CONSTANTS).items():
        section, _, setting = key.partition(".")
        if key in flat and settings[section].pop(setting) != constant:
            warnings.warn(f"recipe {name}: {key} is now always {constant}", stacklevel=1)
    return settings


def to_toml(recipe: Recipe) -> str:
    """The recipe with every default filled in, as a file that `load_recipe` reads."""
    return tomli_w.dumps(recipe.model_dump(mode="json", exclude_none=True)).rstrip()
