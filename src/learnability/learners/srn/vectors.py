"""A small language for writing vector arithmetic, which numba then compiles.

Nothing here computes. `a * b` on two `Value`s writes one LLVM instruction, so a Python function
that uses them runs once, at compile time, and leaves machine code behind. A vector has
8 or 16 float32 lanes, and fast-math is never on: LLVM may split a vector to fit the CPU, but it
may not change one rounding. That is why every CPU gives the same bits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

NARROW, WIDE = 8, 16  # lanes
INTEGER = ir.IntType(64)
UNROLLED = 8  # loops of a known length up to this are written out in full, when asked


def _floats(number: float, lanes: int) -> ir.Constant:
    return ir.VectorType(ir.FloatType(), lanes)([float(np.float32(number))] * lanes)


def _integers(numbers: Sequence[int]) -> ir.Constant:
    return ir.VectorType(ir.IntType(32), len(numbers))(list(numbers))


class Value:
    """An integer or a vector. A Python number beside it becomes a constant of the same kind."""

    def __init__(self, builder: ir.IRBuilder, raw: ir.Value) -> None:
        self.builder, self.raw = builder, raw

    def _like(self, other: Value | float) -> ir.Value:
        if isinstance(other, Value):
            return other.raw
        return _floats(other, self.lanes) if self._is_vector else INTEGER(other)

    @property
    def _is_vector(self) -> bool:
        return isinstance(self.raw.type, ir.VectorType)

    @property
    def lanes(self) -> int:
        return self.raw.type.count

    def _new(self, raw: ir.Value) -> Value:
        return Value(self.builder, raw)

    def _apply(self, name: str, other: Value | float) -> Value:
        instruction = getattr(self.builder, f"f{name}" if self._is_vector else name)
        return self._new(instruction(self.raw, self._like(other)))

    def _call(self, name: str, *arguments: ir.Value) -> Value:
        signature = ir.FunctionType(self.raw.type, [self.raw.type] * len(arguments))
        function = cgutils.get_or_insert_function(
            self.builder.module, signature, f"llvm.{name}.v{self.lanes}f32"
        )
        return self._new(self.builder.call(function, arguments))

    def __add__(self, other: Value | float) -> Value:
        return self._apply("add", other)

    def __sub__(self, other: Value | float) -> Value:
        return self._apply("sub", other)

    def __mul__(self, other: Value | float) -> Value:
        return self._apply("mul", other)

    def __truediv__(self, other: Value | float) -> Value:
        return self._apply("div", other)

    def __floordiv__(self, other: int) -> Value:
        return self._apply("udiv", other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return self._new(self.builder.fneg(self.raw))

    def __abs__(self) -> Value:
        return self._call("fabs", self.raw)

    def subtracted_from(self, other: float) -> Value:
        return self._new(self._like(other)) - self

    def fma(self, factor: Value | float, addend: Value | float) -> Value:
        """self x factor + addend, rounded once."""
        return self._call("fma", self.raw, self._like(factor), self._like(addend))

    def compare(self, operator: str, other: Value | float) -> Value:
        compare = self.builder.fcmp_ordered if self._is_vector else self.builder.icmp_signed
        return self._new(compare(operator, self.raw, self._like(other)))

    def where(self, condition: Value, otherwise: Value | float) -> Value:
        return self._new(self.builder.select(condition.raw, self.raw, self._like(otherwise)))

    def any(self) -> Value:
        """The integer 1 if a comparison held in any lane, or else 0."""
        lanes = self.builder.bitcast(self.raw, ir.IntType(self.lanes))
        some = self.builder.icmp_unsigned("!=", lanes, lanes.type(0))
        return self._new(self.builder.zext(some, INTEGER))

    def shuffle(self, other: Value, lanes: Sequence[int]) -> Value:
        """Pick lanes by number, counting those of this vector and then those of the other."""
        return self._new(self.builder.shuffle_vector(self.raw, other.raw, _integers(lanes)))

    def first(self, lanes: int) -> Value:
        """A vector of only the first so many lanes."""
        return self.shuffle(self, range(lanes))

    def low_bits_as_exponent(self) -> Value:
        places = _integers([23] * self.lanes)
        shifted = self.builder.shl(self.builder.bitcast(self.raw, places.type), places)
        return self._new(self.builder.bitcast(shifted, self.raw.type))


Index = Value | int


class Array:
    """A flat view of an array, with no bounds checks."""

    def __init__(self, code: Code, pointer: ir.Value) -> None:
        self.code, self.builder, self.pointer = code, code.builder, pointer

    def __add__(self, offset: Index) -> Array:
        return Array(self.code, self.builder.gep(self.pointer, [self.code.integer(offset).raw]))

    def in_lanes(self, lanes: int) -> Array:
        """The same array, read in vectors of another width."""
        return Array(Code(self.builder, lanes), self.pointer)

    def __getitem__(self, index: Index) -> Value:
        """The vector that starts here."""
        kind = ir.VectorType(ir.FloatType(), self.code.lanes)
        pointer = self.builder.bitcast((self + index).pointer, kind.as_pointer())
        return Value(self.builder, self.builder.load(pointer, align=4))

    def __setitem__(self, index: Index, value: Value) -> None:
        pointer = self.builder.bitcast((self + index).pointer, value.raw.type.as_pointer())
        self.builder.store(value.raw, pointer, align=4)

    def spread(self, index: Index) -> Value:
        """One number, in every lane."""
        return self.code.spread(self.builder.load((self + index).pointer))

    def integer(self, index: Index) -> Value:
        number = self.builder.load((self + index).pointer)
        return Value(self.builder, self.builder.zext(number, INTEGER))


class Variable:
    """A value that changes from one turn of a loop to the next."""

    def __init__(self, first: Value) -> None:
        self.builder = first.builder
        self.slot = cgutils.alloca_once(self.builder, first.raw.type)
        self.value = first

    @property
    def value(self) -> Value:
        return Value(self.builder, self.builder.load(self.slot))

    @value.setter
    def value(self, new: Value) -> None:
        self.builder.store(new.raw, self.slot)


class Code:
    """The function that is being written, and the width of its vectors."""

    def __init__(self, builder: ir.IRBuilder, lanes: int) -> None:
        self.builder, self.lanes = builder, lanes

    def integer(self, number: Index) -> Value:
        return number if isinstance(number, Value) else Value(self.builder, INTEGER(number))

    def vector(self, number: float) -> Value:
        return Value(self.builder, _floats(number, self.lanes))

    def array(self, size: int) -> Array:
        """Working space, which LLVM keeps in registers if it is small and used at fixed places."""
        space = cgutils.alloca_once(self.builder, ir.ArrayType(ir.FloatType(), size))
        space.align = 4 * WIDE
        return Array(self, self.builder.bitcast(space, ir.FloatType().as_pointer()))

    def spread(self, number: ir.Value) -> Value:
        empty = ir.VectorType(number.type, self.lanes)(ir.Undefined)
        first = Value(self.builder, self.builder.insert_element(empty, number, INTEGER(0)))
        return first.shuffle(first, [0] * self.lanes)

    def lanes_below(self, count: Value) -> Value:
        """A condition that holds in the first `count` lanes."""
        counts = self.spread(self.builder.trunc(count.raw, ir.IntType(32)))
        below = self.builder.icmp_signed("<", _integers(range(self.lanes)), counts.raw)
        return Value(self.builder, below)

    def loop(self, count: Index, unroll: bool = False) -> Iterator[Index]:
        """Like `range`, but the loop runs in the compiled code."""
        if isinstance(count, int) and count <= (UNROLLED if unroll else 1):
            yield from range(count)
        else:
            with cgutils.for_range(self.builder, self.integer(count).raw) as loop:
                yield Value(self.builder, loop.index)

    def countdown(self, left: Variable) -> Iterator[None]:
        """Like `while left > 0: left -= 1`, and the body may change `left` too."""
        test, body, end = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(test)
        with self.builder.goto_block(test):
            self.builder.cbranch(left.value.compare(">", 0).raw, body, end)
        self.builder.position_at_end(body)
        left.value -= 1
        yield
        self.builder.branch(test)
        self.builder.position_at_end(end)

    def when(self, condition: Value) -> Any:
        """Like `if`, for use in a `with` statement."""
        return self.builder.if_then(condition.raw)
