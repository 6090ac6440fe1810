"""The models that this install holds. A build may leave some out: see docs/install.md."""

from pathlib import Path

BUNDLED = Path(__file__).with_name("bundled")
ALL_MODELS = ("fast", "open", "accurate")
"""The first that an install holds is its default."""


def bundled_models() -> tuple[str, ...]:
    """The names of the models in this install, the default first."""
    return tuple(name for name in ALL_MODELS if (BUNDLED / name / "config.json").is_file())


def default_model() -> str:
    return (bundled_models() or ALL_MODELS)[0]
