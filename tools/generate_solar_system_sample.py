#!/usr/bin/env python3
"""Write the samples of orbits: solar-system.h5 and 2024-yr4.h5 in resources/samples.

The first is the Small-Body Database extracts in kstars-data, with Apophis and Bennu from examples.
The built program brings every orbit to 2026-01-01, so that the sample opens at once.
Needs Debian's kstars-data, and the PyPI packages h5py and numpy.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
SOURCES = [Path("/usr/share/kstars/asteroids.dat"), Path("/usr/share/kstars/comets.dat")]
APOPHIS = ROOT / "examples/apophis.ke1"
BENNU = ROOT / "examples/bennu.csv"
PROGRAM = ROOT / "build/bin/tellurion"
EPOCH_JD = 2461041.5
PLANETS = 11
KEPT_COLUMNS = ("name", "position", "velocity", "absolute_magnitude", "magnitude_slope", "is_comet")
CREDIT = (
    "Orbits and magnitudes: NASA/JPL Small-Body Database (ssd.jpl.nasa.gov), as extracted for "
    "KStars. The 16 heaviest asteroids: NASA/JPL SB441-N16. Apophis, with its covariance: ESA NEO "
    "Coordination Centre. Integrated to 2026-01-01 by Tellurion, all but Apophis under gravity "
    "alone."
)


def add_apophis_fit(group: h5py.Group, row: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        imported = Path(folder) / "apophis.h5"
        subprocess.run([PROGRAM, "import", APOPHIS, "-o", imported], check=True)
        with h5py.File(imported) as file:
            for key in ("non_gravitational", "uncertainty"):
                file.copy(f"bodies/{key}", group)
                group[key]["row"][0] = row


def write_2024_yr4() -> None:
    sample = ROOT / "resources/samples/2024-yr4.h5"
    subprocess.run([PROGRAM, "import", ROOT / "examples/2024-yr4.ke1", "-o", sample], check=True)
    with h5py.File(sample, "a") as file:
        file.attrs["source"] = "ESA NEO Coordination Centre (neo.ssa.esa.int), on 2025-01-29."


def main() -> None:
    write_2024_yr4()
    with tempfile.TemporaryDirectory() as folder:
        states = Path(folder) / "states.h5"
        flags = ["--to", f"JD{EPOCH_JD}", "--center", "Sun", "--device", "cpu", "-o", str(states)]
        subprocess.run([PROGRAM, "propagate", *SOURCES, APOPHIS, BENNU, *flags], check=True)
        with h5py.File(states) as file:
            columns = {
                key: values[PLANETS:]
                for key, values in file["bodies"].items()
                if isinstance(values, h5py.Dataset)
            }

    # The heaviest asteroids stay as massless rows, for when orbits.massive_asteroids is off.
    catalogue = {row[0].split()[1]: row for row in json.loads(SOURCES[0].read_text())["data"]}
    names = [name.decode() for name in columns["name"]]
    for index in np.flatnonzero(columns["gm"]):
        row = catalogue[names[index]]
        names[index], columns["absolute_magnitude"][index] = row[0].strip(), float(row[2])
        columns["magnitude_slope"][index] = float(row[3] or "nan")
    columns["name"] = np.array([name.encode() for name in names])
    is_lost = np.array([name.split("/")[0].endswith("D") and "/" in name for name in names])
    kept = (columns["status"] == b"ok") & ~is_lost

    with h5py.File(
        ROOT / "resources/samples/solar-system.h5", "w", libver=("earliest", "v108")
    ) as file:
        file.attrs.update(format="tellurion-bodies", format_version=1, source=CREDIT)
        group = file.create_group("bodies")
        group.attrs.update(epoch_jd_tdb=EPOCH_JD, center="Sun", frame="icrf")
        for key in KEPT_COLUMNS:
            group.create_dataset(
                key, data=columns[key][kept], compression="gzip", fletcher32=True, track_times=False
            )
        group["position"].attrs["units"] = "au"
        group["velocity"].attrs["units"] = "au/day"
        add_apophis_fit(group, list(columns["name"][kept]).index(b"99942 Apophis (2004 MN4)"))
    print(f"{kept.sum()} bodies, {columns['is_comet'][kept].sum()} of them comets")


if __name__ == "__main__":
    main()
