"""The searches of a fit: several starts on a thinned sample, and then the best on all of it."""

import math
from collections.abc import Iterator
from importlib import resources
from typing import Any

import numpy as np

from cladist._algorithms.base import Algorithm
from cladist._algorithms.cmaes import CMAES
from cladist._algorithms.de import DE
from cladist._devices import DeviceChoice, open_device
from cladist._native import Floats
from cladist._objective import CObjective
from cladist._search import Search
from cladist._variables import Real
from cladist.stats._fit.axes import Axes
from cladist.stats._fit.families import Kind
from cladist.stats._fit.model import Model
from cladist.stats._fit.sample import Sample

_POINTS = 512  # of the thinned sample
_ISLANDS = 4
_POPULATION, _WHOLE_POPULATION = 12, 64
_MOST_ROUNDS = 8
_MOST_GENERATIONS = 1500
_STEP = 10  # generations between looks at the search
# A search ends when it gains less log likelihood than this in some steps. The second is for large
# sums, whose rounding is more than the first.
_GAIN, _RELATIVE_GAIN = 1e-8, 1e-13
_PATIENCE, _WHOLE_PATIENCE = 5, 15
_SIGMAS = 10.0 ** np.arange(-2, -14, -0.5)
_HOST_TERMS = 1 << 20  # densities in one call
_FLOAT32_SLACK = 1e-6  # of a gene's range, so that rounding cannot keep it from a bound


def _objective(model: Model) -> CObjective:
    name, count = model.dist.name, len(model.kinds)
    placement = ["0"] if model.dist.is_discrete else ["0", "1"]
    arguments = ", ".join([*(f"(shapes)[{i}]" for i in range(count)), *placement])
    lines = [
        f"#include <cladist/math/{name}.h>",
        f"#define SHAPES {count}",
        f"#define DIST(part) cld_{name}_##part",
        f"#define STANDARD(shapes) cld_{name}_prepare({arguments})",
        f"#define LOG_DENSITY cld_{name}_dist_log{'pmf' if model.dist.is_discrete else 'pdf'}",
        f"#define IS_PERIODIC {model.is_periodic:d}",
        f"#define HAS_FREE_ENDS {Kind.END in model.kinds:d}",
        resources.files(__package__).joinpath("likelihood.cl").read_text("utf-8"),
    ]
    return CObjective("\n".join(lines), scoring="group")


