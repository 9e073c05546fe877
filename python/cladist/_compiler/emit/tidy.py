"""Turns what inference wrote, one operation a statement, into what a person would write."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from cladist._compiler import ir
from cladist._compiler.emit.liveness import Live, Liveness
from cladist._compiler.ir import Expr, Stmt

_LARGEST_EXPRESSION = 28  # nodes
_ROUNDS = 3


def _substitute(expr: Expr, values: Mapping[ir.Var, Expr]) -> Expr:
    if isinstance(expr, ir.Var):
        return values.get(expr, expr)
    args = [_substitute(arg, values) for arg in expr.args]
    if all(new is old for new, old in zip(args, expr.args, strict=True)):
        return expr
    if isinstance(expr, ir.Load):
        return ir.Load(expr.buffer, *args)
    assert isinstance(expr, ir.Op)
    return ir.negate(args[0]) if expr.name == "!" else ir.Op(expr.name, expr.type, *args)


def rewrite(statement: Stmt, change: Callable[[Expr], Expr]) -> None:
    match statement:
        case ir.Assign():
            statement.value = change(statement.value)
        case ir.Store():
            statement.index, statement.value = (
                tuple(map(change, statement.index)),
                change(statement.value),
            )
        case ir.If():
            statement.condition = change(statement.condition)
        case ir.For():
            statement.start, statement.stop = change(statement.start), change(statement.stop)
        case ir.Return():
            statement.values = tuple(map(change, statement.values))


def _widen(body: list[Stmt]) -> None:
    """Convert what is assigned, now that the kind of each target is final."""
    for statement in ir.walk(body):
        if isinstance(statement, ir.Assign | ir.Store) and (target := ir.written(statement)):
            statement.value = ir.convert(statement.value, target.type.kind)


def drop_unused(body: list[Stmt]) -> None:
    feeds: dict[object, list[Stmt]] = defaultdict(list)
    pending: list[Stmt] = []
    for statement in ir.walk(body):
        target = ir.written(statement) if isinstance(statement, ir.Assign | ir.Store) else None
        is_effect = isinstance(statement, ir.Assign) and not statement.is_pure
        is_output = isinstance(target, ir.Buffer) and target.home is ir.Home.GENE
        (pending if target is None or is_effect or is_output else feeds[target]).append(statement)
    while pending:
        for source in ir.sources(*ir.operands(pending.pop())):
            pending += feeds.pop(source, [])
    unused = {statement for statements in feeds.values() for statement in statements}

    def sweep(statements: list[Stmt]) -> None:
        statements[:] = [statement for statement in statements if statement not in unused]
        for statement in statements:
            for inner in ir.bodies(statement):
                sweep(inner)

    sweep(body)


def ends(body: list[Stmt]) -> bool:
    """Whether control never gets past the last statement."""
    last = body[-1] if body else None
    if isinstance(last, ir.If):
        return ends(last.body) and ends(last.otherwise)
    return isinstance(last, ir.Leave | ir.Return | ir.Fault | ir.Forever)


def _flatten(body: list[Stmt], left: set[ir.Block]) -> list[Stmt]:
    """Dissolve blocks that nothing leaves, and drop what is empty or cannot be reached."""
    result: list[Stmt] = []
    for statement in body:
        for inner in ir.bodies(statement):
            inner[:] = _flatten(inner, left)
        match statement:
            case ir.Block() if statement not in left:
                result += statement.body
            case ir.If(condition=ir.Const(value=holds)):
                result += statement.body if holds else statement.otherwise
            case ir.If(body=[], otherwise=[]) | ir.For(body=[]):
                pass
            case ir.If() if not statement.body or (
                ends(statement.otherwise) and not ends(statement.body)
            ):
                result += _flatten(
                    [ir.If(ir.negate(statement.condition), statement.otherwise, statement.body)],
                    left,
                )
            case ir.If() if ends(statement.body):
                result += [ir.If(statement.condition, statement.body), *statement.otherwise]
            case ir.Assign(target=target, value=value) if target is value:
                pass
            case _:
                result.append(statement)
        if ends(result):
            break
    return result


def _fall_through(body: list[Stmt], tail: frozenset[ir.Block]) -> None:
    """Replace jumps to where the body ends anyway, the blocks in `tail`, by if and else."""
    for at, statement in enumerate(body):
        if isinstance(statement, ir.If) and not statement.otherwise and statement.body:
            last = statement.body[-1]
            if isinstance(last, ir.Leave) and last.block in tail:
                statement.otherwise = body[at + 1 :]
                del body[at + 1 :]
        is_last = at == len(body) - 1
        inner_tail = tail if is_last and isinstance(statement, ir.If | ir.Block) else frozenset()
        for inner in ir.bodies(statement):
            _fall_through(
                inner, inner_tail | {statement} if isinstance(statement, ir.Block) else inner_tail
            )
        if is_last and isinstance(statement, ir.Leave) and statement.block in tail:
            del body[at]


def _restructure(body: list[Stmt]) -> None:
    def left() -> set[ir.Block]:
        return {statement.block for statement in ir.walk(body) if isinstance(statement, ir.Leave)}

    body[:] = _flatten(body, left())
    _fall_through(body, frozenset())
    body[:] = _flatten(body, left())


def _size(expr: Expr) -> int:
    return 1 + sum(map(_size, expr.args))


def _is_risky(expr: Expr) -> bool:
    """Whether it may be invalid to compute where its condition does not hold."""
    return any(
        (isinstance(part, ir.Load) and not all(isinstance(at, ir.Const) for at in part.args))
        or (isinstance(part, ir.Op) and part.name in ("/", "%") and part.kind is ir.Kind.INT)
        for part in expr.walk()
    )


def _as_conditional(statement: Stmt) -> Stmt:
    match statement:
        case ir.If(body=[ir.Assign(is_pure=True) as a], otherwise=[ir.Assign(is_pure=True) as b]):
            size = _size(statement.condition) + _size(a.value) + _size(b.value)
            if a.target is b.target and size <= _LARGEST_EXPRESSION:
                arms = [
                    ir.Op("guarded", v.type, v) if _is_risky(v) else v for v in (a.value, b.value)
                ]
                return ir.Assign(a.target, ir.select(statement.condition, *arms))
    return statement


class _Inliner:
    """Moves each value that is used once to its use, unless something between them changes it."""

    def __init__(self, body: list[Stmt]) -> None:
        statements = list(ir.walk(body))
        self._uses = Counter(source for s in statements for source in ir.sources(*ir.operands(s)))
        self._writes = Counter(map(ir.written, statements))
        self._everywhere: dict[ir.Var, Expr] = {}
        self._body(body)

    def _body(self, body: list[Stmt]) -> set[object]:
        """Return all that the body writes."""
        waiting: dict[ir.Var, ir.Assign] = {}
        readers: dict[object, list[ir.Var]] = defaultdict(list)
        moved, written = set(), set[object]()
        for at, statement in enumerate(body):
            rewrite(statement, lambda expr: _substitute(expr, self._everywhere))
            room = _LARGEST_EXPRESSION - sum(map(_size, ir.operands(statement)))
            values = {}
            for var in ir.sources(*ir.operands(statement)):
                found = waiting.pop(var, None) if isinstance(var, ir.Var) else None
                # A loop's bounds are evaluated again at each turn.
                is_bound = isinstance(statement, ir.For) and found and any(ir.sources(found.value))
                if found and found.target and _size(found.value) <= room and not is_bound:
                    room -= _size(found.value)
                    values[found.target] = found.value
                    moved.add(found)
            rewrite(statement, lambda expr: _substitute(expr, values))  # noqa: B023

            changes = set[object]([ir.written(statement)]).union(
                *map(self._body, ir.bodies(statement))
            )
            written |= changes
            for target in changes:
                for var in readers.pop(target, ()):
                    waiting.pop(var, None)
            statement = body[at] = _as_conditional(statement)
            if (
                not isinstance(statement, ir.Assign)
                or not statement.is_pure
                or not statement.target
            ):
                continue
            target, value = statement.target, statement.value
            if self._writes[target] != 1:
                continue
            is_given = (
                isinstance(value, ir.Load) and not value.args and not self._writes[value.buffer]
            )
            if isinstance(value, ir.Const) or is_given:
                self._everywhere[target] = value
            elif self._uses[target] == 1 and not target.is_users and not _is_folding(value):
                waiting[target] = statement
                for source in ir.sources(value):
                    readers[source].append(target)
        body[:] = [statement for statement in body if statement not in moved]
        return written


def _is_folding(expr: Expr) -> bool:
    """A group's fold has barriers, so it stays a statement that every item reaches."""
    return isinstance(expr, ir.Op) and expr.name.startswith("group ")


