"""Generates valid programs in the Python that the compiler supports.

A preamble binds every variable, and each statement grows from a seed of its own. So any statement
can go without changing the others, which is how Hypothesis shrinks a program.
"""

import random
import string
import textwrap
from dataclasses import dataclass, replace

import numpy as np
import program_expressions as expressions
from hypothesis import strategies as st
from program_expressions import forms

import cladist as cd

SEEDS = 14  # eight of them for the statements of the objective's body
EXPRESSION_DEPTH = 2
BLOCK_DEPTH = 2

SPACE = {
    "x": cd.Real(-4, 4, 5),
    "r": cd.Real(-4, 4),
    "n": cd.Int(-9, 9),
    "k": cd.Int(-3, 3, 5),
    "p": cd.Permutation(5),
    "flag": cd.Bool(),
    "bits": cd.Bool(5),
    "gain": cd.Choice([0.5, -1.25, 2.0]),
    "mode": cd.Choice(["up", "down", "flat"]),
}
DATA = {"offsets": np.array([0.25, -1, 3, 0, -2.5])}

MODULE = """\
import math

import numpy as np

SCALE = 1.5
SHIFT = -3
TABLE = [0.5, -2.0, 1.25, 3.0, -0.125]
STEPS = [2, -1, 0, 5, -3]
ORDER = np.array([3, -1, 0, 2, 1])
BASIS = np.arange(-7, 8).reshape(5, 3).T % 4 - 1.5
PRIMES = np.array([2.0, 3, 5, 7, 11])


def exchange(x, i, u):
    old, x[i] = x[i], u
    return old


def blend(u, e, v=0.5, *, x=BASIS[0]):
    s, t, m = u, 0, e
{blend}
    return s + t - m


def split(x, v):
    s, t, m = 0, v, 1
{split}
    return s - t, m


def relax(x, u=1):
    s, t, m = 0, u, 0
{relax}
    return x


def objective(x, r, n, k, p, flag, bits, gain, mode, offsets):
    def local(u, v=2):
        return {local}

    s, t, m, wide, rough = 0, r, 1, 1, 0.0
    a, b, c, d, ragged = np.zeros(5), x * gain, x - offsets, x[::-1], x[1:] / 2
    grid, cells, slots, items = BASIS + x, [0] * 5, [0.5] * 5, [r]
{body}
{ending}
    return rough, {results}
"""
RESULTS = forms("""
    s ; t ; m ; n + 0.5 * flag ; wide % 1009 ; x @ PRIMES ; a @ PRIMES ; b @ PRIMES ; c @ PRIMES
    d @ PRIMES ; (2 * k + bits) @ PRIMES ; grid @ PRIMES @ PRIMES[:3] ; np.cumsum(ragged).sum()
    np.dot(cells, PRIMES) - np.dot(slots, PRIMES[::-1]) ; sum(i * u for i, u in enumerate(items, 1))
""")

# Statements, as forms. A `block` or a `loop` is an indented body.
UNIFORM = {
    "simple": forms(r"""
        {real_name} = {real} ; {real_name} {sign}= {real} ; {real_name} {sign}= {real}
        {real_name} *= {eighths} ; {real_name} /= 2 ; {int_name} = max(-9, min({int}, 9))
        s, t = t, s ; s, t = {real}, {real} ; (t, m), s = ({real}, {small}), {real}
        s = t = {real} ; flag = {bool} ; rough += {rough} ; rough -= {rough} ; rough += {rough}
        {own_name} = {fresh} ; {own_name} = {fresh} ; a, b = b, a ; a, b = {fresh}, a
        {target}[{index}] = {real} ; {target}[{index}] {sign}= {real} ; {target}[:] = {vector}
        {writable_name} {sign}= {vector} ; {writable_name} *= {eighths} ; {target}[::2] = {column}
        {target}[1:] {sign}= {vector}[:-1] ; {target}[{small}:] = {real}
        {target}[{indices}] {sign}= {vector} ; k[{index}] = {small}
        {target}[{index}], {target}[{index}] = {real}, {real} ; grid[{row}] = {vector}
        grid[{row}, {index}] {sign}= {real} ; grid[:, {index}] = {column} ; grid {sign}= {matrix}
        {list_name}[{index}] = {real} ; {list_name}[{index}] {sign}= {real} ; s, _, t = {column}
        exchange({target}, {index}, {real}) ; relax({target}, {real}) ; bits[{index}] = {bool}
        bits = {vector} {order} {vector} ; cells[:] = [{real:u} for u in {vector}]
        {real_name} = {real} + exchange({target}, {index}, {real}) + {real}
        {own_name} = {vector} {sign} relax({target}) * {vector} ; t = s + (s := {real}) - 2 * s
    """),
    "compound": forms(r"""
        if {bool}:\n{block} ; if {bool}:\n{block}\nelse:\n{block}
        if {bool}:\n{block}\nelif {bool}:\n{block}\nelse:\n{block}
        if {bool}:\n{block}\nelif {real}:\n{block}
        for i in range({span}):\n{loop:i} ; for j in reversed(range({span})):\n{loop:j}
        for u in {reals}:\n{loop:u} ; for i, v in enumerate({vector}):\n{loop:i v}
        for u, e in zip({vector}, {ints}):\n{loop:u e} ; for v in reversed({vector}):\n{loop:v}
        for j in range({span}):\n{loop:j}\nelse:\n{block}
    """),
    "span": forms("5 ; 3 ; 1, 4 ; 4, -1, -2 ; 0 ; {counter} ; {counter}, 5"),
    "jump": forms(r"if {place} {order} {place}:\n\tcontinue"),
    # Only where it runs exactly once may a name come to share memory with another.
    "alias": forms(r"""
        {shared_name} = {view} ; {shared_name} = {fresh} ; {shared_name} = {fresh} ; c, d = d, c
        {shared_name} = grid[{row}] ; grid = {matrix} * 1 ; {shared_name} = relax({view})
        slots = cells ; slots = cells[::-1] ; cells = list({vector}) ; cells, slots = slots, cells
    """),
}

