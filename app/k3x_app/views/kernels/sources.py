"""Each kernel's source and its reference, read from the installed files without importing them."""

import ast
import threading
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

_PARSER = threading.Lock()  # Python 3.11's can fail when two threads use it


@dataclass(frozen=True)
class Excerpt:
    path: str  # within k3x_kernels
    functions: str  # names, separated by spaces

    def text(self) -> str:
        spec = find_spec("k3x_kernels")
        assert spec is not None and spec.origin is not None
        source = (Path(spec.origin).parent / self.path).read_text(encoding="utf-8")
        lines, found = source.splitlines(), {}
        with _PARSER:
            tree = ast.parse(source)
        for node in tree.body:
            if isinstance(node, ast.FunctionDef):
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                found[node.name] = "\n".join(lines[first - 1 : node.end_lineno])
        return "\n\n\n".join(found[name] for name in self.functions.split())


@dataclass(frozen=True)
class Kernel:
    idea: str  # Markdown
    reference: Excerpt
    triton: tuple[Excerpt, ...]


KERNELS = {
    "KDA decode": Kernel(
        "One new token reads and rewrites the whole state, and does little else. So the kernel "
        "loads the state once, runs the reference's loop body on it in registers, and stores it "
        "once. The fused form adds the convolution and the output norm to the same trip.",
        Excerpt("kda/reference.py", "kda"),
        (Excerpt("kda/triton_decode.py", "delta_rule decode_kernel fused_step_kernel"),),
    ),
    "KDA prefill": Kernel(
        "A loop over tokens leaves the tensor cores idle. `prepare_kernel` works out, for all "
        "32-token chunks at once, how the tokens inside a chunk affect each other. `scan_kernel` "
        "then takes one step per chunk, a few small matmuls, with the state never leaving "
        "registers. [The chunkwise chapter](/ch-chunkwise) derives it.",
        Excerpt("kda/reference.py", "kda activate"),
        (
            Excerpt(
                "kda/triton_prefill.py", "prepare_kernel scan_kernel unit_lower_inverse widened dot"
            ),
        ),
    ),
    "KDA in segments": Kernel(
        "With a long prompt and few heads, the scan has too few programs to fill the card. But a "
        "segment turns any state S into M S + E. `summarise_kernel` finds M and E for all segments "
        "at once, `join_kernel` chains them, and the scan then starts in every segment together.",
        Excerpt("kda/reference.py", "kda"),
        (
            Excerpt("kda/triton_split.py", "summarise_kernel join_kernel choose_span"),
            Excerpt("kda/triton_prefill.py", "scan_kernel"),
        ),
    ),
    "KDA packed": Kernel(
        "A server lays many prompts end to end, each with a state of its own. The prefill kernels "
        "then look up which sequence they are in, so no length goes back to Python.",
        Excerpt("kda/reference.py", "packed kda"),
        (
            Excerpt("kda/triton_sequences.py", "locate extent first_slot"),
            Excerpt("kda/triton_prefill.py", "prepare_kernel scan_kernel"),
        ),
    ),
    "KDA drafts": Kernel(
        "A rejected draft cannot be taken out of a state, so the stored state stays a round "
        "behind. One launch replays the accepted tokens, stores that state, and scores the new "
        "drafts. [The chapter on drafts](/ch-speculative-decoding) says why.",
        Excerpt("kda/reference.py", "verify kda"),
        (Excerpt("kda/triton_verify.py", "verify_kernel either"),),
    ),
    "MLA decode": Kernel(
        "The reference rebuilds every earlier token's keys and values. The kernel moves the one "
        "query into the latent space instead, and reads the cache as it is. Each of 32 programs "
        "takes a share of the tokens, and `merge_kernel` joins their softmaxes.",
        Excerpt("mla/reference.py", "mla_step"),
        (Excerpt("mla/triton_step.py", "attend_kernel merge_kernel load_tile"),),
    ),
    "Routing": Kernel(
        "One warp per token takes the best expert k times over. The bias enters the ranking and "
        "never the weights.",
        Excerpt("moe/reference.py", "route"),
        (Excerpt("moe/triton_route.py", "route_kernel"),),
    ),
    "Experts": Kernel(
        "A counting sort lays the tokens out in tiles of one expert each, so one launch serves "
        "every expert. Tokens are gathered as the matmul loads them, and SiTU-GLU is applied "
        "before its result is stored. No count goes back to Python, so a CUDA graph can hold it.",
        Excerpt("moe/reference.py", "experts"),
        (
            Excerpt("moe/triton_experts.py", "up_kernel down_kernel combine_kernel multiply"),
            Excerpt("moe/triton_sort.py", "count_kernel place_kernel"),
        ),
    ),
    "MXFP4": Kernel(
        "With few tokens, an expert costs as much as reading its weights. Four-bit weights are "
        "about a quarter of the bytes, if they are only expanded inside the matmul. A mask and "
        "one integer multiplication turn each code into a bfloat16. "
        "[The MXFP4 chapter](/ch-mxfp4) explains the format.",
        Excerpt("mxfp4.py", "dequantize"),
        (Excerpt("moe/triton_mxfp4.py", "decode_plane load_packed"),),
    ),
    "AttnRes": Kernel(
        "The reference stacks the sources, normalises them and reads them again to mix them. The "
        "kernel reads each once, and rescales its running sum whenever a larger logit turns up.",
        Excerpt("attnres/reference.py", "depth_read"),
        (Excerpt("attnres/triton_read.py", "depth_read_kernel load_source"),),
    ),
}
