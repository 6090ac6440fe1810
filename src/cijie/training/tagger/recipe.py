"""The settings of a tagger's run. docs/tags.md lists them."""

from typing import Annotated, Literal

from pydantic import Field

from cijie.models.tagger.weights import TAGGER_MAX_LAYERS, TAGGER_MAX_WIDTH
from cijie.training.recipe import Count, NonNegative, Recipe, Share
from cijie.training.settings import Section


class Tagger(Section):
    tagsets: tuple[str, ...] = ()
    word_list: str = ""
    min_listed_count: int = Field(default=4, ge=0)
    listed_characters: bool = False
    segmenter: str = ""
    final_particles: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    width: int = Field(default=48, ge=16, le=TAGGER_MAX_WIDTH, multiple_of=16)
    n_layers: int = Field(default=2, ge=0, le=TAGGER_MAX_LAYERS)
    n_words: int = Field(default=6000, ge=0, le=30_000)
    max_rows: int = Field(default=14_000, ge=2, le=1 << 16)
    n_characters: Count = 3000
    word_dropout: Share = 0.1
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.05
    size_exponent: Share = 0.75
    helper_share: Annotated[float, Field(gt=0, lt=1)] = 0.35
    counterpart_weight: NonNegative = 0.3


class TaggerRecipe(Recipe):
    architecture: Literal["tagger"]
    tagger: Tagger = Tagger()
