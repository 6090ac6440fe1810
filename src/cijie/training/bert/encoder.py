"""A pre-trained Hugging Face encoder, cut down to what a character tagger reads."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors import SafetensorError
from torch import nn
from transformers import AutoConfig, AutoTokenizer, BertModel

from cijie.errors import CijieError
from cijie.models.bert.weights import N_SPECIAL_TOKENS, SEP_ID
from cijie.text.kinds import KINDS
from cijie.text.units import DIGITS, FOUR_DIGITS, LETTERS, ONE_LETTER
from cijie.training.folding import fold_table, vocabulary_pairs
from cijie.training.recipe import Bert

# bert-base-chinese lacks the marks on the left. The paper has one symbol for each kind of run.
_STAND_INS = dict(zip("“”‘’—―…", "「」『』--⋯", strict=True))
_STAND_INS |= {ONE_LETTER: LETTERS, FOUR_DIGITS: DIGITS}


def load_encoder(settings: Bert, fold_script: bool) -> tuple[BertModel, NDArray[np.uint32]]:
    """The encoder, with only the embeddings that a unit can reach, and its vocabulary."""
    encoder, tokenizer = _download(settings)
    # Characters are looked up directly: WordPiece would merge some and drop others.
    token_ids, folded = tokenizer.get_vocab(), fold_table(fold_script)
    source_of = {
        token: index
        for token, index in token_ids.items()
        if len(token) == 1
        and (KINDS[ord(token)] in b"oap" or token in (LETTERS, DIGITS))
        and (folded[ord(token)] == ord(token) or chr(folded[ord(token)]) not in token_ids)
    }
    kept = sorted(source_of.values())
    id_of_source = {source: index for index, source in enumerate(kept, SEP_ID + 1)}
    ids: dict[int, int] = {}
    # Of tokens that fold alike, the first is the common one. get_vocab's own order is random.
    for token in sorted(source_of, key=source_of.__getitem__):
        ids.setdefault(int(folded[ord(token)]), id_of_source[source_of[token]])
    for missing, stand_in in _STAND_INS.items():
        if (target := int(folded[ord(stand_in)])) in ids:
            ids.setdefault(ord(missing), ids[target])

    special = [getattr(tokenizer, f"{name}_token_id") for name in ("pad", "unk", "cls", "sep")]
    embeddings = encoder.embeddings
    n_positions = settings.max_units + N_SPECIAL_TOKENS
    embeddings.word_embeddings = _rows(embeddings.word_embeddings, special + kept)
    embeddings.position_embeddings = _rows(embeddings.position_embeddings, [*range(n_positions)])
    embeddings.token_type_embeddings = _rows(embeddings.token_type_embeddings, [0])
    return encoder, vocabulary_pairs(ids, fold_script)


def _download(settings: Bert) -> tuple[BertModel, transformers.PreTrainedTokenizerBase]:
    name = settings.encoder
    if (name.startswith(".") or Path(name).is_absolute()) and not Path(name).is_dir():
        raise CijieError(f"cannot load the encoder {name}: no such folder")
    # Its report of the layers that we leave out would read as a fault.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        _check(config, settings)
        config.num_hidden_layers = settings.n_layers or config.num_hidden_layers
        loaded: Any = BertModel.from_pretrained(
            name,
            config=config,
            add_pooling_layer=False,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except CijieError:
        raise
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise CijieError(f"cannot load the encoder {name}: {error}") from None
    encoder, report = loaded
    # transformers would fill these with random numbers.
    if unloaded := [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]:
        raise CijieError(f"the encoder {name} lacks weights that fit, such as {min(unloaded)}")
    if len(tokenizer) <= len(tokenizer.all_special_ids) or len(tokenizer) > config.vocab_size:
        raise CijieError(f"the encoder {name} has no vocabulary that fits it, such as vocab.txt")
    return encoder, tokenizer


def _check(config: transformers.PretrainedConfig, settings: Bert) -> None:
    positions = getattr(config, "position_embedding_type", "absolute")
    if config.model_type != "bert" or config.hidden_act != "gelu" or positions != "absolute":
        raise CijieError(
            f"{settings.encoder} does not have BERT's architecture (model_type bert, GELU, "
            "absolute positions), which the Chinese BERT, RoBERTa-wwm and MacBERT models share"
        )
    if settings.n_layers > config.num_hidden_layers:
        raise CijieError(f"bert.n_layers: {settings.encoder} has {config.num_hidden_layers} layers")
    if settings.max_units > (room := config.max_position_embeddings - N_SPECIAL_TOKENS):
        raise CijieError(f"bert.max_units: {settings.encoder} has room for {room} units")


def _rows(table: nn.Embedding, rows: list[int]) -> nn.Embedding:
    kept: nn.Embedding = nn.Embedding.from_pretrained(table.weight.detach()[rows], freeze=False)
    return kept
