"""Tellurion's built-in massive bodies in REBOUND, in au, days and units of GM."""

import ctypes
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


def add_figures(sim: Any) -> None:
    """Earth's J2 on every body, and the Moon's figure and tidal recession.

    Add no particle afterwards: that moves them all in memory.
    """
    size = ctypes.sizeof(rebound.Particle)
    memory = (ctypes.c_char * (size * sim.N)).from_address(ctypes.addressof(sim.particles[0]))

    def view(field: Any, width: int) -> Array:
        return np.ndarray((sim.N, width), float, memory, field.offset, (size, 8))

    position = view(rebound.Particle.x, 3)
    acceleration = view(rebound.Particle.ax, 3)
    gm = view(rebound.Particle.m, 1)
    j2 = 1.5 * 1.08262539e-3 * (6378.1366 / KM_PER_AU) ** 2
    pair_gm = gm[EARTH, 0] + gm[MOON, 0]
    figure = pair_gm * (1.5 * 2.0321e-4 + 9 * 2.238e-5) * (1738 / KM_PER_AU) ** 2
    tide = np.radians(26 / 3600) / 36525**2 / 3 * (384400 / KM_PER_AU) ** 8
    tilt = np.radians(84381.448 / 3600)
    along_orbit = np.cross(np.eye(3), [0, -np.sin(tilt), np.cos(tilt)])

    def force(_: Any) -> None:
        precession = np.radians(2004.19 / 3600) * (0.26 + sim.t / 36525)
        pole = np.array([np.sin(precession), 0, np.cos(precession)])
        offset = position - position[EARTH]
        square, z = np.sum(offset**2, axis=1, keepdims=True), offset @ pole[:, None]
        square[EARTH] = 1
        field = j2 / square**2.5 * ((5 * z * z / square - 1) * offset - 2 * z * pole)
        lunar = tide / square[MOON] ** 4 * (along_orbit @ offset[MOON])
        field[MOON] += (lunar - figure / square[MOON] ** 2.5 * offset[MOON]) / pair_gm
        acceleration[:] += gm[EARTH] * field
        acceleration[EARTH] -= gm[:, 0] @ field

    sim.additional_forces = force


def states(sim: Any) -> Array:
    result = np.zeros((sim.N, 6))
    sim.serialize_particle_data(xyzvxvyvz=result)
    return result