class Climber:
    def __init__(self, model: Model, rows: Floats, seed: int | None, device: DeviceChoice) -> None:
        self._model, self._rows, self._seed, self._device = model, rows, seed, device
        self._axes = Axes(model, rows[:_ISLANDS])
        self._has_float64 = open_device(device)[0].has_float64

    def run(self) -> Floats:
        """Return the best row. Searches follow each other, since one can stall on a thin ridge."""
        sample = self._model.sample
        thinned = sample.thinned(_POINTS, self._model.dist.is_discrete)
        genes, best = self._axes.genes(self._rows), -math.inf
        for round_ in range(_MOST_ROUNDS):
            genes, value = self._climb(thinned, genes, round_)
            if not value > best + 100 * _tolerance(value):
                break
            best = value
        if thinned is not sample:
            genes, _ = self._climb(sample, genes, _MOST_ROUNDS)
        row: Floats = self._axes.rows(genes)[0]
        return row

    def _sigma(self, sample: Sample, genes: Floats, loss: float) -> float:
        """Return the longest step, as a share of the ranges, that loses little along every axis."""
        low, high = self._axes.bounds
        sample = sample.thinned(_POINTS // 4, self._model.dist.is_discrete)
        here = self._model.log_likelihood(self._axes.rows(genes[None]), sample)[0]
        for sigma in _SIGMAS:
            steps = np.diag(sigma * (high - low))
            trials = np.clip(genes + np.concatenate([steps, -steps]), low, high)
            scores = self._model.log_likelihood(self._axes.rows(trials), sample)
            if not (scores.reshape(2, -1).max(axis=0) < here - loss).any():
                break
        return float(sigma)

    def _plan(self, sample: Sample, genes: Floats, round_: int) -> tuple[Algorithm, int, Floats]:
        """Return the algorithm, the population and the starts."""
        sigma = self._sigma(sample, genes[0], 1 if round_ else sample.count / 10)
        if not self._axes.has_whole:
            starts = genes[:_ISLANDS]
            return CMAES(sigma=sigma, islands=len(starts)), _POPULATION, starts
        # Each whole value has a peak of its own, which a population can compare.
        low, high = self._axes.bounds
        noise = np.random.default_rng(round_).standard_normal((_WHOLE_POPULATION, len(low)))
        sizes = np.geomspace(sigma, _SIGMAS[0], _WHOLE_POPULATION)[:, None] * (high - low)
        starts = np.concatenate([genes, np.clip(genes[0] + noise * sizes, low, high)[len(genes) :]])
        return DE(islands=1), _WHOLE_POPULATION, starts

    def _climb(self, sample: Sample, genes: Floats, round_: int) -> tuple[Floats, float]:
        algorithm, population, starts = self._plan(sample, genes, round_)
        steps = (self._steps_on_device if self._has_float64 else self._steps_on_host)(
            sample, starts, algorithm=algorithm, population=population
        )
        patience = _WHOLE_PATIENCE if self._axes.has_whole else _PATIENCE
        values: list[float] = []
        for _ in range(_MOST_GENERATIONS // _STEP):
            best, value = next(steps)
            values.append(value)
            if len(values) > patience and value <= values[-1 - patience] + _tolerance(value):
                break
        return best[None], value

    def _search(
        self,
        objective: CObjective | None,
        data: Any,
        bounds: Floats,
        starts: Floats,
        **options: Any,
    ) -> Search:
        low, high = bounds
        return Search(
            objective,
            {"genes": Real(low, high, size=len(low))},
            data,
            directions="max",
            seed=self._seed,
            device=self._device,
            init=[{"genes": start} for start in starts],
            progress=False,
            **options,
        )

    def _steps_on_device(
        self, sample: Sample, starts: Floats, **options: Any
    ) -> Iterator[tuple[Floats, float]]:
        """Yield the best genes and their log likelihood after each step."""
        model = self._model
        data = self._axes.data() | {
            "values": sample.values,
            "weights": sample.weights,
            "count": sample.count,
            "anchor": model.anchor,
            "narrowest": model.narrowest,
            "cover": model.cover,
            "is_scale_free": model.is_scale_free,
            "is_end": [*model.is_end, False],
        }
        search = self._search(_objective(model), data, self._axes.bounds, starts, **options)
        while True:
            result = search.step(_STEP)
            yield result.x["genes"], result.fun if result.feasible else -math.inf

    def _steps_on_host(
        self, sample: Sample, starts: Floats, **options: Any
    ) -> Iterator[tuple[Floats, float]]:
        """Likewise without doubles. A search would exploit the rounding of a likelihood in float32,
        so the host scores it. Genes and scores count from the first start's, to keep their digits.
        """
        model, (low, high), centre = self._model, self._axes.bounds, starts[0]
        base = float(model.log_likelihood(self._axes.rows(centre[None]), sample)[0])
        base = base if math.isfinite(base) else 0.0
        slack = _FLOAT32_SLACK * (high - low)
        bounds = np.array([low - slack, high + slack]) - centre
        search = self._search(
            None, None, bounds, starts - centre, patience=_MOST_GENERATIONS + 1, **options
        )
        at_once = max(_HOST_TERMS // len(sample.values), 1)
        while True:
            for _ in range(_STEP):
                rows = self._axes.rows(centre + search.ask()["genes"])
                parts = np.split(rows, range(at_once, len(rows), at_once))
                scores = np.concatenate([model.log_likelihood(part, sample) for part in parts])
                search.tell(scores - base, model.violation(rows))
            result = search.result()
            genes = np.clip(centre + result.x["genes"], low, high)
            yield genes, base + result.fun if result.feasible else -math.inf


def _tolerance(value: float) -> float:
    return max(_GAIN, _RELATIVE_GAIN * abs(value)) if math.isfinite(value) else 0.0
