"""The chat variant's file: its difference from the base, its tokenizer, tower and draft layer."""

import hashlib
import json
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.nn.functional import pad

from k3x.chat.format import ChatTokenizer
from k3x.chat.format.layout import Special
from k3x.chat.format.vocabulary import ADDED_TOKENS
from k3x.checkpoint.checksum import check_bytes, with_checksum
from k3x.checkpoint.settings import read_config
from k3x.checkpoint.tensors import read_model
from k3x.draft.layer import Draft
from k3x.errors import InputError
from k3x.model.k3 import K3Model
from k3x.tokenizer import Tokenizer
from k3x.vision.tower import Tower, TowerConfig
from k3x_kernels import mxfp4

FILE = "chat.safetensors"
FORMAT_VERSION = 1


@dataclass
class Variant:
    model: K3Model
    tokenizer: ChatTokenizer
    tower: Tower  # always fp32, as the draft is
    draft: Draft

    def to(self, device: torch.device) -> "Variant":
        for module in self.model, self.tower, self.draft:
            module.to(device)
        return self


def new_variant(folder: Path, dtype: torch.dtype = torch.float32) -> Variant:
    """Untrained: the base in `folder` with rows of zeros for the new tokens."""
    model = read_model(folder, read_config(folder), dtype)
    base_tokenizer = Tokenizer.from_folder(folder, model.config.start_token)
    tower = Tower(TowerConfig(output_size=model.config.hidden_size))
    return _grown(model, ChatTokenizer.extending(base_tokenizer), tower)


def variant_beside(base: K3Model, folder: Path) -> Variant:
    """For use and not for training: its routed experts are the very tensors of `base`."""
    learned = learned_weights(base)
    shared = {id(weight): weight for name, weight in base.named_parameters() if name not in learned}
    variant = with_difference(deepcopy(base, shared), folder / FILE)
    # Rounded to bfloat16's values, as the base's matrices are, so that a CPU reads half the bytes.
    for module in variant.model, variant.draft:
        for name, weight in learned_weights(module).items():
            if weight.ndim == 2 and not name.endswith(("conv", "router")):
                weight.copy_(weight.bfloat16())
    return variant.to(base.head.device)


def with_difference(model: K3Model, path: Path) -> Variant:
    """Adds the difference that is stored at `path` to a base model, in place."""
    if not path.is_file():
        raise InputError(f"There is no chat variant at {path}: k3x train --variant chat makes one.")
    try:
        with safe_open(path, "pt") as opened:
            about = opened.metadata() or {}
            stored = {name: opened.get_tensor(name) for name in list(opened.keys())}
        check_bytes(path)
        if about["version"] != str(FORMAT_VERSION):
            raise InputError(
                f"{path} has format version {about['version']:.20}, and needs a newer k3-explainer."
            )
        if about["base"] != _fingerprint(model):
            raise InputError(f"{path} is a difference from other weights than those beside it.")
        tokenizer = ChatTokenizer(about["tokenizer"], model.config.start_token)
        variant = _grown(model, tokenizer, Tower(TowerConfig(**json.loads(about["tower"]))))
        for name, weight in learned_weights(model).items():
            weight.copy_(weight.float() + _take(stored, f"difference.{name}", weight))
        for name, weight in _own_weights(variant).items():
            weight.copy_(_take(stored, name, weight))
        variant.tower.requires_grad_(False)
        variant.draft.requires_grad_(False)
    except InputError:
        raise
    except (SafetensorError, OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{path} is damaged or cut off: {error!s:.200}") from None
    return variant


def write_variant(variant: Variant, folder: Path, file: Path | None = None) -> None:
    """Stores the variant as a difference from the base in `folder`."""
    base = read_model(folder, read_config(folder), torch.float32)
    about = {
        "version": str(FORMAT_VERSION),
        "base": _fingerprint(base),
        "tokenizer": str(variant.tokenizer.definition),
        "tower": json.dumps(asdict(variant.tower.config)),
    }
    _grown(base, variant.tokenizer, variant.tower)
    stored: dict[str, Tensor] = {}
    for name, weight in learned_weights(variant.model).items():
        difference = weight.detach().float().cpu() - base.get_parameter(name)
        stored |= _put(f"difference.{name}", difference, is_rounded(name, weight))
    for name, weight in _own_weights(variant).items():
        stored |= _put(name, weight.float().cpu(), ".expert_" in name)
    (file or folder / FILE).write_bytes(with_checksum(stored, about))


def learned_weights(model: torch.nn.Module) -> dict[str, Tensor]:
    """The routed experts, which are most of the weights, stay the base's."""
    return {name: weight for name, weight in model.named_parameters() if ".expert_" not in name}


def is_rounded(name: str, weight: Tensor) -> bool:
    """Whether a difference is kept in MXFP4. Vectors, convolutions and routers get 16 bits."""
    delicate = weight.ndim == 1 or name.endswith(("conv", "router", "project_beta"))
    return not delicate and weight.numel() % mxfp4.GROUP == 0


def _grown(model: K3Model, tokenizer: ChatTokenizer, tower: Tower) -> Variant:
    model.config = replace(
        model.config,
        vocab_size=model.config.vocab_size + ADDED_TOKENS,
        end_token=tokenizer.special[Special.END_OF_MESSAGE],
    )
    for table in model.embedding, model.head:
        table.data = pad(table.data, (0, 0, 0, ADDED_TOKENS))
    return Variant(model, tokenizer, tower, Draft(model.config))


def _own_weights(variant: Variant) -> dict[str, Tensor]:
    return variant.tower.state_dict(prefix="tower.") | variant.draft.state_dict(prefix="draft.")


def _fingerprint(base: K3Model) -> str:
    """The same in either precision, and however the base's files are split."""
    bits = base.embedding.detach().cpu().bfloat16().view(torch.int16).numpy()
    return hashlib.sha256(bits.tobytes()).hexdigest()


def _put(name: str, values: Tensor, rounded: bool) -> dict[str, Tensor]:
    if not rounded:
        return {name: values.half().contiguous()}
    packed, scales = mxfp4.quantize(values.reshape(-1, mxfp4.GROUP))
    return {f"{name}.packed": packed, f"{name}.scales": scales}


def _take(stored: dict[str, Tensor], name: str, like: Tensor) -> Tensor:
    if name in stored:
        values = stored[name].float()
    else:
        values = mxfp4.dequantize(stored[f"{name}.packed"], stored[f"{name}.scales"])
    if not values.isfinite().all():
        raise ValueError(f"{name} holds NaN or infinity")
    return values.view(like.shape).to(like.device)
