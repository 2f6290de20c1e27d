#!/usr/bin/env python3
"""Compares Tellurion's satellites with python-sgp4's states and Skyfield's passes.

It needs `pip install sgp4 skyfield numpy`, and downloads nothing. Give it a file of three-line
elements and a date near their epochs. `tellurion bench satellites` has the rate to set beside
python-sgp4's.
"""

import argparse
import csv
import io
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from sgp4.api import SatrecArray, jday
from skyfield.api import EarthSatellite, load, wgs84

AU_KM = 149_597_870.7
LONGITUDE, LATITUDE, HEIGHT_M = 0, 51.4769, 46
ABOVE_DEGREES = 10
SCALE = load.timescale()


def run(options: argparse.Namespace, *words: str) -> tuple[list[dict[str, str]], float]:
    """The rows of a command's table, and its seconds."""
    start = time.perf_counter()
    text = subprocess.check_output(
        [options.program, *words, options.elements, "--device", options.device, "-o", "-"],
        text=True,
    )
    seconds = time.perf_counter() - start
    lines = (line for line in io.StringIO(text) if not line.startswith("# "))
    return list(csv.DictReader(lines)), seconds


def compare_states(options: argparse.Namespace, satellites: list[Any], date: datetime) -> None:
    rows, _ = run(options, "propagate", "--to", date.isoformat(), "--center", "Earth")
    own = AU_KM * np.array(
        [[float(row[axis] or "nan") for axis in "xyz"] for row in rows[-len(satellites) :]]
    )
    places = [satellite.at(SCALE.from_datetime(date)) for satellite in satellites]
    theirs = np.array([np.full(3, np.nan) if one.message else one.position.km for one in places])
    print(f"lost: {np.isnan(own[:, 0]).sum()}, and by python-sgp4 {np.isnan(theirs[:, 0]).sum()}")
    radial = np.linalg.norm(own, axis=1) - np.linalg.norm(theirs, axis=1)
    print(f"distances from the Earth differ by at most {1e6 * np.nanmax(abs(radial)):.3f} mm")
    apart = np.nanmax(np.linalg.norm(own - theirs, axis=1))
    print(f"places on ICRF axes differ by at most {1e3 * apart:.3f} m")


def time_array_interface(satellites: list[Any], date: datetime) -> None:
    models = SatrecArray([one.model for one in satellites if one.model.method == "n"])
    fractions = np.linspace(0, 1, 200)
    days = np.full_like(fractions, jday(date.year, date.month, date.day, 0, 0, 0)[0])
    start = time.process_time()
    errors, _, _ = models.sgp4(days, fractions)
    rate = errors.size / (time.process_time() - start)
    print(f"python-sgp4's array interface: {rate:.3g} near-Earth states a second")


def compare_passes(options: argparse.Namespace, satellites: list[Any], date: datetime) -> None:
    end = date + timedelta(hours=12)
    rows, seconds = run(
        options,
        "passes",
        f"--site={LONGITUDE},{LATITUDE},{HEIGHT_M}",
        f"--from={date.isoformat()}",
        f"--to={end.isoformat()}",
        f"--above={ABOVE_DEGREES}",
    )
    own: dict[tuple[str, int], list[float]] = {}
    for row in rows:
        for event, column in ((0, "rise_utc"), (2, "set_utc")):
            if row[column]:
                moment = datetime.fromisoformat(row[column]).timestamp()
                own.setdefault((row["body"], event), []).append(moment)

    names = [one.name for one in satellites]
    site = wgs84.latlon(LATITUDE, LONGITUDE, HEIGHT_M)
    span = SCALE.from_datetime(date), SCALE.from_datetime(end)
    start = time.perf_counter()
    found = [one.find_events(site, *span, altitude_degrees=ABOVE_DEGREES) for one in satellites]
    their_seconds = time.perf_counter() - start
    misses = np.array(
        [
            min(
                abs(moment.utc_datetime().timestamp() - mine)
                for mine in own.get((satellite.name, event), [np.inf])
            )
            for satellite, (moments, events) in zip(satellites, found, strict=True)
            for moment, event in zip(moments, events, strict=True)
            if event != 1
        ]
    )
    print(f"rises and sets in 12 hours: {sum(map(len, own.values()))} in {seconds:.2f} s")
    print(f"by Skyfield: {len(misses)} in {their_seconds:.2f} s")
    print(f"they differ by a median of {np.median(misses):.2f} s, {(misses > 2).sum()} by over 2 s")

    # Skyfield's search can go wrong for slow or grazing passes, so its altitudes judge too.
    worst = 0.0
    for satellite in satellites:
        times = own.get((satellite.name, 0), []) + own.get((satellite.name, 2), [])
        if times and names.count(satellite.name) == 1:
            dates = SCALE.from_datetimes([datetime.fromtimestamp(one, UTC) for one in times])
            altitudes = (satellite - site).at(dates).altaz()[0].degrees
            worst = max(worst, *abs(altitudes - ABOVE_DEGREES))
    print(f"at Tellurion's times its altitudes are at most {worst:.4f}° off")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("elements")
    parser.add_argument("date", help="in UTC, such as 2022-01-07")
    parser.add_argument("--program", default="build/bin/tellurion")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    lines = [line.strip() for line in Path(options.elements).read_text().splitlines()]
    satellites = [
        EarthSatellite(first, second, " ".join(name.split()), SCALE)
        for name, first, second in zip(lines[::3], lines[1::3], lines[2::3], strict=True)
    ]
    date = datetime.fromisoformat(options.date + "T00:00Z")
    compare_states(options, satellites, date)
    time_array_interface(satellites, date)
    compare_passes(options, satellites, date)


if __name__ == "__main__":
    main()
