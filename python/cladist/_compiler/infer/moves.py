"""The two parameters in which a `delta` function gets a move."""

from cladist._compiler import ir
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.genes import Member, gene_type
from cladist._compiler.infer.values import Value
from cladist._errors import ArgumentError
from cladist._genes import Gene
from cladist._space import Space
from cladist._variables import Bool, Choice, Int, Permutation

HANDLE = "py_move"  # points to a struct with the members i and j


class Move:
    """Two places of the space's permutation or, if it has none, a gene and its new value."""

    def __init__(self, space: Space) -> None:
        def having(kinds: type | tuple[type, ...]) -> list[Gene]:
            return [gene for gene in space.genes if isinstance(gene.variable, kinds)]

        fitting = having(Permutation) or having((Int, Bool, Choice))
        if len(fitting) != 1 or space.is_vector:
            raise ArgumentError(
                "delta needs a space with one permutation, or else with one variable of integers, "
                "booleans or choices"
            )
        self._gene = fitting[0]
        self._reorders = isinstance(self._gene.variable, Permutation)
        place = ir.integer(0, self._gene.size - 1)
        self.types = {"i": place, "j": place if self._reorders else gene_type(self._gene)}

    def read(self, cx: Context) -> list[Value]:
        i, j = (
            cx.code.let(ir.Load(ir.Buffer(f"{HANDLE}->{name}", type, None, ir.Home.GENE)))
            for name, type in self.types.items()
        )
        return [cx.wrap(i), cx.wrap(j) if self._reorders else Member(cx, self._gene, "c").decode(j)]
