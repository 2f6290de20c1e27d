"""Tellurion's built-in massive bodies in REBOUND, in au, days and units of GM."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import rebound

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


def add_earth_j2(sim: Any) -> None:
    """Between the Earth and the Moon, the only pair for which it matters, about the pole of 2031.

    Add no particle afterwards: that moves them all in memory.
    """
    pole = np.array([0.003, 0, 1]) / np.hypot(0.003, 1)
    strength = 1.5 * 1.08262539e-3 * (6378.1366 / KM_PER_AU) ** 2
    earth, moon = sim.particles[EARTH], sim.particles[MOON]

    def force(_: Any) -> None:
        offset = np.array([moon.x - earth.x, moon.y - earth.y, moon.z - earth.z])
        square, z = offset @ offset, offset @ pole
        x, y, z = strength / square**2.5 * ((5 * z * z / square - 1) * offset - 2 * z * pole)
        for body, gm in ((moon, earth.m), (earth, -moon.m)):
            body.ax += gm * x
            body.ay += gm * y
            body.az += gm * z

    sim.additional_forces = force


def states(sim: Any) -> Array:
    result = np.zeros((sim.N, 6))
    sim.serialize_particle_data(xyzvxvyvz=result)
    return result
