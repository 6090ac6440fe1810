"""The settings of a keyword model's run. docs/keywords.md lists them."""

from typing import Literal

from pydantic import Field

from cijie.training.recipe import Count, Positive, Recipe
from cijie.training.settings import Section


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


class KeywordRecipe(Recipe):
    architecture: Literal["keywords"]
    keywords: Keywords = Keywords()
