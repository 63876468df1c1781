import shutil

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from k3x import InputError
from k3x.chat.weights import FILE, is_rounded, new_variant, with_difference, write_variant
from k3x.checkpoint.checksum import with_checksum
from k3x.checkpoint.settings import read_config
from k3x.checkpoint.tensors import read_model, write_model
from k3x.training.initialise import initial_model


def read_variant(folder, dtype, file=None):
    return with_difference(read_model(folder, read_config(folder), dtype), file or folder / FILE)


@pytest.fixture(scope="module")
def stored(tiny_base, tmp_path_factory):
    folder = shutil.copytree(tiny_base, tmp_path_factory.mktemp("stored") / "model")
    torch.manual_seed(0)
    variant = new_variant(folder)
    for name, weight in variant.model.named_parameters():
        weight += 0 if ".expert_" in name else 0.01 * torch.randn_like(weight)
    write_variant(variant, folder)
    return folder, variant


def test_a_variant_reads_back_to_within_its_rounding(stored):
    folder, written = stored
    read = read_variant(folder, torch.float32)
    assert read.model.config == written.model.config
    assert read.tokenizer.definition == written.tokenizer.definition
    for name, weight in written.model.named_parameters():
        error = (read.model.get_parameter(name) - weight).square().mean().sqrt()
        assert error < (0.0015 if is_rounded(name, weight) else 1e-5), name
    assert torch.allclose(read.tower.patch.weight, written.tower.patch.weight, atol=1e-4)
    assert torch.allclose(read.draft.join, written.draft.join, atol=1e-4)
    assert read_variant(folder, torch.bfloat16).model.head.dtype == torch.bfloat16


def test_a_missing_damaged_newer_or_foreign_file_is_refused(stored, tiny_base, tmp_path):
    folder, variant = stored
    file = tmp_path / FILE

    def refused(words, base=folder):
        with pytest.raises(InputError, match=words):
            read_variant(base, torch.float32, file)

    refused("no chat variant")
    file.write_bytes((folder / FILE).read_bytes()[:-100])
    refused("damaged or cut off")
    with safe_open(folder / FILE, "pt") as opened:
        about, tensors = opened.metadata(), load_file(folder / FILE)
    save_file(tensors, file, about | {"version": "2"})
    refused("format version 2")
    save_file(tensors | {"draft.join": tensors["draft.join"] / 0}, file, about)
    refused("does not match its checksum")
    file.write_bytes(with_checksum(tensors | {"draft.join": tensors["draft.join"] / 0}, about))
    refused("draft.join holds NaN")
    save_file(tensors, file, about)
    other = shutil.copytree(tiny_base, tmp_path / "other")
    write_model(initial_model(variant.model.layers[0].attention.config, seed=1), other)
    refused("other weights", other)
