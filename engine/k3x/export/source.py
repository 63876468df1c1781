"""A checkpoint, read and checked, as both exports start from it."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from k3x.checkpoint.layout import is_routed_expert, release_tensors
from k3x.checkpoint.settings import read_config
from k3x.checkpoint.tensors import read_model
from k3x.config import Config
from k3x.errors import InputError
from k3x.tokenizer import Tokenizer
from k3x_kernels import mxfp4


@dataclass(frozen=True)
class Source:
    """Tensors have the release's names."""

    config: Config
    tokenizer: Tokenizer
    dense: dict[str, Tensor]  # in float32
    experts: dict[str, mxfp4.Packed]


def read_source(folder: Path) -> Source:
    config = read_config(folder)
    tokenizer = Tokenizer.for_model(folder, config)
    tensors = release_tensors(read_model(folder, config, torch.float32))
    dense = {name: weight for name, weight in tensors.items() if not is_routed_expert(name)}
    experts = {name: _pack(name, tensors[name]) for name in tensors if is_routed_expert(name)}
    return Source(config, tokenizer, dense, experts)


def _pack(name: str, weight: Tensor) -> mxfp4.Packed:
    if weight.shape[-1] % mxfp4.GROUP == 0:
        packed = mxfp4.quantize(weight)
        if torch.equal(mxfp4.dequantize(*packed), weight):
            return packed
    raise InputError(
        f"An export holds the experts in MXFP4, which cannot hold {name} without changing it."
    )
