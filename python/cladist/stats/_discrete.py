"""The discrete distributions, and what their docstrings say."""

from cladist.stats._distribution import Discrete

bernoulli = Discrete(
    "bernoulli",
    "The Bernoulli distribution.",
    "p for k = 1, and 1 - p for k = 0",
    p=("The probability of success, from 0 to 1.", 0.3),
)
betabinom = Discrete(
    "betabinom",
    "The beta-binomial distribution.",
    "C(n, k) * B(k + a, n - k + b) / B(a, b),  0 <= k <= n",
    n=("The trials, whole and at least 0.", 12),
    a=("Above 0.", 2),
    b=("Above 0.", 3),
)
binom = Discrete(
    "binom",
    "The binomial distribution.",
    "C(n, k) * p**k * (1 - p)**(n - k),  0 <= k <= n",
    n=("The trials, whole and at least 0.", 20),
    p=("The probability of success, from 0 to 1.", 0.4),
)
geom = Discrete(
    "geom",
    "The geometric distribution, of the trials up to and with the first success.",
    "p * (1 - p)**(k - 1),  k >= 1",
    p=("The probability of success, above 0 and at most 1.", 0.25),
)
hypergeom = Discrete(
    "hypergeom",
    "The hypergeometric distribution, of the marked items in a sample.",
    "C(n, k) * C(M - n, N - k) / C(M, N),  max(0, n + N - M) <= k <= min(n, N)",
    M=("All items, a whole number.", 50),
    n=("The marked items, whole and from 0 to M.", 20),
    N=("The items drawn without replacement, whole and from 0 to M.", 12),
)
nbinom = Discrete(
    "nbinom",
    "The negative binomial distribution, of the failures before success number n.",
    "C(k + n - 1, k) * p**n * (1 - p)**k,  k >= 0",
    n=("The successes, above 0. It need not be whole.", 5),
    p=("The probability of success, above 0 and at most 1.", 0.4),
)
poisson = Discrete(
    "poisson",
    "The Poisson distribution.",
    "exp(-mu) * mu**k / k!,  k >= 0",
    mu=("The mean, at least 0.", 4),
)
randint = Discrete(
    "randint",
    "The uniform distribution over whole numbers.",
    "1 / (high - low),  low <= k < high",
    low=("The least value, a whole number.", 1),
    high=("One more than the greatest value.", 7),
)
skellam = Discrete(
    "skellam",
    "The Skellam distribution, of a difference of Poisson variables.",
    "exp(-mu1 - mu2) * (mu1 / mu2)**(k/2) * I(abs(k), 2 * sqrt(mu1 * mu2)),\n"
    "with the modified Bessel function I",
    mu1=("The mean of the first, above 0.", 6),
    mu2=("The mean of the second, above 0.", 2),
)
zipf = Discrete(
    "zipf", "The Zipf or zeta distribution.", "1 / (k**a * zeta(a)),  k >= 1", a=("Above 1.", 2.5)
)
