#!/usr/bin/env python3
"""Write tests/fixtures/orbits from REBOUND's IAS15: Tellurion's forces, without relativity.

Needs the PyPI packages numpy, scipy and rebound.
"""

import numpy as np
import rebound
from rebound_system import (
    EARTH,
    EPOCH_JD,
    KM_PER_AU,
    ROOT,
    Array,
    add_figures,
    massive_bodies,
    simulation,
    states,
)
from scipy.interpolate import CubicHermiteSpline

DAYS = 3652.5
WITHIN_AU = 0.05
FOLDER = ROOT / "tests/fixtures/orbits"


def draw(count: int, q: tuple[float, float], e: tuple[float, float], tilt: float) -> Array:
    """Heliocentric ICRF states, rounded to what the fixture keeps."""
    random = np.random.default_rng(count)
    sim = rebound.Simulation()
    sim.add(m=massive_bodies()[0, 0])
    for _ in range(count):
        eccentricity = random.uniform(*e)
        node, peri, anomaly = random.uniform(0, 2 * np.pi, 3)
        axis = random.uniform(*q) / (1 - eccentricity)
        inclination = random.rayleigh(np.radians(tilt))
        sim.add(a=axis, e=eccentricity, inc=inclination, Omega=node, omega=peri, M=anomaly)
    sim.rotate(rebound.Rotation(angle=np.radians(84381.448 / 3600), axis=[1, 0, 0]))
    return np.round(states(sim)[1:], 8)


def aim_at_earth(count: int) -> Array:
    """Heliocentric states of bodies that pass the Earth at 0.0005 to 0.08 au."""
    random = np.random.default_rng(count)
    sim = simulation(massive_bodies(), np.zeros((0, 6)))
    for time in np.sort(random.uniform(0, DAYS, count))[::-1]:
        sim.integrate(time)
        across, along = np.linalg.qr(random.normal(size=(3, 2)))[0].T
        distance_au = np.exp(random.uniform(np.log(5e-4), np.log(0.08)))
        escape = np.sqrt(2 * sim.particles[EARTH].m / distance_au)
        speed = np.hypot(escape, random.uniform(0.002, 0.008))
        offset = np.hstack([across * distance_au, along * speed])
        x, y, z, vx, vy, vz = states(sim)[EARTH] + offset
        sim.add(x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    sim.integrate(0)
    start: Array = states(sim)[11:] - states(sim)[0]
    return np.round(start, 8)


def write(name: str, header: str, rows: Array, formats: list[str]) -> None:
    np.savetxt(FOLDER / name, rows, formats, ",", header=header, comments="")


def belt() -> None:
    start = draw(100, (1.8, 2.7), (0.01, 0.22), 7)
    sim = simulation(massive_bodies(), start)
    add_figures(sim)
    sim.integrate(DAYS)
    end = states(sim)
    rows = np.hstack([start, (end[11:] - end[0])[:, :3]])
    write("ias15_belt.csv", "x,y,z,vx,vy,vz,end_x,end_y,end_z", rows, ["%.8f"] * 6 + ["%.13f"] * 3)


def near_earth() -> None:
    start = np.vstack([draw(80, (0.3, 1.03), (0.05, 0.7), 3), aim_at_earth(120)])
    sim = simulation(massive_bodies(), start)
    add_figures(sim)
    found = []
    before = np.zeros_like(start)
    while sim.t < DAYS:
        began = sim.t
        sim.dt = min(sim.dt, 0.75)  # or the cubic below would be kilometres out
        sim.steps(1)
        everything = states(sim)
        now = everything[11:] - everything[EARTH]
        rates = [np.sum(s[:, :3] * s[:, 3:], axis=1) for s in (before, now)]
        is_near = np.linalg.norm(now[:, :3], axis=1) < 2 * WITHIN_AU
        for body in np.flatnonzero((rates[0] < 0) & (rates[1] >= 0) & is_near):
            ends = np.array([before[body], now[body]])
            path = CubicHermiteSpline([began, sim.t], ends[:, :3], ends[:, 3:])
            fine = np.linspace(began, sim.t, 20001)
            distances = np.linalg.norm(path(fine), axis=1)
            if distances.min() <= WITHIN_AU and fine[distances.argmin()] <= DAYS:
                found.append(
                    [body, EPOCH_JD + fine[distances.argmin()], distances.min() * KM_PER_AU]
                )
        before = now
    write("ias15_near_earth.csv", "x,y,z,vx,vy,vz", start, ["%.8f"] * 6)
    rows = np.array(sorted(found))
    write("ias15_approaches.csv", "body,jd_tdb,distance_km", rows, ["%d", "%.5f", "%.1f"])


if __name__ == "__main__":
    belt()
    near_earth()