DIVERGENT = {
    "simple": forms(r"""
        {int_name} = {int} ; {int_name} {sign}= {int} ; {int_name} //= {divisor} ; m, n = n, m
        {int_name} %= {divisor} ; {int_name} ^= {int} ; {real_name} %= {real_divisor}
        m, n = divmod({int}, {divisor}) ; t, m = split({vector}, {real}) ; k[{index}] += {int}
        k[:] = {ints} ; {target}[{int}:{int}] {sign}= {real} ; {target}[{mask}] *= {eighths}
        {target}[{risky_index}] = {real} ; {target}.sort() ; {target}[{mask}] = {real}
        items = [{real}, {real}]
        if len(items) < 12:\n\titems.append({real}) ; items[-1] {sign}= {real}
        if len(items) < 12:\n\titems.append({real}) ; if len(items) > 1:\n\ts += items.pop()
        ragged = {part} * 1 ; ragged = ragged[1:] - {real} ; ragged[{int}:] {sign}= {real}
        ragged = np.append(ragged[:6], {real}) ; items = [{real}, *{part}[:6]] ; k = {ints} + 0
        items = [{real}] + [{real:u} for u in items[:6] if {bool:u}] ; {list_name}.reverse()
        wide = wide * 1000003 + int({int}) ; wide = {long} - wide ; wide //= int({divisor})
        wide = (wide << 17 ^ wide >> 3) % (2**45 - 55) ; {int_name} {sign}= 1
        if -5 <= {int_name} < 5:\n\t{target}[{int_name} // 2] {sign}= {real}
    """),
    "compound": forms(r"""
        for e in range({int} % 4):\n{loop:e} ; for u in {part}:\n{loop:u}
        for e in range({int} % 3, {int} % -4, -2):\n{loop:e}\nelse:\n{block}
        for i in p:\n{loop:i} ; for u in {part}:\n{loop:u}\nelse:\n{block}
        {turn} = 0\nwhile {turn} < 4 and {bool}:\n\t{turn} += 1\n{loop}
        {turn} = {int} % 5\nwhile {turn}:\n\t{turn} -= 1\n{loop}\nelse:\n{block}
        {turn} = 0\nwhile True:\n\t{turn} += 1\n\tif {turn} > 3:\n\t\tbreak\n{loop}
        if {int_name} {order} {small}:\n{block}\n\ts += {vector}[{int_name}]\nelse:\n{block}
        if (m := {int}) {order} {int}:\n{block}
        if {bool} and {bool}:\n\treturn {result}
    """),
    "jump": forms(r"""
        if {bool}:\n\tbreak ; if {bool}:\n{block}\n\tbreak
        if {bool}:\n\tcontinue ; if {bool}:\n{block}\n\tcontinue
    """),
    # One of these ends the program, since faults are otherwise rare.
    "risky": forms("""
        s += {vector}[{int} + k[0]] ; {list_name}[{int} - k[1]] = t ; t += {part}[k[2]]
        m = int({int}) // int(k[3]) ; m = int({int}) % int(p[0]) ; wide = {long} * int(k[4]) ** 9
    """),
}

_KIND_OF_BOUND = {"u": "real_item", "v": "real_item", "e": "int_item"}
_KIND_OF_BOUND |= {"i": "counter", "j": "counter"}


@dataclass(frozen=True)
class Scope:
    """What the code at one point may use.

    Attributes
    ----------
    names
        By kind, the forms that differ from one function to another.
    hidden
        The identifiers that do not exist here, or must not change.
    """

    names: dict[str, list[str]]
    hidden: frozenset[str] = frozenset()
    nesting: int = 0
    is_in_loop: bool = False

    def binding(self, *bound):
        names = dict(self.names)
        for name in bound:
            names[_KIND_OF_BOUND[name]] = [*names[_KIND_OF_BOUND[name]], name]
        return replace(self, names=names)

    def allows(self, form):
        fields = [field for _, field, _, _ in string.Formatter().parse(form) if field]
        words = "".join(c if c.isalnum() or c == "_" else " " for c in form).split()
        return all(self.names.get(field, True) for field in fields) and self.hidden.isdisjoint(
            words
        )


