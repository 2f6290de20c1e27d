#!/usr/bin/env python3
"""Time `tellurion propagate --device cpu` beside REBOUND's WHFast, on the same belt asteroids.

Each error is that of the integrator alone, against IAS15 with the same forces. Tellurion is timed
with relativity, and its error is taken without, which IAS15 lacks.
Needs the PyPI packages h5py, numpy and rebound.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from rebound_system import (
    EARTH,
    EPOCH_JD,
    KM_PER_AU,
    MOON,
    ROOT,
    Array,
    add_figures,
    massive_bodies,
    simulation,
    states,
)

SAMPLE = 100


def cpu_seconds(command: list[Any]) -> float:
    """Of the whole process, with all its threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([str(word) for word in command], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def read_states(path: Path) -> Array:
    with h5py.File(path) as file:
        return np.hstack(
            [file["bodies"][key][()].reshape(-1, 3) for key in ("position", "velocity")]
        )


def sun_and_planets() -> Array:
    """The Earth and the Moon as one body, and no Pluto."""
    bodies = massive_bodies()[:10]
    pair = bodies[[EARTH, MOON]]
    bodies[EARTH] = [pair[:, 0].sum(), *np.average(pair[:, 1:], axis=0, weights=pair[:, 0])]
    return np.delete(bodies, MOON, axis=0)


def final_sample(sim: Any, days: float) -> Array:
    sim.integrate(days)
    end = states(sim)
    sample: Array = end[sim.N_active : sim.N_active + SAMPLE] - end[0]
    return sample


def report(name: str, body_years: float, seconds: float, result: Array, truth: Array) -> None:
    errors = np.linalg.norm(result[:, :3] - truth[:, :3], axis=1) * KM_PER_AU
    print(
        f"{name}: {seconds:.1f} CPU s, {body_years / seconds:.3g} body-years per CPU s; "
        f"error median {np.median(errors):.3g} km, worst {errors.max():.3g} km"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=ROOT / "build/bin/tellurion")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--years", type=float, default=100)
    options = parser.parse_args()
    days = options.years * 365.25

    with tempfile.TemporaryDirectory() as folder:
        belt, sample, out = (Path(folder) / f"{name}.h5" for name in ("belt", "sample", "out"))
        for path, count in ((belt, options.count), (sample, min(SAMPLE, options.count))):
            generate = ["generate", "orbits", "--population", "belt", "--count", count, "-o", path]
            cpu_seconds([options.program, *generate])
        start = read_states(belt)
        propagate = [options.program, "propagate", "--to", f"JD{EPOCH_JD + days}", "-o", out]
        propagate += ["--device", "cpu", "--center", "Sun", "--set", "orbits.massive_asteroids=off"]
        our_seconds = cpu_seconds([*propagate, belt])
        cpu_seconds([*propagate, sample, "--set", "orbits.relativity=off"])
        ours = read_states(out)[11:]

    whfast = simulation(sun_and_planets(), start)
    whfast.integrator = "whfast"
    whfast.integrator.safe_mode = 0
    whfast.dt = 4
    began = time.process_time()
    theirs = final_sample(whfast, days)
    their_seconds = time.process_time() - began

    same_forces = simulation(massive_bodies(), start[:SAMPLE])
    add_figures(same_forces)
    body_years = options.count * options.years
    report("Tellurion", body_years, our_seconds, ours, final_sample(same_forces, days))
    truth = final_sample(simulation(sun_and_planets(), start[:SAMPLE]), days)
    report("WHFast", body_years, their_seconds, theirs, truth)
    print(f"Tellurion is {their_seconds / our_seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
