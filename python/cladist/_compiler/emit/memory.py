"""Gives a program's buffers their places: in the pools of data, in private memory or in scratch."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist._compiler import ir
from cladist._compiler.emit.expressions import c_type
from cladist._native import lib

# A GPU reserves this much for every thread that it could run.
PRIVATE_BYTES = 4096
# On a CPU's stack, for each lane.
PRIVATE_BYTES_IN_LANES = 65536

_POOLS = {
    "bool": ("flags", "uchar", np.dtype(bool)),
    "int": ("ints", "int", np.dtype(np.int32)),
    "long": ("longs", "long", np.dtype(np.int64)),
    "cld_real": ("reals", "cld_real", np.dtype(np.float64)),
}


def stored_as(type: ir.Type) -> np.dtype[Any]:
    """Return the dtype in which the host hands over data of a type."""
    return _POOLS[c_type(type)][2]


def buffers_of(body: list[ir.Stmt]) -> list[ir.Buffer]:
    used = (
        s
        for statement in ir.walk(body)
        for s in (*ir.sources(*ir.operands(statement)), ir.written(statement))
    )
    return [buffer for buffer in dict.fromkeys(used) if isinstance(buffer, ir.Buffer)]


def in_scratch(buffers: Iterable[ir.Buffer], room: int = PRIVATE_BYTES) -> list[ir.Buffer]:
    """Return the working arrays that private memory has no room for. The smallest get it first."""

    def size(buffer: ir.Buffer) -> int:
        return (buffer.size or 1) * stored_as(buffer.type).itemsize

    used, left_over = 0, []
    for buffer in sorted((b for b in buffers if b.home is ir.Home.LOCAL), key=size):
        used += size(buffer)
        if used > room:
            left_over.append(buffer)
    return left_over


class Memory:
    """Data goes into one tensor for each type, so a function may read any number of globals."""

    def __init__(self) -> None:
        self._offsets: dict[ir.Buffer, int] = {}
        self._sizes: Counter[str] = Counter()
        self.scratch: dict[str, tuple[np.dtype[Any], int]] = {}

    def declare_data(self, buffer: ir.Buffer, name: str) -> str:
        type = c_type(buffer.type)
        pool, stored, _ = _POOLS[type]
        if buffer not in self._offsets:
            self._offsets[buffer] = self._sizes[pool]
            self._sizes[pool] += 1 if buffer.size is None else buffer.size
        offset = self._offsets[buffer]
        if buffer.size is None:
            return f"const {type} {name} = env->{pool}[{offset}];"
        return f"CLD_DATA {stored} *{name} = env->{pool}{f' + {offset}' if offset else ''};"

    def declare_scratch(self, buffers: dict[ir.Buffer, str], by_group: bool) -> list[str]:
        """Functions take turns, so they overlap. Each item of a group has a copy of its own."""
        lines, used = [], Counter[str]()
        copies = lib.CLD_MAX_GROUP_ITEMS if by_group else 1
        for buffer, name in buffers.items():
            pool, stored, dtype = _POOLS[c_type(buffer.type)]
            pool, size = f"scratch_{pool}", buffer.size or 1
            place = f" + {used[pool]}" if used[pool] else ""
            place += f" + {size}L * cld_group_item(env)" if by_group else ""
            lines.append(f"CLD_SCRATCH {stored} *{name} = env->{pool}{place};")
            used[pool] += size * copies
            self.scratch[pool] = dtype, max(used[pool], self.scratch.get(pool, (dtype, 0))[1])
        return lines

    def pools(self) -> dict[str, list[ir.Buffer]]:
        """Return each pool's buffers, in the order of their places."""
        pools: dict[str, list[ir.Buffer]] = {pool: [] for pool in self._sizes}
        for buffer in self._offsets:
            pools[_POOLS[c_type(buffer.type)][0]].append(buffer)
        return pools

    def data(self) -> dict[str, NDArray[Any]]:
        pools = self.pools().items()
        return {pool: fill_pool(pool, [b.values for b in buffers]) for pool, buffers in pools}


def fill_pool(pool: str, parts: Sequence[Any]) -> NDArray[Any]:
    """Join arrays and numbers."""
    dtype = next(dtype for name, _, dtype in _POOLS.values() if name == pool)
    return np.concatenate(list(map(np.asarray, parts)), axis=None, dtype=dtype, casting="unsafe")
