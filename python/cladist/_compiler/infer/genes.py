"""A candidate's variables, as values that a function reads and an operator writes."""

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, data, host, indexing, scalars, storage
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import lazy
from cladist._compiler.infer.values import Array, Host, Index, Pick, Value
from cladist._compiler.ir import Expr, Kind
from cladist._genes import Gene, identity


def _code_of(codes: dict[object, int], item: object) -> int:
    return codes[identity(item)]


def gene_type(gene: Gene) -> ir.Type:
    return {np.float64: ir.REAL, np.bool_: ir.BOOL}.get(gene.dtype) or ir.integer(
        gene.low, gene.high
    )


class Member:
    """One variable of the struct that `handle` points to."""

    def __init__(self, cx: Context, gene: Gene, handle: str) -> None:
        self._cx = cx
        self._gene = gene
        size = gene.size if gene.shape else None
        self._buffer = ir.Buffer(f"{handle}->{gene.member}", gene_type(gene), size, ir.Home.GENE)
        self._shape = data.constants(gene.shape)
        self._memory = cx.hazards.reserve()

    def _position(self, index: Index) -> Index:
        return (data.offset(self._shape, index),) if index else ()

    def _element(self, index: Index) -> Value:
        cx = self._cx
        cx.hazards.read(self._memory, cx.where)
        return self.decode(cx.code.let(ir.Load(self._buffer, *self._position(index))))

    def decode(self, held: Expr) -> Value:
        """Return the user's value for what one element holds."""
        cx, gene = self._cx, self._gene
        if gene.is_coded:
            value = data.pick(cx, Pick(gene.options, held, f"{gene.name}_options"))
        else:
            value = cx.wrap(
                held, any(isinstance(option, np.generic) for option in gene.options[:1])
            )
        return arrays.as_numpy_scalar(cx, value) if gene.shape and gene.holds_numbers else value

    def _nested(self, outer: Index) -> Value:
        """Objects come in lists, as in a result."""
        if len(outer) == len(self._shape):
            return self._element(outer)
        return lazy(
            self._cx, self._shape[len(outer) :][:1], lambda at: self._nested(outer + at), list
        )

    def read(self) -> Value:
        """Return the value. A write to an array changes a copy."""
        is_array = self._gene.shape and self._gene.holds_numbers
        value = lazy(self._cx, self._shape, self._element) if is_array else self._nested(())
        if not is_array and len(self._shape) > 1:  # Lazy rows would be new at each read.
            value = storage.hold(self._cx, self._cx.site("rows"), value)
        if isinstance(value, Array) and value.label is not None:
            value.label(self._gene.name)
        return value

    def _encode(self, value: Value) -> Expr:
        cx, gene, type = self._cx, self._gene, self._buffer.type
        if gene.is_coded:
            codes = Host(
                cx.remember(
                    ("codes", gene),
                    None,
                    lambda: {identity(o): at for at, o in enumerate(gene.options)},
                )
            )
            key = indexing.finite(cx, value, codes)
            found = host.apply(cx, _code_of, [codes, key])
            value = found or cx.refuse(f"{gene.name!r} can only be set to its own values")
        expr = scalars.number(cx, value).expr
        if type.kind is not Kind.INT:
            return ir.convert(expr, type.kind)
        if expr.kind is Kind.REAL:
            expr = scalars.truncate(cx, ir.call("rint", ir.REAL, expr))
        # The search clamps or refuses what is out of bounds, but it must survive being stored.
        room = ir.INT32 if type.is_narrow else ir.INT
        return ir.most(
            ir.least(ir.convert(expr, Kind.INT), ir.Const(room.high)), ir.Const(room.low)
        )

    def prepare(self, value: Value) -> Array:
        """Encode a new value. All are prepared before any is written, since they read the old."""
        cx = self._cx

        def compute(index: Index) -> Value:
            return cx.wrap(self._encode(source(index)))

        def nested(index: Index) -> Value:
            part = value
            for at, length in zip(index, self._shape, strict=True):
                rows = arrays.sequence(cx, part)
                message = f"{self._gene.name!r} needs {length.low} values"
                arrays.require_shapes(cx, ir.compare("==", rows.shape[0], length), message)
                part = arrays.row(rows, at)
            return part

        source = arrays.broadcast_to(cx, value, self._shape) if self._gene.holds_numbers else nested
        if not self._shape:
            single = compute(())
            return Array(lambda: (), 0, lambda _: single)
        return lazy(cx, self._shape, compute)

    def write(self, prepared: Array) -> None:
        cx = self._cx

        def store(index: Index) -> None:
            expr = scalars.number(cx, prepared.get(index)).expr
            cx.code.add(ir.Store(self._buffer, self._position(index), expr))
            cx.hazards.write(self._memory)

        storage.each_index(cx, self._shape, store)
