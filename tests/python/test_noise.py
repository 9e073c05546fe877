"""A noisy search finds the best mean, and reports it honestly."""

import numpy as np
import pytest

import cladist as cd

MEAN_DEMAND, PRICE, COST = 100.0, 5.0, 1.0
STOCK = {"stock": cd.Real(0, 500)}


def profit(stock, rng):
    return PRICE * min(stock, rng.exponential(MEAN_DEMAND)) - COST * stock


def expected_profit(stock):
    return PRICE * MEAN_DEMAND * (1 - np.exp(-stock / MEAN_DEMAND)) - COST * stock


BEST_PROFIT = expected_profit(MEAN_DEMAND * np.log(PRICE / COST))


def test_it_finds_the_best_mean_and_not_the_best_median():
    """The stock that wins most single draws is the median demand, which earns a quarter less."""
    result = cd.maximize(profit, STOCK, seed=1)
    assert result.reason == "stagnation"
    assert expected_profit(result.x["stock"]) > 0.98 * BEST_PROFIT
    assert "stderr" in repr(result)


def test_the_value_is_unbiased_and_its_error_is_true():
    results = [cd.maximize(profit, STOCK, seed=seed, max_generations=20) for seed in range(100)]
    scores = [(r.fun - expected_profit(r.x["stock"])) / r.stderr for r in results]
    assert abs(np.mean(scores)) < 0.35
    assert 0.75 < np.std(scores) < 1.25


def test_luck_does_not_meet_a_target():
    options = {"seed": 1, "max_generations": 200}
    assert cd.maximize(profit, STOCK, target=BEST_PROFIT + 10, **options).reason == "generations"
    result = cd.maximize(profit, STOCK, target=BEST_PROFIT - 60, **options)
    assert result.reason == "target"
    assert min(result.fun, expected_profit(result.x["stock"])) > BEST_PROFIT - 60


def hazard(x, spread, offset, rng):
    cd.require(x[0] >= rng.normal(1, spread))
    return x[0] + x[1] ** 2 + 0 * np.log(rng.normal(offset, 1))


def test_a_random_constraint_ends_near_its_tail():
    for seed in (1, 3):
        result = cd.minimize(hazard, [(-5, 5)] * 2, {"spread": 0.1, "offset": 99.0}, seed=seed)
        assert result.reason == "stagnation"
        assert 1.15 < result.x[0] < 1.45
        assert abs(result.x[1]) < 0.1


def test_a_rare_nan_is_counted_and_loses_nothing():
    data = {"spread": 0.0, "offset": 2.0}
    result = cd.minimize(hazard, [(-5, 5)] * 2, data, seed=0, max_generations=300)
    assert result.fun == pytest.approx(1, abs=1e-3)
    assert result.nan_count > 0
    assert 0 < result.violation < 0.06


def test_noise_can_be_denied():
    result = cd.maximize(profit, STOCK, seed=1, max_generations=5, noisy=False)
    assert result.stderr is None
    assert result.fun > 2 * BEST_PROFIT


def test_c_source_is_noisy_if_its_code_draws():
    def stderr(body):
        source = f"cld_real objective(cld_candidate c, cld_env env) {{ return c->stock {body}; }}"
        return cd.minimize(
            cd.CObjective(source), STOCK, max_generations=0, seed=1, samples=256
        ).stderr

    assert stderr("/* no rng */ // cld_uniform\n") is None
    assert stderr("/* */+ cld_normal(env)") == pytest.approx(1 / 16, rel=0.2)


@pytest.mark.parametrize("algorithm", ["auto", "de", "ga"])
def test_ask_and_tell_count_every_draw(algorithm):
    rng = np.random.default_rng(1)
    search = cd.Search(
        None, [(-5, 5)] * 2, algorithm=algorithm, noisy=True, seed=1, max_evaluations=5000
    )
    told = 0
    while not search.done:
        rows = search.ask()
        search.tell((rows**2).sum(axis=1) + rng.normal(0, 0.1, len(rows)))
        told += len(rows)
    result = search.result()
    assert 4400 < result.nfev == told <= 5000
    assert result.stderr == pytest.approx(0.1 / 4, rel=0.6)
    assert (result.x**2).sum() < 0.1
    assert abs(result.fun - (result.x**2).sum()) < 0.1
