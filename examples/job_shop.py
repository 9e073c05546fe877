"""The job-shop schedule that ends soonest: a permutation with repeated items.

Each job appears once for each of its steps, and its k-th appearance stands for its k-th step. So
every permutation is a valid schedule (Bierwirth's encoding).
"""

import cladist as cd

MACHINES = 4

# The steps of each job, in order, as (machine, hours).
JOBS = [
    [(0, 5), (1, 8), (2, 3), (3, 6)],
    [(1, 4), (0, 7), (3, 5), (2, 4)],
    [(2, 9), (3, 3), (0, 4), (1, 6)],
    [(0, 3), (2, 6), (1, 5), (3, 8)],
    [(3, 7), (1, 2), (2, 8), (0, 5)],
    [(1, 6), (3, 4), (0, 8), (2, 2)],
]


def makespan(order):
    steps_done = [0] * len(JOBS)
    job_free = [0] * len(JOBS)
    machine_free = [0] * MACHINES
    for job in order:
        machine, hours = JOBS[job][steps_done[job]]
        end = max(job_free[job], machine_free[machine]) + hours
        job_free[job] = machine_free[machine] = end
        steps_done[job] += 1
    return max(job_free)


if __name__ == "__main__":
    appearances = [job for job, steps in enumerate(JOBS) for _ in steps]
    result = cd.minimize(makespan, {"order": cd.Permutation(appearances)}, seed=1)
    print(f"makespan {result.fun:.0f}: order", *result.x["order"])
