"""All distributions, and valid shapes for each."""

import cladist as cd

ALL = [thing for thing in vars(cd.stats).values() if isinstance(thing, cd.stats.Distribution)]


def example(dist):
    return dict(zip(dist.shapes, dist._example, strict=False))
