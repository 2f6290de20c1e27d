"""Python's results are the commands': to the bit, or to the last digit that a CSV file prints."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
import pytellurion as tl
import pytest
import rasterio
from support import (
    APOPHIS,
    PLACE,
    ROOT,
    TRANSFORM,
    UTM,
    box,
    command,
    hills,
    report,
    same_bits,
    write_geojson,
    write_tiff,
)

AT = "{},{}".format(*PLACE)


def assert_as_printed(table: tl.Table, path: str) -> None:
    printed = pd.read_csv(path, dtype=str, keep_default_na=False, comment="#")
    assert len(printed) == table.row_count > 0
    assert set(table) <= set(printed)
    for name, values in table.items():
        for value, cell in zip(values, printed[name], strict=True):
            if values.dtype != np.float64:
                assert str(int(value) if values.dtype == bool else value) == cell, name
            elif not cell:
                assert np.isnan(value), name
            else:
                mantissa, _, exponent = cell.partition("e")
                last_digit = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
                assert abs(value - float(cell)) <= 0.51 * last_digit + np.spacing(abs(value)), name


def assert_same_grids(result: Any, path: str) -> None:
    with rasterio.open(path) as file:
        assert same_bits(list(result.grids.values()), file.read())
        assert result.grid.transform == tuple(file.transform)


def test_states_of_a_file_and_of_its_arrays() -> None:
    command("generate", "orbits", "--count", 300, "-o", "bodies.h5")
    flags = "--to", "2027-01-01", "--every", 200, "--center", "Sun", "--elements", "--device", "cpu"
    command("propagate", "bodies.h5", *flags, "-o", "states.csv")
    printed = pd.read_csv("states.csv", comment="#")
    bodies = tl.open("bodies.h5").bodies
    arrays = tl.Bodies(
        bodies.position, bodies.velocity, bodies.jd_tdb, bodies.center[0], name=bodies.names
    )
    printed = printed[printed.body.isin(bodies.names)]
    for data in (bodies, arrays):
        states = tl.propagate(
            data, "2027-01-01", every=200, center="Sun", elements=True, device="cpu"
        )
        assert states.position.shape == (3, 300, 3)
        assert list(states.body) == list(printed.body)
        for name in ("x", "y", "z", "vx", "vy", "vz", "a_au", "e", "tp_jd_tdb"):
            assert same_bits(states[name], printed[name]), name


def test_approaches() -> None:
    flags = "--to", "2030-01-01", "--with", "Earth,Moon", "--device", "cpu"
    command("propagate", APOPHIS, *flags, "--encounters", "close.csv")
    table = tl.approaches(APOPHIS, "2030-01-01", with_=["Earth", "Moon"], device="cpu")
    assert list(table) == list(pd.read_csv("close.csv"))
    assert_as_printed(table, "close.csv")
    assert table.distance_km.min() == pytest.approx(38_011.4, abs=1)  # JPL's


def test_ephemeris_and_fields() -> None:
    dates = "--from", "2026-03-01", "--to", "2026-03-02", "--every", "8h", "--device", "cpu"
    command("ephemeris", APOPHIS, "--site", "X05", *dates, "-o", "places.csv")
    command("ephemeris", APOPHIS, "--site", "X05", *dates, "-o", "places.h5")
    table = tl.ephemeris(APOPHIS, "X05", "2026-03-01", "2026-03-02", "8h", device="cpu")
    assert_as_printed(table, "places.csv")
    with h5py.File("places.h5") as file:
        assert same_bits(table.ra_deg, file["ra_deg"]) and same_bits(table.dec_deg, file["dec_deg"])

    log = pd.DataFrame(
        {"utc": table.utc, "ra_deg": table.ra_deg + [0, 0, 9, 0], "dec_deg": table.dec_deg}
    )
    log.assign(radius_deg=1, field=list("abcd")).to_csv("log.csv", index=False)
    command(
        "ephemeris",
        APOPHIS,
        "--site",
        "X05",
        "--fields",
        "log.csv",
        "-o",
        "found.csv",
        "--device",
        "cpu",
    )
    for fields in ("log.csv", pd.read_csv("log.csv")):
        found = tl.ephemeris(APOPHIS, "X05", fields=fields, device="cpu")
        assert list(found.field) == ["a", "b", "d"]
        assert_as_printed(found, "found.csv")


def test_rubins_pointings_as_a_file_and_as_a_table() -> None:
    log = pd.DataFrame({"observationId": [7], "observationStartMJD": [61100.25], "visitTime": [34]})
    moon = tl.ephemeris(site="X05", bodies="moon", from_="2026-03-01T05:59:40", device="cpu")
    log = log.assign(fieldRA=moon.ra_deg, fieldDec=moon.dec_deg + 1.7, note=np.nan)
    log.to_csv("rubin.csv", index=False)
    for fields in ("rubin.csv", log):
        found = tl.ephemeris(site="X05", bodies="moon", fields=fields, device="cpu")
        assert list(found.field) == ["7"]
        assert found.ra_deg[0] == pytest.approx(moon.ra_deg[0], abs=1e-7)


def test_elements_about_a_centre_on_the_equator() -> None:
    angles = {"i_deg": 0, "node_deg": 0, "peri_deg": 90, "mean_anomaly_deg": 0}
    body = tl.Bodies.from_elements("2026-01-01", e=0, a_au=40, center="SSB", frame="icrf", **angles)
    assert list(body.center) == ["barycenter"]
    assert body.position[0] == pytest.approx([0, 40, 0], abs=1e-12)
    assert body.velocity[0, 0] == pytest.approx(-((2.9630927493e-4 / 40) ** 0.5), rel=1e-8)


def test_risk() -> None:
    sample = ROOT / "examples/2024-yr4.ke1"
    expected = report(
        "risk", sample, "--to", "2033-01-01", "--clones", 400, "--seed", 7, "-o", "hits.csv"
    )
    result = tl.risk(sample, "2033-01-01", clones=400, seed=7, device="cpu")
    assert dict(result) == expected
    assert_as_printed(result.impacts, "hits.csv")
    assert list(result.table.impacts) == [one["impacts"] for one in expected["encounters"]]
    assert sum(one.b_plane.impact.sum() for one in result.encounters) == result.impacts.row_count
    assert len(tl.clones(sample, result.encounters[0].body, 5)) == 5


def test_differences_of_files_and_of_arrays(dem: Path) -> None:
    later = hills(east=0.4) + 2
    later[30:50, 40:70] -= 12
    write_tiff("later.tif", later)
    outline = box(640_800, 5_189_000, 641_400, 5_189_400)
    write_geojson("glacier.geojson", outline)
    flags = "--inside", "glacier.geojson", "--align", "--histogram", "bins.csv", "-o", "change.tif"
    (expected,) = report("measure", dem, "--against", "later.tif", *flags)["differences"]
    apart = dict.fromkeys(("features", "name", "file"))

    arrays = tl.Terrain(hills(), TRANSFORM, UTM), tl.Terrain(later, TRANSFORM, UTM)
    for result in (
        tl.difference(dem, "later.tif", inside="glacier.geojson", align=True, device="cpu"),
        tl.difference(*arrays, inside=tl.Vectors(outline, UTM), align=True, device="cpu"),
    ):
        assert {**result, **apart} == {**expected, **apart}
        assert result.features and list(result.features.net_m3) == [
            expected["features"][0]["net_m3"]
        ]
        assert result.net_m3 == pytest.approx(-12 * 600 * 400, rel=0.02)
        assert_same_grids(result, "change.tif")
        assert list(result.histogram.cells) == list(pd.read_csv("bins.csv").cells)


WINTER = "--from", "2026-12-21", "--to", "2026-12-22", "--every", "2h"
GRIDS = {
    "viewshed": (
        [
            "--viewshed",
            AT,
            "--observer-height",
            9,
            "--target-height",
            1,
            "--radius",
            900,
            "--refraction",
            0,
        ],
        lambda dem, **more: tl.viewshed(
            dem, PLACE, observer_height=9, target_height=1, radius=900, refraction=0, **more
        ),
    ),
    "sun_hours": (
        ["--sun-hours", "--time", "2026-12-21"],
        lambda dem, **more: tl.sun_hours(dem, "2026-12-21", **more),
    ),
    "slope": (["--derive", "slope"], lambda dem, **more: tl.derive(dem, "slope", **more)),
    "sky_view": (
        ["--derive", "sky-view", "--region", f"{AT}:641500,5189000"],
        lambda dem, **more: tl.derive(
            dem, "sky-view", region=(PLACE, (641_500, 5_189_000)), **more
        ),
    ),
    "visibility": (
        ["--visibility", "Sun", *WINTER],
        lambda dem, **more: tl.visibility(dem, "Sun", "2026-12-21", "2026-12-22", "2h", **more),
    ),
}


@pytest.mark.parametrize("name", GRIDS)
def test_grids(name: str, dem: Path) -> None:
    flags, measure = GRIDS[name]
    expected = report("measure", dem, *flags, "-o", "grid.tif")
    result = measure(dem, device="cpu")
    assert dict(result) == expected
    assert set(expected) <= set(type(result).__annotations__)
    assert_same_grids(result, "grid.tif")
    assert dict(measure(dem, output="own.tif", device="cpu")) == expected
    assert_same_grids(result, "own.tif")


def test_places(dem: Path) -> None:
    expected = report("measure", dem, "--at", AT, "--sky", "Moon", "--time", "2026-03-01T20:00")
    assert {**tl.at(dem, PLACE), **tl.observe(dem, PLACE, "Moon", "2026-03-01T20:00")} == expected
    assert set(expected) <= {*tl.Point.__annotations__, *tl.Sighting.__annotations__}

    skyline = tl.horizon(dem, PLACE, device="cpu")
    assert dict(skyline) == report("measure", dem, "--at", AT, "--horizon", "-o", "skyline.csv")
    assert_as_printed(skyline.table, "skyline.csv")

    site = tl.visibility(dem, "Sun", "2026-12-21", "2026-12-22", "2h", at=PLACE, device="cpu")
    assert dict(site) == report(
        "measure", dem, "--at", AT, "--visibility", "Sun", *WINTER, "-o", "sun.csv"
    )
    assert_as_printed(site.table, "sun.csv")
    for result in (skyline, site):
        assert set(result) <= set(type(result).__annotations__)

    line = pd.DataFrame(report("measure", dem, "--profile", f"{AT}:642000,5188500")["profile"])
    for name, values in tl.profile(dem, [PLACE, (642_000, 5_188_500)]).items():
        assert same_bits(values, line[name])


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_pictures(dem: Path) -> None:
    flags = "--size", "200x150", "--set", "terrain.exaggeration=2", "--device", "cpu"
    command("render", dem, *flags, "-o", "command.png")
    picture = tl.render(dem, size=(200, 150), set={"terrain.exaggeration": 2}, device="cpu")
    assert picture.shape == (150, 200, 4) and picture[..., :3].std() > 10
    tl.render(dem, size=(200, 150), set={"terrain.exaggeration": 2}, device="cpu", output="own.png")
    picture.save("saved.png")
    for name in ("command.png", "own.png", "saved.png"):
        with rasterio.open(name) as file:
            assert same_bits(picture[..., :3], file.read([1, 2, 3]).transpose(1, 2, 0)), name
