"""Which names a function binds, and where their values are still needed."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

Definition = ast.FunctionDef | ast.Lambda
Names = frozenset[str]

_FUNCTIONS = ast.FunctionDef, ast.Lambda
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Walk code without entering the scopes nested in it."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _FUNCTIONS + _COMPREHENSIONS):
            pending.extend(ast.iter_child_nodes(node))


def bound(*nodes: ast.AST) -> Names:
    names = set()
    for node in own_nodes(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return frozenset(names)


def read(node: ast.AST) -> Names:
    """Return the names that a node reads from its scope, also in the scopes nested in it."""
    names: set[str] = set()
    for part in own_nodes([node]):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
            names.add(part.target.id)
        elif isinstance(part, _FUNCTIONS):
            inner = Flow(part)
            names |= read(part.args) | (Names().union(*map(read, inner.body)) - inner.locals)
        elif isinstance(part, _COMPREHENSIONS):
            inside = Names().union(*map(read, ast.iter_child_nodes(part)))
            targets = bound(*(loop.target for loop in part.generators))
            names |= (inside - targets) | read(part.generators[0].iter)
    return frozenset(names)


class Flow:
    """A function's syntax tree, with the liveness of its names."""

    def __init__(self, node: Definition) -> None:
        self.node = node
        self.name = node.name if isinstance(node, ast.FunctionDef) else "<lambda>"
        if isinstance(node, ast.Lambda):
            self.body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
        else:
            self.body = node.body
        parameters = {part.arg for part in own_nodes([node.args]) if isinstance(part, ast.arg)}
        self.locals = bound(*self.body) | parameters
        self.is_generator = any(
            isinstance(part, ast.Yield | ast.YieldFrom) for part in own_nodes(self.body)
        )
        self._nested: dict[Definition, Flow] = {}

    def nested(self, node: Definition) -> "Flow":
        if node not in self._nested:
            self._nested[node] = Flow(node)
        return self._nested[node]

    def live_after(self, statement: ast.stmt) -> Names:
        return self._liveness.after[statement] | self.captured

    def live_at_head(self, loop: ast.stmt) -> Names:
        return self._liveness.head[loop] | self.captured

    @cached_property
    def _liveness(self) -> "_Liveness":
        return _Liveness(self.body)

    @cached_property
    def captured(self) -> Names:
        """Names that a stored function or generator may read at any later time."""
        nodes = list(own_nodes(self.body))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        passed = {a for call in calls for a in call.args + [k.value for k in call.keywords]}
        later = (*_FUNCTIONS, ast.GeneratorExp)
        return Names().union(*(read(n) for n in nodes if isinstance(n, later) and n not in passed))


class _Liveness:
    def __init__(self, body: list[ast.stmt]) -> None:
        self.after: dict[ast.stmt, Names] = {}
        self.head: dict[ast.stmt, Names] = {}
        self._loops: list[ast.stmt] = []
        self._block(body, Names())

    def _block(self, body: list[ast.stmt], live: Names) -> Names:
        for statement in reversed(body):
            self.after[statement] = live
            live = self._before(statement, live)
        return live

    def _before(self, node: ast.stmt, live: Names) -> Names:
        match node:
            case ast.If():
                return (
                    read(node.test) | self._block(node.body, live) | self._block(node.orelse, live)
                )
            case ast.For():
                return read(node.iter) | self._loop(
                    node, live, read(node.target), bound(node.target)
                )
            case ast.While():
                return self._loop(node, live, read(node.test), Names())
            case ast.Break():
                return self.after[self._loops[-1]]
            case ast.Continue():
                return self.head[self._loops[-1]]
            case ast.Return() | ast.Raise():
                return read(node)
            case ast.Assign():
                return (live - bound(*node.targets)) | read(node)
        return live | read(node)

    def _loop(self, node: ast.For | ast.While, live: Names, reads: Names, binds: Names) -> Names:
        head = self.head.get(node, Names()) | reads | self._block(node.orelse, live)
        self._loops.append(node)
        while True:
            self.head[node] = head
            head |= self._block(node.body, head) - binds
            if head == self.head[node]:
                break
        self._loops.pop()
        return head
