"""The flood of a century, from yearly peaks of a river: fits by maximum likelihood."""

import numpy as np

import cladist as cd

YEARS = 100


def measure():
    """Make up 120 years of peak flows, in cubic metres a second."""
    return cd.stats.genextreme.rvs(-0.2, loc=900, scale=250, size=120, random_state=3).round()


def akaike(flows, model, free):
    """The lower, the better a model repays its free parameters."""
    return 2 * free - 2 * np.sum(model.logpdf(flows))


def candidates(flows):
    """Yield each fitted model, and how many of its parameters were free."""
    yield cd.stats.genextreme(*cd.stats.genextreme.fit(flows)), 3
    yield cd.stats.genextreme(*cd.stats.genextreme.fit(flows, fc=0)), 2  # Gumbel's distribution
    yield cd.stats.gamma(*cd.stats.gamma.fit(flows, floc=0)), 2


if __name__ == "__main__":
    flows = measure()
    for model, free in sorted(candidates(flows), key=lambda fit: akaike(flows, *fit)):
        values = ", ".join(f"{name} {value:.4f}" for name, value in model.parameters.items())
        print(f"{model.dist.name}: {values}")
        print(f"  AIC {akaike(flows, model, free):.2f}, flood {model.isf(1 / YEARS):.0f}")