OBJECTIVE = Scope(
    {
        "real_name": ["s", "t"],
        "real_item": ["r", "gain"],
        "int_name": ["m", "n"],
        "int_item": [],
        "counter": [],
        "list_name": ["cells", "slots"],
        "vector_name": ["x", "a", "b", "c", "d"],
        "writable_name": ["x", "a", "b", "c", "d"],
        "own_name": ["a", "b"],
        "shared_name": ["x", "c", "d"],
        "result": ["rough, s, t, m, {int}, {real}, a[0], b[1], c[2], d[3], x[4]" + 5 * ", 0"],
    }
)
CLOSURE = replace(OBJECTIVE, hidden=frozenset(["local"])).binding("u", "v")
HELPER = Scope(
    {kind: [] for kind in OBJECTIVE.names}
    | {"real_name": ["s", "t"], "int_name": ["m"], "vector_name": ["x"]},
    hidden=frozenset([*SPACE, *DATA, "a", "b", "grid", "cells", "items", "ragged", "wide", "rough"])
    .union(["local", "blend", "split", "relax", "target", "view"])
    .difference(["x"]),
    nesting=1,
)
BLEND = replace(HELPER, names=HELPER.names | {"result": ["{real}"]}).binding("u", "v", "e")
SPLIT = replace(HELPER, names=HELPER.names | {"result": ["{real}, {int}"]}).binding("v")
# The only helper that writes to its argument.
RELAX = replace(
    HELPER,
    names=HELPER.names | {"result": ["x"], "shared_name": ["x"], "writable_name": ["x"]},
    hidden=HELPER.hidden - {"target", "view"},
).binding("u")


class Writer:
    def __init__(self, seed, is_uniform):
        self._random = random.Random(seed)
        self._tables = [expressions.UNIFORM, UNIFORM]
        if not is_uniform:
            self._tables += [expressions.DIVERGENT, DIVERGENT]

    def statement(self, scope):
        chance = self._random.random()
        if scope.is_in_loop and chance > 0.8:
            kind = "jump"
        elif scope.nesting == 0 and chance > 0.8:
            kind = "alias"
        elif scope.nesting < BLOCK_DEPTH and chance < (0.25 if scope.nesting else 0.45):
            kind = "compound"
        else:
            kind = "simple"
        form = self._random.choice(self._forms(kind, scope))
        return self._fill(form, scope, EXPRESSION_DEPTH)

    def expression(self, kind, scope, depth=EXPRESSION_DEPTH):
        if kind in scope.names:
            return self._fill(self._random.choice(scope.names[kind]), scope, 0)
        leaves = list(filter(scope.allows, expressions.LEAVES.get(kind, [])))
        branches = self._forms(kind, scope)
        stops = depth <= 0 or not branches or self._random.random() < 0.3
        form = self._random.choice(leaves if leaves and stops else branches)
        return self._fill(form, scope, depth - 1)

    def _forms(self, kind, scope):
        return [
            form for table in self._tables for form in table.get(kind, []) if scope.allows(form)
        ]

    def _fill(self, form, scope, depth):
        text = ""
        for literal, kind, bound, _ in string.Formatter().parse(form):
            text += literal
            if kind == "turn":
                text += f"turn{scope.nesting}"
            elif kind in ("block", "loop"):
                text += self._block(scope.binding(*bound.split()), kind == "loop")
            elif kind:
                text += self.expression(kind, scope.binding(*bound.split()), depth)
        return text

    def _block(self, scope, is_loop):
        inner = replace(scope, nesting=scope.nesting + 1, is_in_loop=scope.is_in_loop or is_loop)
        count = self._random.randint(1, 2 + is_loop)
        return _indented(self.statement(inner) for _ in range(count))


def _indented(statements):
    return textwrap.indent("\n".join(statements), "    ")


def program(seeds, is_uniform):
    """Return a module's source. A seed of zeros, the simplest, leaves its statement out."""
    results, local, blend, split, relax, risky, *body = seeds
    # A result that is left out makes its variable dead at the end.
    chance = random.Random(results).random

    def statements(scope, *seeds):
        return _indented(Writer(seed, is_uniform).statement(scope) for seed in seeds if any(seed))

    ending = (
        "" if is_uniform or not any(risky) else Writer(risky, False).expression("risky", OBJECTIVE)
    )
    return MODULE.format(
        local=Writer(local, is_uniform).expression("real", CLOSURE, 1),
        blend=statements(BLEND, blend),
        split=statements(SPLIT, split),
        relax=statements(RELAX, relax, relax[::-1]),
        results=", ".join(result if chance() < 0.85 else "0" for result in RESULTS),
        body=statements(OBJECTIVE, *body),
        ending=_indented([ending]),
    )


def programs(is_uniform):
    seeds = st.tuples(*[st.binary(min_size=8, max_size=8)] * SEEDS)
    return seeds.map(lambda drawn: program(drawn, is_uniform))
