"""Python's statements and built-in functions on the device agree with CPython."""

import copy
import functools
import itertools
import math
import operator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pytest
from agreement import agree, agree_all, in_eights
from precision import HAS_FLOAT64

import cladist as cd

# Remainders and roundings jump at these, so for float32 they are ones that it holds exactly.
STEP, HALF_CENT, TIE = (0.3, 0.005, 2.675) if HAS_FLOAT64 else (0.375, 0.125, 2.625)
NUMBERS = {"a": cd.Real(-5, 5), "b": cd.Real(0.1, 3), "m": cd.Int(-9, 9), "n": cd.Int(1, 7)}
VECTOR = {"x": cd.Real(-2, 2, 6), "p": cd.Permutation(6)}
SHIFT = -3
GRID = [[1, 2], [3, 4]]

ARITHMETIC = [
    lambda a, b, m, n: [m // n, m // -n, m % n, m % -n, m / n, -m // 2, m % SHIFT, m // SHIFT],
    lambda a, b, m, n: [a // b, a // -b, a % b, a % -b, m // b, m % STEP, *divmod(a, n)],
    lambda a, b, m, n: [m**2, m**n, n**m, (-2) ** n, b**a, a**n, a**-2, b**0.5, -(a**2), 2**-n],
    lambda a, b, m, n: [round(a), round(m / 2), round(a, 1), round(m / 8, 2), round(m * 5, -1)],
    lambda a, b, m, n: [round(m * HALF_CENT, 2), round(TIE + 0 * a, 2), round(a * 100, -1)],
    lambda a, b, m, n: [int(a), float(m), bool(m), abs(m), abs(a), math.floor(a), math.ceil(a)],
    lambda a, b, m, n: [(m * 2**58 + n) % 1000003, (n << 40) // 3 % 997, (m * 3**30) >> 35],
    lambda a, b, m, n: [m & n, m | n, m ^ n, ~m, m >> n, pow(m, n, 11), pow(n, 2), +m],
    lambda a, b, m, n: [m.bit_count(), (m << 50).bit_length(), (m / 2).is_integer()],
    lambda a, b, m, n: [(a > 0) + (m > 0), -(a > 0), (a > 0) & (m > 0), (a > 0) ^ True, not m],
    lambda a, b, m, n: [m and a, m or a, a > 0 and m, 0 or n, (m and n) or 5],
    lambda a, b, m, n: [-2 < a <= b < 2, m == n, m != a, 0 < n < m, m in (1, 2, n), m not in {3}],
    lambda a, b, m, n: [min(a, m), max(a, b, n), min([m, n]), max(m, n, key=abs), max(0, a)],
    lambda a, b, m, n: [math.sin(a), math.tan(a), math.exp(a), math.log(b), math.log(b, n + 1)],
    lambda a, b, m, n: [math.atan2(a, m), math.hypot(a, b, m), math.erf(a), math.gamma(b)],
    lambda a, b, m, n: [math.lgamma(b), math.fmod(a, b), math.remainder(a, b), math.degrees(a)],
    lambda a, b, m, n: [math.gcd(m, 12), math.lcm(m, n), math.comb(n + 9, n), math.factorial(n)],
    lambda a, b, m, n: [math.isqrt(m * m + n), math.perm(9, n), math.ldexp(a, m), *math.modf(a)],
    lambda a, b, m, n: [math.isclose(a, m, abs_tol=2), math.isnan(a), math.copysign(b, m)],
    lambda a, b, m, n: [math.dist((a, b), (m, n)), math.fsum([a, 1e20, b, -1e20]), math.tau * b],
    lambda a, b, m, n: [
        (m, n) < (0, 3),
        (m, a) == (m, a),
        [m, n] >= [n, m],
        (m, n) * 2 > (m, n, 0),
    ],
    lambda a, b, m, n: [sum(range(m, n)), sum(range(n, m, -2)), sum(range(m, 20, n))],
    lambda a, b, m, n: [a if m > 0 else n, (a, b)[m > 0], [a, b, 1, 2, 3, 4, 5, 6][n]],
]

SEQUENCES = [
    lambda x, p: sum(v * v for v in x if v > 0) + sum([i * v for i, v in enumerate(x, 1)]),
    lambda x, p: sum(a * b for a, b in zip(x, reversed(x[1:]), strict=False)),
    lambda x, p: [min(x), max(abs(v) for v in x), max(x, key=math.cos), min(p, key=lambda i: x[i])],
    lambda x, p: [any(v > 1.5 for v in x), all(v > -1.5 for v in x), any([]), len(x), len(p[2:])],
    lambda x, p: max((v for v in x if v > 1), default=p[0]),
    lambda x, p: [a * b for a, b in zip(x[:2], (x[i] * i for i in range(9)), strict=False)],
    lambda x, p: {"low": 1, "high": 2, None: 3}[None if x[0] > 1 else "low" if p[0] else "high"],
    lambda x, p: next((v for v in x if v > 1), -1),
    lambda x, p: min((round(v), i) for i, v in enumerate(x)),
    lambda x, p: sorted(x) + sorted(p, reverse=True) + sorted(p, key=lambda i: round(x[i])),
    lambda x, p: sorted(range(6), key=lambda i: round(x[i]), reverse=True),
    lambda x, p: [v * i for _, v, i in sorted(zip(np.round(x), x, p, strict=True))],
    lambda x, p: [x[i] * x[j] for i in range(6) for j in range(i) if p[i] < p[j]],
    lambda x, p: [[x[i] * j for j in range(3)] for i in p],
    lambda x, p: [*x[:2], 1, *(v for v in x if v < 0)],
    lambda x, p: list(map(abs, x)) + list(filter(lambda v: v > 0, x)) + [0] * 2,
    lambda x, p: [list(p).index(3), list(p % 2).count(1), 3 in p[:3], len(set(p // 2 + (x > 0)))],
    lambda x, p: [abs(a - b) for a, b in itertools.pairwise(x)],
    lambda x, p: list(itertools.accumulate(x)) + list(itertools.accumulate(p, max)),
    lambda x, p: [a * b for a, b in itertools.combinations(x, 2)],
    lambda x, p: [x[i] - x[j] for i, j in itertools.combinations(range(6), 2)],
    lambda x, p: [a * b for a, b in itertools.product(x[:2], p)],
    lambda x, p: functools.reduce(operator.mul, x) + math.prod(p + 1),
    lambda x, p: x.tolist()[::-2] + list(tuple(p)[1:3]),
    lambda x, p: [i for i in reversed(range(p[0], p[1]))],
    lambda x, p: {"near": x[0], "far": x[1]}["near" if p[0] > 2 else "far"],
    lambda x, p: [(y := x[0] * 2) + 1, y],
]


@pytest.mark.parametrize("cases", in_eights(ARITHMETIC))
def test_arithmetic(cases):
    agree_all(cases, NUMBERS)


@pytest.mark.parametrize("cases", in_eights(SEQUENCES))
def test_sequences(cases):
    agree_all(cases, VECTOR)


def loops_with_jumps(x, p):
    total = 0
    for i in range(6):
        if x[i] < -1:
            continue
        for j in p:
            if j == i:
                break
            if x[j] > 1.8:
                return -total
            total += x[j]
        else:
            total = 1000
        if total > 3:
            break
    else:
        total -= 50
    return total + i


def while_with_else(x, p):
    i, steps = 0, 0
    while i < len(x) and x[i] < 1:
        i += 1
        if p[i - 1] == 0:
            break
        if p[i - 1] % 2:
            continue
        steps += i
    else:
        steps += 0.5
    while True:
        steps /= 2
        if steps < 1:
            return steps + i


def starts_as_none(x, p):
    best, previous, total = None, None, 0
    for i in p:
        if previous is not None:
            total += abs(x[i] - x[previous])
        if x[i] > 0 and (best is None or x[i] < best[0]):
            best = x[i], i
        previous = i
    return total + (best[1] if best else -1)


def swaps(x, p):
    a, b, *rest = x
    for _ in range(p[0]):
        a, b = b, a + b
    p[0], p[p[1]] = p[p[1]], p[0]
    (c, d), e = (b, a), rest[-1]
    return a + 2 * c + 3 * d + e + p[0]


def list_methods(x, p):
    stack = []
    for v in x:
        while stack and stack[-1] < v:
            stack.pop()
        stack.append(v)
    stack.insert(1, 9)
    stack += [1, 2]
    stack.extend(p[:2])
    stack.remove(9)
    stack.reverse()
    del stack[0]
    stack.sort(key=abs)
    return stack


def lists_of_lists(x, p):
    groups = [[] for _ in range(3)]
    table = [[0] * 3 for _ in range(2)]
    for v, i in zip(x, p, strict=True):
        groups[i % 3 if v > 0 else 0].append(v)
        table[i % 2][i // 2] += v
    if x[0] > 0:
        table = [[1] * 3 for _ in range(2)]
    table[1][2] += 5
    table[0], table[1] = table[1], table[0]
    return [sum(group) * len(group) for group in groups] + table[0] + table[1]


def routes_by_load(x, p):
    routes, route, load = [], [], 0
    for stop in p:
        if load + abs(x[stop]) > 2:
            routes.append(route)
            route, load = [], 0
        route.append(stop)
        load += abs(x[stop])
    routes.append(route)
    return [sum([0, *route]) * len(route) for route in routes]


def queue_that_grows(x, p):
    queue, seen = [0], set()
    seen.add(0)
    for node in queue:
        if p[node] not in seen:
            seen.add(p[node])
            queue.append(p[node])
    return queue


def local_dicts(x, p):
    load = {name: 0 for name in "abc"}
    count = dict.fromkeys(range(3), 0)
    for v, i in zip(x, p, strict=True):
        load["abcabc"[i]] += v
        count[i % 3] += v > 0
    signs = {sign: [] for sign in "+-"}
    for v in x:
        signs["+" if v > 0 else "-"].append(v)
    load["a"] += sum(signs["+"]) * len(signs["-"])
    named = dict(zip("uvwxyz", x, strict=True), t=3)
    return [
        named["w"] + named["t"],
        max(load.values()),
        load["b"],
        *count.values(),
        count.get(p[0], -1),
    ]


def edit_distance(x, p):
    previous = list(range(7))
    for i in range(1, 7):
        row = [i]
        for j in range(1, 7):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (p[i - 1] != j - 1)))
        previous = row
    return previous


def aliases_are_one_list(x, p):
    first = [0.0] * 3
    second = first
    second[1] = x[0]
    bump(first, by=2)
    return first + second


def bump(items, *, by=1):
    for i in range(len(items)):
        items[i] += by


def polar(u, v=1.0, *more, turn=0, **named):
    if u == 0:
        return 0, turn
    return math.hypot(u, v, *more), math.atan2(v, u) + turn + named.get("extra", 0)


def steps_of(values):
    for i in range(1, len(values)):
        if values[i] > values[i - 1]:
            yield values[i] - values[i - 1]


def helpers(x, p):
    def scaled(v, factor=2):
        return factor * v + offset

    offset = x[5]
    radius, angle = polar(x[0], turn=p[0], extra=0.5)
    add_one = functools.partial(operator.add, 1)
    return [radius, angle, *polar(*x[:3]), scaled(x[1]), add_one(x[2]), sum(steps_of(x))]


class Point(NamedTuple):
    x: float
    y: float = 0.5

    def norm(self):
        return math.hypot(self.x, self.y)

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    def __rmul__(self, factor):
        return Point(factor * self.x, factor * self.y)


@dataclass(order=True)
class Box:
    width: float
    height: float = field(default=2, compare=False)
    things: list = field(default_factory=list, compare=False)

    @property
    def area(self):
        return self.width * self.height


def records(x, p):
    points = [Point(v, i) for v, i in zip(x, p, strict=True)]
    moved, box = points[0] + 2 * points[1], Box(p[0] % 2, x[0])
    box.things.append(x[2])
    order = [box == Box(1), box < Box(0.5), bool(box), box.things[0]]
    grid = copy.deepcopy(GRID)
    grid[1][0] = x[0]
    return [
        *moved,
        *order,
        *grid[1],
        GRID[1][0],
        max(points).y,
        Point(x[0]).norm(),
        Box(x[1]).area,
        points[2].x,
    ]


def loops_over_tuples(x, p):
    total = 0
    for values, weight in ((x, 1), (p, 0.5), ([1, 2], x[0])):
        if weight < -1:
            break
        total += weight * sum(values)
    for function in (math.sin, abs, lambda v: v * x[2]):
        total += function(x[1])
    return total


STATEMENTS = [
    loops_with_jumps,
    while_with_else,
    starts_as_none,
    swaps,
    list_methods,
    lists_of_lists,
    routes_by_load,
    queue_that_grows,
    local_dicts,
    edit_distance,
    aliases_are_one_list,
    helpers,
    records,
    loops_over_tuples,
]


@pytest.mark.parametrize("case", STATEMENTS)
def test_statements(case):
    agree_all([case], VECTOR)


def test_names_that_c_cannot_take():
    def odd(int, double, φ, größe, 速度, env, c):
        float4, M_PI, cos, cld_real, _ = int + 1, double * 2, φ, größe, 速度
        return float4 + M_PI * math.cos(cos) + cld_real * _ + env - c

    names = "int", "double", "φ", "größe", "速度", "env", "c"
    agree(odd, {name: cd.Real(0, 1) for name in names})
    agree(lambda **v: v["a b"] - v["*/ #"], {"a b": cd.Real(0, 1), "*/ #": cd.Int(0, 3)})


def test_float32():
    compiled = agree(loops_with_jumps, VECTOR, dtype="float32", tolerance=1e-5)
    assert compiled.dtype == "float32"
    assert "double" not in compiled.source


def test_sets_and_ranges_compare_by_content():
    def grown(x, p):
        items = [p[0], p[1]]
        alias = items
        items *= p[2] % 3
        return [len(alias), sum(alias)]

    cases = [
        lambda x, p: [set(p[:3] // 3) == {0, 1}, set(p[:2] % 2) != set(p[2:4] % 2)],
        lambda x, p: [set(p[:2] % 3) < {0, 1}, set(p[:2] % 3) <= set(p[3:] % 3)],
        lambda x, p: [{0, 1} > set(p[:2] % 3), set(p[:3] % 3) >= {1, 2}],
        lambda x, p: [range(p[0] % 2) == range(p[1] % 2), range(p[0] % 3) != range(2)],
        grown,
    ]
    agree_all(cases, VECTOR)
