"""The shortest round trip through some capitals: a permutation of names."""

from math import asin, cos, radians, sin, sqrt

import cladist as cd

EARTH_RADIUS = 6371  # km

# Latitude and longitude, in degrees.
CITIES = {
    "Amsterdam": (52.37, 4.90),
    "Athens": (37.98, 23.73),
    "Berlin": (52.52, 13.40),
    "Bern": (46.95, 7.45),
    "Budapest": (47.50, 19.04),
    "Dublin": (53.35, -6.26),
    "Helsinki": (60.17, 24.94),
    "Lisbon": (38.72, -9.14),
    "London": (51.51, -0.13),
    "Madrid": (40.42, -3.70),
    "Oslo": (59.91, 10.75),
    "Paris": (48.86, 2.35),
    "Prague": (50.08, 14.44),
    "Rome": (41.90, 12.50),
    "Warsaw": (52.23, 21.01),
}


def distance(a, b):
    """Along a great circle, by the haversine formula."""
    lat_a, lon_a = map(radians, CITIES[a])
    lat_b, lon_b = map(radians, CITIES[b])
    h = sin((lat_b - lat_a) / 2) ** 2 + cos(lat_a) * cos(lat_b) * sin((lon_b - lon_a) / 2) ** 2
    return 2 * EARTH_RADIUS * asin(sqrt(h))


def length(route):
    return sum(distance(route[i - 1], route[i]) for i in range(len(route)))


if __name__ == "__main__":
    space = {"route": cd.Permutation(CITIES)}
    result = cd.minimize(length, space, seed=1)
    print(f"{result.fun:.1f} km:", ", ".join(result.x["route"]))
