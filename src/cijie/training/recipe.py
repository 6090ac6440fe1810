"""Recipes: every setting of a training run, read from TOML. docs/training.md lists them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import Field

from cijie.errors import CijieError
from cijie.models.window.weights import MAX_LAYERS, MAX_WIDTH
from cijie.training.settings import Section, find_recipe, merged, read_settings, validate

BUNDLED = Path(__file__).with_name("recipes")
_DATA_SECTIONS = "corpora", "data", "lists"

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
    n_taps: Literal[2, 4] = 4
    layers_per_criterion: bool = True
    n_bigrams: Count = 120_000
    bigram_dropout: Share = 0.15
    word_dropout: Share = 0.0
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    size_exponent: Share = 0.75
    character_prior: str = ""


class Teacher(Section):
    model: str
    raw_text: str = ""
    student: str = ""
    answers: str = ""
    criteria: tuple[str, ...] = ()
    max_units: int = Field(default=0, ge=0)
    sure_ratio: NonNegative = 1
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


class Recipe(Section):
    version: Literal[1] = 1
    name: str
    seed: int = Field(default=1, ge=0, lt=2**32)
    checkpoint_seconds: NonNegative = 120
    start: Start = Start()
    corpora: dict[str, CorpusFiles] = Field(default_factory=dict)
    data: Data = Data()
    lists: Lists = Lists()
    optimizer: Optimizer = Optimizer()


class WindowRecipe(Recipe):
    architecture: Literal["window"]
    window: Window = Window()
    teacher: Teacher | None = None


class BertRecipe(Recipe):
    architecture: Literal["bert"]
    bert: Bert = Bert()
    objective: Objective = Objective()
    export: Export = Export()


AnyRecipe = WindowRecipe | BertRecipe


def load_recipe(name: str, overrides: Sequence[str] = (), *, start: str | None = None) -> AnyRecipe:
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


def make_recipe(settings: dict[str, Any], name: str) -> AnyRecipe:
    """`name` is what an error calls the recipe."""
    if settings.get("architecture") == "bert":
        return validate(BertRecipe, settings, name)
    if settings.get("architecture") != "window":
        raise CijieError(f'recipe {name}: architecture must be "window" or "bert"')
    recipe = validate(WindowRecipe, settings, name)
    if recipe.start.model and recipe.teacher:
        raise CijieError(
            f"recipe {name} has a teacher: to go on from a model, use the recipe adapt"
        )
    if recipe.start.model and recipe.window.character_prior:
        raise CijieError("window.character_prior is only for a new model: leave it or --from out")
    return recipe


def to_toml(recipe: Recipe) -> str:
    """The recipe with every default filled in, as a file that `load_recipe` reads."""
    return tomli_w.dumps(recipe.model_dump(mode="json", exclude_none=True)).rstrip()
