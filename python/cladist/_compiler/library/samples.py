"""Summaries of a sample, by which a simulation is compared with data."""

from typing import Any

import numpy as np

from cladist._compiler.infer.registry import recipe
from cladist._compiler.library.primitives import forbid, pinned


@recipe(np.digitize)
def _digitize(x: Any, bins: Any, right: Any = False) -> Any:
    edges = np.array(bins)
    forbid(np.any(edges[1:] < edges[:-1]), "np.digitize() takes only ascending bins here")
    return np.searchsorted(edges, x, "left") if right else np.searchsorted(edges, x, "right")


def _edges(values: Any, bins: Any, span: Any) -> Any:
    if np.ndim(bins) > 0:
        return np.array(bins)
    low, high = (np.min(values), np.max(values)) if span is None else span
    margin = 0.5 if low == high else 0.0
    return np.linspace(low - margin, high + margin, pinned(bins) + 1)


@recipe(np.histogram)
def _histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    values = np.array(np.ravel(a))
    edges = _edges(values, bins, range)
    forbid(np.any(edges[1:] < edges[:-1]), "the bins of np.histogram() must ascend")
    counts = np.zeros(len(edges) - 1, int if weights is None else float)
    for at, value in enumerate(values):
        if edges[0] <= value <= edges[-1]:
            place = np.searchsorted(edges[1:-1], value, "right")
            counts[place] += 1 if weights is None else np.ravel(weights)[at]
    return counts / np.diff(edges) / np.sum(counts) if density else counts, edges


@recipe(np.cov)
def _cov(m: Any, y: Any = None, *, ddof: Any = 1) -> Any:
    rows = np.array(np.vstack((m,) if y is None else (m, y)), float)
    centred = rows - rows.mean(1, keepdims=True)
    return np.squeeze(centred @ centred.T / (rows.shape[1] - ddof))


@recipe(np.corrcoef)
def _corrcoef(x: Any, y: Any = None) -> Any:
    covariance = np.cov(x, y)
    spread = np.sqrt(np.diag(covariance))
    return np.clip(covariance / spread[:, None] / spread, -1, 1)


@recipe(np.nanmean)
def _nanmean(a: Any, axis: Any = None) -> Any:
    return np.nansum(a, axis) / np.sum(~np.isnan(a), axis, float)
