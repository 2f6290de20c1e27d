#!/usr/bin/env python3
"""Write resources/samples/solar-system.h5 from the Small-Body Database extracts in kstars-data.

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
EPOCH_JD = 2461041.5
PLANETS = 11
CREDIT = (
    "Orbits and magnitudes: NASA/JPL Small-Body Database (ssd.jpl.nasa.gov), as extracted for "
    "KStars. The 16 heaviest asteroids: NASA/JPL SB441-N16. Integrated to 2026-01-01 by Tellurion, "
    "under gravity alone."
)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        states = Path(folder) / "states.h5"
        flags = ["--to", f"JD{EPOCH_JD}", "--center", "Sun", "--device", "cpu", "-o", str(states)]
        subprocess.run([ROOT / "build/bin/tellurion", "propagate", *SOURCES, *flags], check=True)
        with h5py.File(states) as file:
            columns = {key: values[PLANETS:] for key, values in file["bodies"].items()}

    # The heaviest asteroids stay as massless rows, for when orbits.massive_asteroids is off.
    catalogue = {row[0].split()[1]: row for row in json.loads(SOURCES[0].read_text())["data"]}
    names = [name.decode() for name in columns["name"]]
    for index in np.flatnonzero(columns["gm"]):
        row = catalogue[names[index]]
        names[index], columns["absolute_magnitude"][index] = row[0].strip(), float(row[2])
    columns["name"] = np.array([name.encode() for name in names])
    is_lost = np.array([name.split("/")[0].endswith("D") and "/" in name for name in names])
    kept = (columns["status"] == b"ok") & ~is_lost

    with h5py.File(
        ROOT / "resources/samples/solar-system.h5", "w", libver=("earliest", "v108")
    ) as file:
        file.attrs.update(format="tellurion-bodies", format_version=1, source=CREDIT)
        group = file.create_group("bodies")
        group.attrs.update(epoch_jd_tdb=EPOCH_JD, center="Sun", frame="icrf")
        for key in ("name", "position", "velocity", "absolute_magnitude", "is_comet"):
            group.create_dataset(
                key, data=columns[key][kept], compression="gzip", fletcher32=True, track_times=False
            )
        group["position"].attrs["units"] = "au"
        group["velocity"].attrs["units"] = "au/day"
    print(f"{kept.sum()} bodies, {columns['is_comet'][kept].sum()} of them comets")


if __name__ == "__main__":
    main()
