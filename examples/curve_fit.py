"""Fitting a damped oscillation to noisy readings: real variables, and a long loop over data."""

import numpy as np

import cladist as cd

SPACE = {
    "amplitude": cd.Real(0, 10),
    "decay": cd.Real(0.01, 10, log=True),
    "frequency": cd.Real(0, 20),
    "phase": cd.Real(-np.pi, np.pi),
}


def model(t, amplitude, decay, frequency, phase):
    return amplitude * np.exp(-decay * t) * np.cos(frequency * t + phase)


def rms_error(amplitude, decay, frequency, phase, times, readings):
    total = 0.0
    for i in cd.prange(len(times)):  # a GPU shares these turns out among threads
        total += (model(times[i], amplitude, decay, frequency, phase) - readings[i]) ** 2
    return np.sqrt(total / len(times))


def measure():
    times = np.linspace(0, 6, 300)
    noise = np.random.default_rng(0).normal(0, 0.1, len(times))
    return {"times": times, "readings": model(times, 2.5, 0.4, 7.0, 0.8) + noise}


if __name__ == "__main__":
    result = cd.minimize(rms_error, SPACE, data=measure(), max_generations=200, seed=1)
    print(f"rms error {result.fun:.6f}")
    for name, value in result.x.items():
        print(f"{name} {value:.4f}")
