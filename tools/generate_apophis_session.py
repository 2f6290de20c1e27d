#!/usr/bin/env python3
"""Writes examples/apophis.tellurion: the flyby of 2029, from space and from the ground.

Run it from the root of a built checkout. Needs h5py.
"""

import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np

TEN_MINUTES_IN_DAYS = 1 / 144
VIEWPOINTS = {
    "The flyby from space": ("2029-04-13T21:46", "target=Earth zoom=3000 azimuth=150"),
    "Above the Jacksboro fault at dusk": (
        "2029-04-14T00:45",
        "target=-84.25,36.6 mode=ground eye_height=300 azimuth=290 elevation=28 field_of_view=80",
    ),
}


def save_session(path: Path, time: str, camera: str) -> None:
    command = ["build/bin/tellurion", "render", "examples/apophis.csv", "sample:jacksboro"]
    command += ["--view", "orbits", "--time", time, "--save-session", str(path)]
    command += ["--set=bodies.selected=Apophis"]
    command += [f"--set=camera.{setting}" for setting in camera.split()]
    subprocess.run(command, check=True)


def main() -> None:
    output = Path("examples/apophis.tellurion")
    save_session(output, *next(iter(VIEWPOINTS.values())))
    with h5py.File(output, "r+") as session, tempfile.TemporaryDirectory() as folder:
        session["clock"].attrs["days_per_second"] = TEN_MINUTES_IN_DAYS
        for number, (name, (time, camera)) in enumerate(VIEWPOINTS.items(), start=1):
            path = Path(folder) / f"{number}.tellurion"
            save_session(path, time, camera)
            viewpoint = session.create_group(f"viewpoints/{number}")
            viewpoint.attrs.update(name=np.bytes_(name), view=np.bytes_("orbits"))
            with h5py.File(path) as source:
                source.copy("views/orbits/settings", viewpoint)
                for key in ("days_from_j2000_tdb", "utc"):
                    viewpoint.attrs[key] = source["clock"].attrs[key]


if __name__ == "__main__":
    main()
