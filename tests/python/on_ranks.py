"""What each rank does in test_comm.py. Rank 0 prints what all have returned, as a pickle."""

import os
import pickle
import signal
import sys

import numpy as np
from lasting import DATA, SPACE, both, fenced
from mpi4py import MPI

import cladist as cd

WORLD = MPI.COMM_WORLD
RANK = WORLD.Get_rank()
OPTIONS = {"comm": WORLD, "migration_every": 5}


def off_centre(x, n):
    assert x @ x > 0
    return n


def failure(call):
    try:
        call()
    except cd.Error as error:
        return str(error)
    return None


def everything(folder):
    found = {}
    found["seeded"] = [cd.minimize(fenced, SPACE, DATA, seed=1, **OPTIONS) for _ in range(2)]
    found["unseeded"] = cd.minimize(fenced, SPACE, DATA, max_evaluations=20_000, **OPTIONS)
    found["free"] = cd.minimize(fenced, SPACE, DATA, asynchronous=True, target=18.001, **OPTIONS)
    search = cd.Search(both, SPACE, DATA, seed=1, topology="all", **OPTIONS)
    found["front"] = search.step(12), search.population
    cities = np.random.default_rng(1).uniform(0, 1000, (150, 2))
    files = {"report": f"{folder}/report.html", "log": f"{folder}/log.csv"}
    found["tour"] = cities, cd.tsp(cities, max_generations=12, **files, **OPTIONS)

    def stop(result):
        return RANK == 2 and result.nit >= 7

    found["stopped"] = cd.minimize(fenced, SPACE, DATA, callback=stop, max_time=200, **OPTIONS)
    pair = WORLD.Split(RANK // 2)
    found["split"] = cd.minimize(fenced, SPACE, DATA, comm=pair, max_generations=3)
    start = {"x": [0, 0, 0], "n": 50} if RANK == 2 else None
    try:
        cd.Search(off_centre, SPACE, init=start, comm=WORLD).step(0)
    except AssertionError as error:
        found["fault"] = error.candidate["n"]
    found["failures"] = [
        failure(lambda: cd.Search(fenced, SPACE, {"aim": [RANK // 2, 0, 0]}, comm=WORLD)),
        failure(lambda: cd.Search(fenced, SPACE, DATA, seed=-(RANK == 1), comm=WORLD)),
        failure(lambda: cd.Search(fenced, SPACE, DATA, log=f"{folder}/absent/log", comm=WORLD)),
        failure(lambda: cd.Search(None, SPACE, comm=WORLD)),
    ]
    return found


def until(path, generations, fatal=-1):
    """Rank 1 is killed at the generation `fatal`."""

    def die(result):
        if RANK == 1 and result.history.generation[-1] == int(fatal):
            os.kill(os.getpid(), signal.SIGKILL)

    path = path if RANK == 0 else None
    options = {"checkpoint": path, "checkpoint_every": 0, "max_generations": int(generations)}
    search = cd.Search(fenced, SPACE, DATA, seed=1, callback=die, **options, **OPTIONS)
    return search.step(0).nit, search.run()


if __name__ == "__main__":
    returned = WORLD.gather(globals()[sys.argv[1]](*sys.argv[2:]))
    if RANK == 0:
        print(pickle.dumps(returned).hex())
