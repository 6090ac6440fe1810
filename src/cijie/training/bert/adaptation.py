"""Adapting a BERT model. Only the trained criteria's input vectors move; the encoder is frozen."""

from dataclasses import asdict
from pathlib import Path

from cijie.errors import CijieError
from cijie.models.bert.weights import BY_CRITERION, read_bert_weights
from cijie.models.store import read_model
from cijie.models.window.lookup import id_table
from cijie.models.window.weights import read_window_weights
from cijie.training.bert import storage
from cijie.training.bert.helper import Helper
from cijie.training.bert.net import make_net
from cijie.training.bert.task import SpanTask
from cijie.training.data import TrainingData
from cijie.training.lexicon.adapted import AdaptedLexicon
from cijie.training.recipe import BertRecipe
from cijie.training.start import Origin
from cijie.training.stream import Stream
from cijie.training.task import Exported
from cijie.training.window.inputs import stored_tables


class BertAdaptation(SpanTask):
    """`helper` is the folder of the stored helper, already adapted to the same data."""

    def __init__(
        self, recipe: BertRecipe, data: TrainingData, origin: Origin, helper: Path
    ) -> None:
        if origin.stored.config["architecture"] != "bert":
            advice = "name one with --from, or use the recipe adapt"
            raise CijieError(f"{recipe.start.model} is not a BERT model: {advice}")
        self._origin, self._helper_folder = origin, helper
        weights = read_bert_weights(origin.stored)
        self._settings = settings = weights.settings
        encoder = storage.empty_encoder(weights)
        n_banks = read_window_weights(origin.stored).n_banks if settings.has_helper else 0
        net = make_net(encoder, len(data.criteria), recipe.objective, n_banks=n_banks)
        storage.restore(net, list(origin.like.values()), weights, origin.criteria)
        for name, parameter in net.named_parameters():
            parameter.requires_grad_(name.startswith("criterion_"))
        super().__init__(recipe, data, net, weights.vocabulary, settings.max_units)

    def _load_helper(self, data: TrainingData, streams: list[Stream]) -> Helper | None:
        if not self._settings.has_helper:
            return None
        weights = read_window_weights(read_model(self._helper_folder))
        stored = stored_tables(read_window_weights(self._origin.stored))[1]
        id_of = id_table(weights.vocabulary.numpy())
        lexicon = AdaptedLexicon(stored, self._origin, streams, id_of, data.lists)
        return Helper(weights, self._origin.targets, lexicon, streams)

    def export(self, *, hide_dev_words: bool) -> Exported:
        state = self._net.state_dict()
        trained = {name: state[name].cpu().numpy() for name in BY_CRITERION if name in state}
        arrays = self._origin.bert_arrays(trained)
        if self._helper:
            arrays |= self._helper.arrays(hide_dev_words=hide_dev_words)
        return Exported({"bert": asdict(self._settings)}, arrays)
