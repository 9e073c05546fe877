"""Tables and vectors of odd lengths under Oclgrind, which reports any access out of bounds."""

import numpy as np

import cladist.array as xp
from cladist.stats import multivariate_normal


def test_lanes_past_the_end_stay_within_the_rows():
    means = np.arange(15, dtype=np.float32).reshape(3, 5)
    batch = multivariate_normal(xp.asarray(means))
    draws = batch.rvs((7, 3), 1)
    logs = np.asarray(batch.logpdf(draws))
    squares = ((np.asarray(draws) - means) ** 2).sum(-1)
    np.testing.assert_allclose(logs, -(squares + 5 * np.log(2 * np.pi)) / 2, rtol=1e-5)