def _copied(statement: ir.Assign) -> ir.Var | None:
    value = statement.value
    while isinstance(value, ir.Op) and value.name == "narrow":
        value = value.args[0]
    return value if isinstance(value, ir.Var) else None


def _coalesce(body: list[Stmt]) -> None:
    """Merge the two sides of a copy if they never need different values, as in Chaitin's method."""
    statements = list(ir.walk(body))
    counters = {s.counter for s in statements if isinstance(s, ir.For)}
    copies = [(s.target, _copied(s)) for s in statements if isinstance(s, ir.Assign)]
    pairs = [(a, b) for a, b in copies if a and b and a not in counters and b not in counters]
    involved = frozenset(var for pair in pairs for var in pair)
    conflicts: dict[ir.Var, set[ir.Var]] = defaultdict(set)

    def note(statement: ir.Assign, live: Live) -> None:
        if statement.target in involved:
            for other in (live & involved) - {statement.target, _copied(statement)}:
                conflicts[statement.target].add(other)
                conflicts[other].add(statement.target)

    Liveness(body, note)
    groups = {var: [var] for pair in pairs for var in pair}
    for target, source in pairs:
        a, b = groups[target], groups[source]
        names = {var.name for var in a + b if var.is_users}
        if a is not b and len(names) <= 1 and not any(conflicts[var].intersection(b) for var in a):
            a += b
            groups.update(dict.fromkeys(b, a))
    merged: dict[ir.Var, Expr] = {}
    for var, group in groups.items():
        if var is group[0] and len(group) > 1:
            leader = ir.Var(var.type, max(group, key=lambda v: (v.is_users, bool(v.name))).name)
            for member in group:
                leader.type, leader.is_users = (
                    leader.type.join(member.type),
                    leader.is_users or member.is_users,
                )
            # A use keeps the range that was known there.
            merged |= {
                m: leader if m.kind is ir.Kind.REAL else ir.Op("narrow", m.type, leader)
                for m in group
            }
    for statement in statements:
        rewrite(statement, lambda expr: _substitute(expr, merged))
        if isinstance(statement, ir.Assign) and statement.target in merged:
            statement.target = _copied(ir.Assign(None, merged[statement.target]))
        if isinstance(statement, ir.Assign) and statement.target is _copied(statement) is not None:
            statement.value = statement.target  # type: ignore[assignment]


def tidy(body: list[Stmt]) -> None:
    _widen(body)
    for round in range(_ROUNDS):
        for _ in range(2):
            drop_unused(body)
            _restructure(body)
        _Inliner(body)
        if round == 1:
            _coalesce(body)
    drop_unused(body)
    _restructure(body)
