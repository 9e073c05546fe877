"""An objective in Python: translated to C, with its faults and constraints mapped back."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cladist import _compiler
from cladist._errors import EvaluationError
from cladist._faults import fault_class
from cladist._native import Floats, Handle, c_string, check, lib
from cladist._objective import CObjective, Problem, SourceObjective
from cladist._result import describe

# Within these, a scale's reciprocal is a float32 too.
_SCALE_RANGE = 1e-30, 1e30


def _median(values: Floats) -> float:
    """NumPy's takes ten times as long, and at first imports its masked arrays."""
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


class PythonObjective(SourceObjective):
    def __init__(
        self,
        problem: Problem,
        function: Callable[..., Any],
        data: Mapping[str, Any],
        operators: Mapping[str, Callable[..., Any]],
        limits: _compiler.Limits,
    ) -> None:
        from cladist._identity import Identity, Imprint  # Like the compiler, it loads slowly.

        self.translation = made = _compiler.translate(
            function, operators, problem.space, data, limits, problem.device.is_gpu
        )
        source = CObjective(
            made.source, scoring=made.scoring, scratch=made.scratch, goals=made.goals
        )
        super().__init__(problem, source, made.data)
        self.operators = made.operators
        self.scales = {name: scale or 1.0 for name, scale in made.constraints.items()}
        self._weights: list[float] = []
        self._weigh()
        self._identity = Identity({"objective": function, **operators}, problem.space, data)
        self._imprint = Imprint(made, problem.device.is_gpu)

    def identify(self, search: Handle, note: str = "") -> None:
        texts, imprint = self._identity.texts, self._imprint.texts
        own = {"scales": list(self.scales.values()), "identity": texts, "imprint": imprint}
        # Where the same compiler made both programs, those are the better witness.
        with suppress(ValueError, KeyError, TypeError):
            saved = json.loads(note)
            if saved["imprint"][0] == imprint[0] and not self._identity.has_sets:
                parts = zip(saved["identity"], saved["imprint"][1:], imprint[1:], strict=True)
                texts = [text if theirs == ours else "other" for text, theirs, ours in parts]
        check(lib.cld_search_set_identity(search, *map(c_string, texts)))
        check(lib.cld_search_set_note(search, c_string(json.dumps(own))))

    def scales_in(self, note: str) -> dict[str, float]:
        """Return those that a checkpoint's note holds, or none if it is of another problem."""
        try:
            return dict(zip(self.scales, map(float, json.loads(note)["scales"]), strict=True))
        except (ValueError, KeyError, TypeError):
            return {}

    def use_scales(self, scales: Mapping[str, float]) -> None:
        self.scales |= scales
        self._weigh()

    def _weigh(self, weights: list[float] | None = None) -> None:
        weights = weights or [1 / scale for scale in self.scales.values()]
        if weights != self._weights:
            self.set_data(_compiler.WEIGHTS, np.array(weights))
            self._weights = weights

    def _measure_alone(
        self, names: Iterable[str], weight: float, measure: Callable[[], Floats]
    ) -> dict[str, Floats]:
        """Measure under each of those constraints in turn, with no weight on the others."""
        found = {}
        try:
            for name in names:
                self._weigh([weight if other == name else 0.0 for other in self.scales])
                found[name] = measure()
        except BaseException:
            self._weigh()
            raise
        return found

    @property
    def has_open_scales(self) -> bool:
        """Whether `fit_scales` has any to find. A lone constraint needs none."""
        given = self.translation.constraints.values()
        return len(given) > 1 and None in given

    def fit_scales(self, known: Mapping[str, float], sample: Callable[[], Floats]) -> None:
        """Give each constraint that has no scale its median gap over random candidates.

        `sample` returns their violations. Under a negative weight, a gap counts on either side.
        """
        names = [name for name, given in self.translation.constraints.items() if given is None]
        self.scales |= {name: known[name] for name in names if name in known}
        unknown = [name for name in names if name not in known and self.has_open_scales]
        for name, gaps in self._measure_alone(unknown, -1.0, sample).items():
            usable = gaps[(gaps > _SCALE_RANGE[0]) & (gaps < _SCALE_RANGE[1])]
            self.scales[name] = _median(usable) if len(usable) else 1.0
        self._weigh()

    def violations(self, violation: float, score: Callable[[], Floats]) -> dict[str, float]:
        if len(self.scales) == 1 or not violation > 0:
            return {name: violation * scale for name, scale in self.scales.items()}
        found = self._measure_alone(self.scales, 1.0, score)
        self._weigh()
        return {name: float(amounts[0]) for name, amounts in found.items()}

    def explain(self, error: EvaluationError, code: int, row: Floats) -> EvaluationError:
        faults = self.translation.faults
        if code > len(faults):
            return super().explain(error, code, row)
        cause, message, where = faults[code - 1]
        candidate = self.problem.space.decode(row)
        shown = describe(candidate).replace("\n", "\n    ")
        error = fault_class(cause)(f"{where.report(message)}\nThe candidate:\n    {shown}")
        error.candidate, error.filename, error.lineno = candidate, where.file, where.line
        return error
