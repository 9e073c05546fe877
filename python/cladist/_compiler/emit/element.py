"""Prints a function of one element, as sources for the tensors' custom elementwise node."""

import hashlib
import re
from collections.abc import Mapping

from cladist._compiler import ir
from cladist._compiler.emit.function import Blocks, Function
from cladist._compiler.emit.memory import Memory

RNG_HEADER = "#include <cladist/math/rng.h>\n"


def precision(is_single: bool) -> dict[str, str]:
    """What an objective's program defines for its precision. Here each function has its own."""
    bits = 32 if is_single else 64
    return {
        "cld_real": "float" if is_single else "double",
        "CLD_REAL_EPSILON": "FLT_EPSILON" if is_single else "DBL_EPSILON",
        "cld_rng_uniform": f"cld_rng_uniform_f{bits}",
        "cld_rng_normal": f"cld_rng_normal_f{bits}",
        "CLD_DATA": "global const",
    }


class ElementFunction(Function):
    """It leaves its results in `env`, and returns 0 or the code of a fault."""

    def __init__(
        self, body: list[ir.Stmt], memory: Memory, faults: list[ir.Cause], is_single: bool
    ) -> None:
        super().__init__(body, memory, faults, returns=True, by_group=False, in_lanes=False)
        self._give_up = "return 0;"
        # The kernel around it may hold doubles, and then a plain literal or name means those.
        self._printer.is_suffixed = is_single

    def _Return(self, statement: ir.Return, tail: Blocks) -> None:
        for at, value in enumerate(statement.values):
            self._line(f"env->result_{at} = {self._code(value)};")
        self._line("return 0;")

    def _leave_with_fault(self, code: int, note: str) -> None:
        self._line(f"return {code}; {note}")


def _guarded(name: str, text: str) -> str:
    return f"#ifndef {name.upper()}\n#define {name.upper()}\n{text}#endif\n"


class Sources:
    """Every name that they define holds a digest of their text, so any can share a kernel.

    `inputs` and `results` have the C type of each member of `env`, in order. With `is_keyed` the
    first argument is the key of the element's random stream. Otherwise the last one is the stream.
    """

    def __init__(
        self,
        functions: str,
        inputs: Mapping[str, str],
        results: list[str],
        *,
        is_single: bool,
        is_random: bool,
        is_keyed: bool,
        includes: str,
    ) -> None:
        parameters = [f"{type} {name}" for name, type in inputs.items()]
        stream = ["cld_rng *rng"] * is_random
        members = parameters + stream + [f"{type} result_{at}" for at, type in enumerate(results)]
        struct = "".join(f"    {member};\n" for member in members)
        shared = f"typedef struct {{\n{struct}}} py_env;\n\n{functions}"
        self._parameters = ", ".join(
            ["ulong key", *parameters] if is_keyed else parameters + stream
        )
        values = [*inputs, *["&stream" if is_keyed else "rng"] * is_random]
        self._start = "    cld_rng stream = cld_rng_start(key, 0, 0, 0);\n" * is_keyed
        self._start += f"    py_env env = {{{', '.join(values) or 0}}};\n"

        self._words = precision(is_single)
        digest = hashlib.sha256(f"{shared}{self._parameters}{is_single}".encode()).hexdigest()
        self._prefix = f"py_{digest[:24]}_"
        self._shared = RNG_HEADER * is_random + includes
        self._shared += _guarded(self._prefix, self._spelled(shared))

    def _spelled(self, text: str) -> str:
        """No name of the user's has one of these forms."""
        text = re.sub(r"\bpy_", self._prefix, text)
        return re.sub(r"\b(cld|CLD)_\w+", lambda word: self._words.get(word[0], word[0]), text)

    def _entry(self, type: str, role: str, value: str) -> tuple[str, str]:
        head = f"static inline {type} py_{role}({self._parameters or 'void'})"
        text = self._spelled(f"{head} {{\n{self._start}    return {value};\n}}\n")
        name = self._prefix + role
        return name, self._shared + _guarded(name, text)

    def of_result(self, at: int, type: str) -> tuple[str, str]:
        """Return the name and the source of one result. A fault makes a real NaN."""
        failed = "(cld_real)NAN" if type == "cld_real" else "0"
        return self._entry(type, f"{type}_{at}", f"py_element(&env) ? {failed} : env.result_{at}")

    def of_fault(self) -> tuple[str, str]:
        return self._entry("int", "fault", "py_element(&env)")
