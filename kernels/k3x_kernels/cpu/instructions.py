"""Vector instructions for Numba, in LLVM's portable form: one source serves x86 and Arm."""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import alloca_once, get_or_insert_function, unpack_tuple
from numba.extending import intrinsic

from k3x_kernels.cpu.values import (
    FLOATS,
    INTS,
    LANES,
    LLVM_VECTOR,
    ROWS,
    VECTOR,
    WORDS,
    Floats,
    Ints,
    Pointer,
    PointerType,
    Rows,
    Vector,
    Words,
    spread,
)

MOST_SUMS = 24
_I16, _I32 = ir.IntType(16), ir.IntType(32)
_INTS, _SHORTS = ir.VectorType(_I32, LANES), ir.VectorType(_I16, LANES)


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes `build(builder, *values)` callable from a kernel."""

    def define(build: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            result = build(builder, *values)
            return context.get_dummy_value() if result is None else result

        by_count = (  # Numba counts the parameters
            lambda _: (signature, generate),
            lambda _, a: (signature, generate),
            lambda _, a, b: (signature, generate),
            lambda _, a, b, c: (signature, generate),
        )
        return intrinsic(by_count[len(signature.args)])

    return define


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _cast(builder: Any, pointer: Any, kind: Any) -> Any:
    return builder.bitcast(pointer, kind.as_pointer())


def _first(builder: Any, count: Any) -> Any:
    return builder.icmp_signed(
        "<", _INTS(list(range(LANES))), spread(builder, builder.trunc(count, _I32))
    )


def _if_whole(builder: Any, count: Any) -> Any:
    return builder.if_else(builder.icmp_signed(">=", count, count.type(LANES)), likely=True)


def _load(builder: Any, pointer: Any, count: Any) -> Any:
    source, result = _cast(builder, pointer, LLVM_VECTOR), alloca_once(builder, LLVM_VECTOR)
    with builder.if_else(builder.icmp_signed(">=", count, count.type(LANES)), True) as (
        whole,
        part,
    ):
        with whole:
            builder.store(builder.load(source, align=4), result)
        with part:
            masked = source, _I32(4), _first(builder, count), LLVM_VECTOR(None)
            builder.store(_call(builder, "masked.load.v16f32.p0", LLVM_VECTOR, *masked), result)
    return builder.load(result)


def _store(builder: Any, pointer: Any, vector: Any, count: Any) -> None:
    target = _cast(builder, pointer, LLVM_VECTOR)
    with builder.if_else(builder.icmp_signed(">=", count, count.type(LANES)), True) as (
        whole,
        part,
    ):
        with whole:
            builder.store(vector, target, align=4)
        with part:
            masked = vector, target, _I32(4), _first(builder, count)
            _call(builder, "masked.store.v16f32.p0", ir.VoidType(), *masked)


def _sum(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", b, a), b, a)


def _fold(combine: Callable[..., Any], builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) >= 1:
        halves = (ir.VectorType(_I32, half)(list(range(at, at + half))) for at in (0, half))
        vector = combine(builder, *(builder.shuffle_vector(vector, vector, at) for at in halves))
    return builder.extract_element(vector, _I32(0))


def _clamp(builder: Any, x: Any, low: Any, high: Any) -> Any:
    for comparison, bound in ("<", spread(builder, low)), (">", spread(builder, high)):
        x = builder.select(builder.fcmp_ordered(comparison, x, bound), bound, x)
    return x


def _as_exponent(builder: Any, x: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(x, _INTS), _INTS(23)), LLVM_VECTOR)


def _bfloat16s(builder: Any, pointer: Any, half: Any) -> Any:
    pairs = builder.load(_cast(builder, pointer, _INTS), align=4)
    low, high = builder.shl(pairs, _INTS(16)), builder.and_(pairs, _INTS(-(1 << 16)))
    return builder.bitcast(builder.select(half, high, low), LLVM_VECTOR)


def _fp4s(builder: Any, pointer: Any, nibble: Any) -> Any:
    codes = builder.load(_cast(builder, pointer, _SHORTS), align=4)
    # The sign goes to bit 15 and the rest to bits 9 to 11, where float16 reads them rightly.
    up = spread(builder, builder.mul(builder.trunc(nibble, _I16), _I16(4)))
    bits = builder.and_(builder.ashr(builder.shl(codes, up), _SHORTS(3)), _SHORTS(-0x7200))
    return builder.fpext(builder.bitcast(bits, ir.VectorType(ir.HalfType(), LANES)), LLVM_VECTOR)


def _scales(builder: Any, pointer: Any) -> Any:
    halves = builder.zext(builder.load(_cast(builder, pointer, _SHORTS), align=4), _INTS)
    return builder.bitcast(builder.shl(halves, _INTS(16)), LLVM_VECTOR)


def _prefetch(builder: Any, pointer: Any) -> None:
    _call(builder, "prefetch.p0", ir.VoidType(), pointer, _I32(0), _I32(2), _I32(1))


def _take(builder: Any, counter: Any) -> Any:
    return builder.atomic_rmw("add", counter, ir.IntType(64)(1), "monotonic")


def _from_column(builder: Any, rows: Any, column: Any) -> Any:
    return builder.insert_value(rows, builder.gep(builder.extract_value(rows, 0), [column]), 0)


def _registers(builder: Any) -> Any:
    return _cast(builder, alloca_once(builder, ir.ArrayType(LLVM_VECTOR, MOST_SUMS)), LLVM_VECTOR)


def _call_address(context: Any, builder: Any, _: Any, values: Any) -> Any:
    arguments = unpack_tuple(builder, values[1])
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
    builder.call(builder.inttoptr(values[0], kind.as_pointer()), arguments)
    return context.get_dummy_value()


# The C function at an address. Numba would compile a copy of a named function into each caller.
call: Callable[[int, tuple[Any, ...]], None] = intrinsic(
    lambda _, address, arguments: (types.none(address, arguments), _call_address)
)
_int, _float = types.int64, types.float32
# The first `count` floats, or LANES if that is fewer. The other lanes read as 0 and are not stored.
load: Callable[[Floats, int], Vector] = _instruction(VECTOR(FLOATS, _int))(_load)
store: Callable[[Floats, Vector, int], None] = _instruction(types.none(FLOATS, VECTOR, _int))(
    _store
)
filled: Callable[[float], Vector] = _instruction(VECTOR(_float))(spread)
total: Callable[[Vector], float] = _instruction(_float(VECTOR))(partial(_fold, _sum))
larger: Callable[[Vector, Vector], Vector] = _instruction(VECTOR(VECTOR, VECTOR))(_larger)
largest: Callable[[Vector], float] = _instruction(_float(VECTOR))(partial(_fold, _larger))
clamp: Callable[[Vector, float, float], Vector] = _instruction(VECTOR(VECTOR, _float, _float))(
    _clamp
)
# Each lane's lowest bits, moved to the exponent.
as_exponent: Callable[[Vector], Vector] = _instruction(VECTOR(VECTOR))(_as_exponent)
as_floats: Callable[[Words], Floats] = _instruction(FLOATS(WORDS))(
    lambda builder, pointer: _cast(builder, pointer, ir.FloatType())
)
# The low or the high halves of LANES words.
bfloat16s: Callable[[Words, int], Vector] = _instruction(VECTOR(WORDS, types.boolean))(_bfloat16s)
# A nibble of each of LANES half words, the highest first, as E2M1 times 2^-14.
fp4s: Callable[[Words, int], Vector] = _instruction(VECTOR(WORDS, _int))(_fp4s)
scales: Callable[[Words], Vector] = _instruction(VECTOR(WORDS))(_scales)  # LANES bfloat16s
prefetch: Callable[[Words], None] = _instruction(types.none(WORDS))(_prefetch)
from_column: Callable[[Rows, int], Rows] = _instruction(ROWS(ROWS, _int))(_from_column)
# A counter's value, which goes up by one. No two threads get the same.
take: Callable[[Ints], int] = _instruction(_int(INTS))(_take)
# MOST_SUMS vectors, which stay in registers if every loop over them has a constant length.
registers: Callable[[], Pointer[Vector]] = _instruction(PointerType(VECTOR)())(_registers)
