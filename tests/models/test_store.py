import json
import shutil

import numpy as np
import pytest

import cijie
from cijie.models.store import read_model, write_model


@pytest.fixture(params=["tiny_window", "tiny_bert"])
def folder(request, tmp_path):
    return shutil.copytree(request.getfixturevalue(request.param), tmp_path / "model")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_config(folder, format_version=99)
    with pytest.raises(cijie.ModelError, match=r"format version 99.*upgrade"):
        cijie.Segmenter(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_cut_off_file_is_refused_even_after_a_good_load(folder, name):
    cijie.Segmenter(folder)
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(cijie.ModelError, match="damaged"):
        cijie.Segmenter(folder)


def test_each_setting_is_checked(folder):
    config = json.loads((folder / "config.json").read_bytes())
    for key in config:
        for value in (None, [1] if key == "inputs" else [], {"x": "y"}):
            edit_config(folder, **config | {key: value})
            with pytest.raises(cijie.ModelError):
                cijie.Segmenter(folder)


def test_each_tensor_is_checked(folder):
    stored = read_model(folder)
    arrays = {name: tensor.numpy() for name, tensor in stored.tensors.items()}
    for name, array in arrays.items():
        for wrong in (array[:0], array[None], array.astype(np.int32)):
            write_model(folder, stored.config, arrays | {name: wrong})
            with pytest.raises(cijie.ModelError, match="damaged"):
                cijie.Segmenter(folder)


def test_the_order_of_the_configs_keys_does_not_matter(tmp_path):
    stored = read_model(cijie.Segmenter("fast").info.folder)
    criteria = dict(zip("ihgfedcba", stored.config["criteria"].values(), strict=True))
    config = stored.config | {"criteria": criteria, "default_criterion": "a"}
    write_model(tmp_path, config, {name: t.numpy() for name, t in stored.tensors.items()})
    path = tmp_path / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()), sort_keys=True))
    assert cijie.Segmenter(tmp_path).criteria == tuple(criteria)
