import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from samples import CHARACTERS, TINY_WINDOW, tiny_paper, train, write_corpora

# Tiny models gain nothing from threads, and on a busy machine lose minutes waiting for them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A test that names a real encoder fails, rather than fetching its 400 MB.
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("few", settings.get_profile("seeded"), max_examples=10)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(scope="session")
def shared_corpora():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the corpora are not beside the repository")
    return folder


@pytest.fixture(scope="session")
def own_corpora(tmp_path_factory):
    return write_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random two-layer BERT in Hugging Face's layout."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "0", "「", "」", *CHARACTERS]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_window(own_corpora, tmp_path_factory):
    return train(own_corpora, tmp_path_factory.mktemp("window"), "window", *TINY_WINDOW)


@pytest.fixture(scope="session")
def tiny_bert(own_corpora, tiny_encoder, tmp_path_factory):
    return train(own_corpora, tmp_path_factory.mktemp("bert"), "paper", *tiny_paper(tiny_encoder))


@pytest.fixture(scope="session")
def tiny_helped_bert(own_corpora, tiny_bert, tiny_window, tmp_path_factory):
    settings = *tiny_paper(tiny_bert), f"bert.helper={tiny_window}", "export.weight_bits=4"
    return train(own_corpora, tmp_path_factory.mktemp("helped"), "paper", *settings, rescore=True)


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """A real `cijie serve` on loopback, with both bundled models and a dictionary."""
    words = tmp_path_factory.mktemp("serve") / "words.txt"
    words.write_text("围炉煮茶\n", "utf-8")
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0", "--dict", words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Serving on http://127.0.0.1:"), line
            yield line.split()[-1]
        finally:
            process.kill()
