"""Benchmark results in words and as a table, for the page's three figures."""

from collections.abc import Sequence

import pandas as pd

from k3x.bench.results import Comparison, Report
from k3x_app.authored.facts import significant

UNEQUAL = "kda-verify"  # the row whose baseline does a fraction of its work


def duration(ms: float) -> str:
    return f"{significant(1000 * ms)} µs" if ms < 1 else f"{significant(ms)} ms"


def role(row: Comparison) -> str:
    return row.name.partition("-")[0]


def setting(report: Report) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in report.versions.items())
    return f"{versions} · {report.date}"


def timings(rows: Sequence[Comparison]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "operation": row.title,
            "implementation": side.name,
            "graph_ms": side.graph_ms,
            "eager_ms": side.eager_ms,
            "error": side.error,
            "least_bytes": row.bytes,
            "flops": row.flops,
        }
        for row in rows
        for side in (row.ours, row.baseline)
    )
