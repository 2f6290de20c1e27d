"""Tellurion's built-in massive bodies in REBOUND, in au, days and units of GM."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import rebound
import reboundx

Array = npt.NDArray[np.float64]

ROOT = Path(__file__).resolve().parents[1]
EPOCH_JD = 2461041.5
KM_PER_AU = 149597870.7
EARTH = 3
MOON = 4


def massive_bodies() -> Array:
    """GM and state of the Sun, planets, Moon and Pluto."""
    text = (ROOT / "core/orbits/built_in_table.h").read_text()
    rows = re.findall(r'", ([^",]+), [^,]+,\s+\{([^}]+)\}', text)[:11]
    return np.array([[gm, *state.split(",")] for gm, state in rows], dtype=float)


def simulation(massive: Array, heliocentric: Array) -> Any:
    sim = rebound.Simulation()
    for gm, x, y, z, vx, vy, vz in massive:
        sim.add(m=gm, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    sim.N_active = len(massive)
    for x, y, z, vx, vy, vz in heliocentric + massive[0, 1:]:
        sim.add(x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    return sim


def add_earth_j2(sim: Any) -> Any:
    """Keep the result for as long as the simulation runs."""
    extras = reboundx.Extras(sim)
    extras.add_force(extras.load_force("gravitational_harmonics"))
    sim.particles[EARTH].params["J2"] = 1.08262539e-3
    sim.particles[EARTH].params["R_eq"] = 6378.1366 / KM_PER_AU
    sim.particles[EARTH].params["Omega"] = rebound.Vec3d(0.003, 0, 1)  # the pole of 2031
    return extras


def states(sim: Any) -> Array:
    result = np.zeros((sim.N, 6))
    sim.serialize_particle_data(xyzvxvyvz=result)
    return result
