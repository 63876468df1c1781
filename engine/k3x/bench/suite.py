"""Which rows a device has, and running a choice of them."""

import datetime
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from importlib import metadata
from importlib.util import find_spec

import torch

from k3x.bench import draft_figures, llama_figures, loop_cases, model_figures
from k3x.bench.results import Comparison, Figure, Report
from k3x.bench.timing import Case, compare, measure_limits
from k3x.config import K3, SCALED
from k3x.engine import Engine, load
from k3x.errors import InputError
from k3x_kernels import select_ops
from k3x_kernels.processor import cpu_name

QUICK = ("kda-loop", "moe-loop")
_NEEDS = {  # by device and start of the row's name
    "cuda": {"kda-prefill": "fla", "kda-decode": "fla", "attnres": "fla"},
    "cpu": {"trace-memory": "psutil", "trace": "transformers", "llama": "llama_cpp"},
}
_VERSIONED = {"cuda": ("triton", "fla-core"), "cpu": ("numba", "transformers", "llama-cpp-python")}


def cases(device: torch.device) -> dict[str, Callable[[], Case]]:
    rows: dict[str, Callable[[], Case]] = {
        "kda-loop": partial(loop_cases.kda, device),
        "moe-loop": partial(loop_cases.experts, device),
    }
    if select_ops(device)[0].name != "triton":
        return rows
    from k3x.bench.kda_cases import attnres, fused_step, kda, long_prefill, packed_prefill, verify
    from k3x.bench.moe_cases import experts

    return {
        "kda-prefill": lambda: kda(1, 8192, 96, 128),
        "kda-prefill-small": lambda: kda(1, 512, 4, 64),
        # Before the packed row: right after it, a graph of the same decode takes 15% longer.
        "kda-decode": lambda: kda(64, 1, 96, 128),
        "kda-decode-fused": lambda: fused_step(64),
        "kda-decode-one": lambda: kda(1, 1, 96, 128),
        "kda-verify": lambda: verify(64, 8),
        "kda-prefill-long": lambda: long_prefill(65536, 12),
        "kda-split": lambda: long_prefill(65536, 12, against_unsplit=True),
        "kda-prefill-packed": lambda: packed_prefill(64, 96),
        "moe-small": lambda: experts(SCALED, 512, False),
        "moe-small-long": lambda: experts(SCALED, 32768, False),
        "moe-mxfp4-one": lambda: experts(K3, 1, True),
        "moe-mxfp4": lambda: experts(K3, 64, True),
        "moe-wide": lambda: experts(replace(K3, num_experts=112, top_k=2), 4096, False),
        "attnres": lambda: attnres(8192, 9, K3.hidden_size),
        "attnres-small": lambda: attnres(512, 5, SCALED.hidden_size),
        **rows,
    }


def figures(device: torch.device) -> dict[str, Callable[[Engine], Figure]]:
    m = model_figures
    if device.type == "cuda":
        return {"trace": m.gpu_trace, "decode": m.decoding, "cold-start": m.cold_start}
    return {
        "trace": m.cpu_trace,
        "long-trace": m.long_trace,
        "trace-memory": m.trace_memory,
        "prefix-hit": m.prefix_hit,
        "decode": m.decoding,
        "drafting": partial(draft_figures.drafting, temperature=1),
        "drafting-greedy": partial(draft_figures.drafting, temperature=0),
        "llama-decode": llama_figures.decoding,
        "llama-prefill": llama_figures.prefill,
    }


def row_names(device: torch.device) -> list[str]:
    return [*cases(device), *figures(device)]


def check_rows(names: Sequence[str], device: torch.device) -> None:
    known = row_names(device)
    for name in names:
        if name not in known:
            raise InputError(
                f"No row {name!r:.40} on {device.type}. There are: {', '.join(known)}."
            )
        needs = next((m for row, m in _NEEDS[device.type].items() if name.startswith(row)), None)
        if needs and find_spec(needs) is None:
            raise InputError(
                f"The row {name} needs the module {needs}: install k3-explainer[bench], "
                "or choose other rows with --rows."
            )


def start_report(device: torch.device) -> Report:
    versions = {"python": platform.python_version(), "torch": str(torch.__version__)}
    for package in _VERSIONED[device.type]:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    today = datetime.date.today().isoformat()
    return Report(_describe(device), today, versions, measure_limits(device))


def run_rows(
    report: Report, names: Sequence[str], device: torch.device
) -> Iterator[Comparison | Figure]:
    """Measure each row, add it to `report` and yield it."""
    operations, engine = cases(device), cache(lambda: load(device=device.type))
    for name in names:
        if name in operations:
            torch.manual_seed(0)
            with torch.no_grad():
                report.comparisons.append(compare(name, operations[name](), device))
            yield report.comparisons[-1]
        else:
            report.figures.append(figures(device)[name](engine()))
            yield report.figures[-1]


def _describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{cpu_name()}, {torch.get_num_threads()} of {os.cpu_count()} threads"
