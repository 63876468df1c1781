"""What a figure is sent: a JSON header and typed arrays in one run of bytes.

Streamlit mangles arrays inside dictionaries, and passes bytes through untouched. The layout is a
32-bit length, that much JSON, then the arrays, each aligned to four bytes (see lib/blob.js).
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_KEPT_TYPES = {"int8", "uint8", "int16", "uint16"}


def pack(header: Mapping[str, Any], **arrays: ArrayLike) -> bytes:
    """Floats travel as float32 and wide integers as int32. In the header, NaN becomes null."""
    index, chunks, offset = [], [], 0
    for name, values in arrays.items():
        array = _narrow(np.asarray(values))
        place = {"offset": offset, "size": array.size}
        index.append({"name": name, "dtype": array.dtype.name, "shape": array.shape, **place})
        chunks.append(_aligned(array.tobytes()))
        offset += len(chunks[-1])
    return _join(header, index, *chunks)


def unpack(blob: bytes) -> tuple[Any, dict[str, NDArray[Any]]]:
    contents, end = _contents(blob)
    arrays = {
        entry["name"]: np.frombuffer(
            blob, entry["dtype"], entry["size"], end + entry["offset"]
        ).reshape(entry["shape"])
        for entry in contents["arrays"]
    }
    return contents["header"], arrays


def amend(blob: bytes, **entries: Any) -> bytes:
    """The blob with more entries in its header."""
    contents, end = _contents(blob)
    return _join(contents["header"] | entries, contents["arrays"], memoryview(blob)[end:])


def _contents(blob: bytes) -> tuple[Any, int]:
    """The JSON, and where the arrays begin."""
    end = 4 + int.from_bytes(blob[:4], "little")
    return json.loads(blob[4:end]), end


def _join(header: Mapping[str, Any], index: object, *chunks: bytes | memoryview) -> bytes:
    contents = {"header": header, "arrays": index}
    try:
        text = json.dumps(contents, default=_builtin, allow_nan=False)
    except ValueError:  # few headers hold a NaN, and looking for them in Python is slow
        with_nans = json.dumps(contents, default=_builtin)
        text = json.dumps(json.loads(with_nans, parse_constant=lambda _: None))
    data = _aligned(text.encode())
    return b"".join([len(data).to_bytes(4, "little"), data, *chunks])


def _aligned(data: bytes) -> bytes:
    return data + b" " * (-len(data) % 4)


def _narrow(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.name in _KEPT_TYPES:
        return array
    if array.dtype.kind == "f":
        return array.astype("<f4", copy=False)
    if array.dtype.kind == "b":
        return array.astype(np.uint8)
    narrow = array.astype("<i4")
    if not np.array_equal(narrow, array):
        raise ValueError("A figure's arrays hold floats, or integers that fit 32 bits.")
    return narrow


def _builtin(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"A figure's header cannot hold a {type(value).__name__}.")
