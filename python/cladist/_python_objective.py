"""An objective in Python: translated to C, with its faults and constraints mapped back."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cladist import compiler
from cladist._identity import Identity, Imprint
from cladist._native import Floats, Handle, c_string, check, lib
from cladist._objective import CObjective, Problem, SourceObjective
from cladist._result import describe
from cladist.errors import EvaluationError, fault_class

# Within these, a scale's reciprocal is a float32 too.
_SCALE_RANGE = 1e-30, 1e30


class PythonObjective(SourceObjective):
    def __init__(
        self,
        problem: Problem,
        function: Callable[..., Any],
        data: Mapping[str, Any],
        operators: Mapping[str, Callable[..., Any]],
        limits: compiler.Limits,
    ) -> None:
        self.translation = made = compiler.translate(
            function, operators, problem.space, data, limits, problem.device.is_gpu
        )
        source = CObjective(
            made.source, scoring=made.scoring, scratch=made.scratch, goals=made.goals
        )
        super().__init__(problem, source, made.data)
        self.operators = made.operators
        self.scales = {name: scale or 1.0 for name, scale in made.constraints.items()}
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

    def _weigh(self, weights: Floats | None = None) -> None:
        if self.scales:
            usual = 1 / np.array(list(self.scales.values()))
            self.set_data(compiler.WEIGHTS, usual if weights is None else weights)

    def _measure_alone(self, name: str, weight: int, measure: Callable[[], Floats]) -> Floats:
        try:
            self._weigh(np.array([float(weight * (other == name)) for other in self.scales]))
            return measure()
        finally:
            self._weigh()

    def fit_scales(self, known: Mapping[str, float], sample: Callable[[], Floats]) -> None:
        """Give each constraint that has no scale its median gap over random candidates.

        `sample` returns their violations. Under a negative weight, a gap counts on either side.
        """
        for name, given in self.translation.constraints.items():
            if given is None and name in known:
                self.scales[name] = known[name]
            elif given is None and len(self.scales) > 1:
                gaps = self._measure_alone(name, -1, sample)
                gaps = gaps[(gaps > _SCALE_RANGE[0]) & (gaps < _SCALE_RANGE[1])]
                self.scales[name] = float(np.median(gaps)) if len(gaps) else 1.0
        self._weigh()

    def violations(self, violation: float, score: Callable[[], Floats]) -> dict[str, float]:
        if len(self.scales) == 1 or not violation > 0:
            return {name: violation * scale for name, scale in self.scales.items()}
        return {name: float(self._measure_alone(name, 1, score)[0]) for name in self.scales}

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
