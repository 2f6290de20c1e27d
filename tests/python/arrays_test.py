"""What scientists have in memory goes in, and what comes out fits their packages."""

import datetime
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import astropy.table
import astropy.time
import astropy.units as u
import h5py
import numpy as np
import pandas as pd
import pyproj
import pytellurion as tl
import pytest
import rasterio
import xarray as xr
from support import APOPHIS, PLACE, TRANSFORM, UTM, hills, same_bits

POSITION = np.array([[2.5, 0, 0], [0, 1.5, 0.2]])
VELOCITY = np.array([[0, 0.0109, 0], [-0.014, 0, 0]])
GM_SUN = 0.01720209895**2


def two_bodies(**more: Any) -> tl.Bodies:
    return tl.Bodies(POSITION, VELOCITY, "2026-01-01", "Sun", **more)


def test_a_circular_orbit_turns_by_keplers_law() -> None:
    angles = {"i_deg": 0, "node_deg": 0, "peri_deg": 0, "mean_anomaly_deg": [0, 90]}
    bodies = tl.Bodies.from_elements(2461041.5, a_au=3, e=0, **angles)
    states = tl.propagate(bodies, 2461141.5, elements=True, set={"orbits.integrator": "kepler"})
    turned = np.degrees(100 * np.sqrt(GM_SUN / 27))
    longitudes = (states.node_deg + states.peri_deg + states.mean_anomaly_deg) % 360
    assert longitudes == pytest.approx([turned, 90 + turned], abs=1e-6)


def test_rows_keep_their_order_when_one_is_a_built_in_body() -> None:
    bodies = tl.open("sample:solar-system").bodies
    ceres = next(row for row, name in enumerate(bodies.names) if "Ceres" in name)
    some = bodies[[3000, ceres, 2000]]
    states = tl.propagate(some, some.jd_tdb[0], center="Sun")
    assert "Ceres" in states.body[1]
    assert np.abs(states.position - some.position).max() < 1e-5
    named = tl.propagate(APOPHIS, "2026-02-01", bodies=[99942, "Mars", "Sun"], center="Sun")
    assert list(named.body[1:]) == ["Mars", "Sun"]
    assert np.linalg.norm(named.position, axis=1) == pytest.approx([1, 1.4, 0], abs=0.3)


@pytest.mark.parametrize(
    "date",
    [
        datetime.date(2026, 6, 1),
        datetime.datetime(2026, 6, 1, 2, tzinfo=datetime.timezone(datetime.timedelta(hours=2))),
        np.datetime64("2026-06-01"),
        pd.Timestamp("2026-06-01"),
        astropy.time.Time("2026-06-01"),
        astropy.time.Time("2026-06-01").tdb.jd,
        "2026-Jun-01 00:00",
    ],
    ids=repr,
)
def test_every_kind_of_date(date: Any) -> None:
    expected = astropy.time.Time("2026-06-01").tdb.jd
    assert abs(tl.propagate(two_bodies(), date).jd_tdb[0] - expected) < 1e-9
    assert np.abs(tl.Bodies(POSITION, VELOCITY, [date, date], "Sun").jd_tdb - expected).max() < 1e-9


def test_units_and_strides_are_honoured() -> None:
    in_km = tl.Bodies(
        (POSITION * u.au).to(u.km), (VELOCITY * u.au / u.day).to(u.km / u.s), 2461041.5, "Sun"
    )
    assert np.allclose(in_km.position, POSITION, 1e-14) and np.allclose(
        in_km.velocity, VELOCITY, 1e-14
    )
    assert same_bits(
        tl.Bodies(np.asfortranarray(POSITION), VELOCITY.astype(">f8"), 2461041.5, "Sun").velocity,
        VELOCITY,
    )
    pushed = tl.propagate(two_bodies(A2=[1e-10, np.nan]), "2027-01-01").position
    assert (pushed != tl.propagate(two_bodies(), "2027-01-01").position).any(axis=1).tolist() == [
        True,
        False,
    ]


def test_a_table_goes_into_pandas_and_astropy_and_shares_its_memory() -> None:
    states = tl.propagate(two_bodies(name=["a", "b"]), "2026-01-03", every="1d")
    for table in (pd.DataFrame(states), states.to_pandas(), astropy.table.Table(dict(states))):
        assert list(table["body"]) == ["a", "b"] * 3
        assert same_bits(table["x"], states.position[..., 0].ravel())
    assert np.shares_memory(states.x, states.position)
    assert same_bits(pickle.loads(pickle.dumps(states)).position, states.position)


def test_every_kind_of_grid() -> None:
    heights = hills().round()
    x, y = 640_010 + 20 * np.arange(120), 5_189_990 - 20 * np.arange(90)
    grid = xr.DataArray(heights, {"y": y, "x": x}, attrs={"crs": UTM})
    for terrain in (
        tl.Terrain(heights, TRANSFORM, 32632),
        tl.Terrain(np.asfortranarray(heights, np.int16), TRANSFORM.to_gdal(), pyproj.CRS(UTM)),
        tl.Terrain(
            heights[::-1], (20, 0, 640_000, 0, 20, 5_188_200), rasterio.CRS.from_epsg(32632)
        ),
        tl.Terrain(heights[None] * u.m, TRANSFORM, UTM),
        tl.Terrain(grid),
        tl.Terrain(grid.T.sortby("y").to_dataset(name="z")),
        tl.Terrain(tl.Terrain(grid).to_xarray()),
    ):
        assert same_bits(terrain.array, heights)
        assert terrain.transform == tuple(TRANSFORM) and pyproj.CRS(terrain.crs) == pyproj.CRS(UTM)
    assert tl.at(grid, PLACE).height_m == heights[30, 40]
    masked = tl.Terrain(np.ma.masked_greater(heights, 2550), TRANSFORM, UTM, z_unit="ft").array
    assert np.allclose(masked, np.where(heights > 2550, np.nan, heights * 0.3048), equal_nan=True)


@pytest.mark.parametrize("options", [{}, {"libver": "latest"}, {"userblock_size": 512}])
def test_sound_texts_of_h5py_are_not_taken_for_damage(options: dict[str, Any]) -> None:
    text = h5py.string_dtype()
    with h5py.File("texts.h5", "w", **options) as file:
        file["z"] = hills()
        file.attrs.update(empty="", long="é" * 40_000, several=["a", "", "ccc"], changed="old")
        file.attrs.modify("changed", "a longer one")
        file.create_dataset("unwritten", (9,), text)
        file.create_dataset("filled", (99,), text, chunks=(10,), fillvalue=b"none")[15] = "one"
        file.create_dataset("names", data=["n" * (i % 20) for i in range(5000)], dtype=text)
    with pytest.warns(tl.TellurionWarning, match="no coordinates"):
        assert same_bits(tl.open("texts.h5").terrain, hills())


def test_a_result_is_saved_drawn_and_measured(dem: Path) -> None:
    slope = tl.derive(dem, "slope").grid
    slope.save("slope.tif")
    assert same_bits(tl.open("slope.tif", as_="values").values, slope)
    assert tl.profile(dem, [PLACE, (641_010, PLACE[1])], against=slope).row_count == 11
    plain, tinted = (
        tl.render(data, size=(96, 64)) for data in ([dem], [dem, slope.layer(color_map="lajolla")])
    )
    assert (plain != tinted).any(axis=2).mean() > 0.1
    assert (tinted._repr_png_() or b"").startswith(b"\x89PNG")


def test_a_warning_is_pythons_and_blames_the_caller() -> None:
    with pytest.warns(tl.TellurionWarning, match="`cell_size` overrides") as caught:
        tl.Terrain(hills())
    assert caught[0].filename == __file__


BAD: dict[str, Callable[[Any], object]] = {
    "N×3": lambda _: tl.Bodies(POSITION.T, VELOCITY.T, 2461041.5, "Sun"),
    "not finite": lambda _: tl.Bodies(POSITION * np.nan, VELOCITY, 2461041.5, "Sun"),
    "`position` takes numbers": lambda _: tl.Bodies("here", VELOCITY, 2461041.5, "Sun"),
    "numbers in au": lambda _: tl.Bodies(POSITION * u.s, VELOCITY, 2461041.5, "Sun"),
    "one value or 2": lambda _: two_bodies(H=[1, 2, 3]),
    "no parameter": lambda _: two_bodies(mass=1),
    "negative": lambda _: two_bodies(gm=-1),
    "1 names": lambda _: two_bodies(name=["a"]),
    "galactic": lambda _: two_bodies(frame="galactic"),
    "MJD": lambda _: tl.propagate(two_bodies(), 61100),
    "a date such as": lambda _: tl.propagate(two_bodies(), "soon"),
    "finite dates": lambda _: tl.propagate(two_bodies(), np.nan),
    "2650": lambda _: tl.propagate(two_bodies(), 1e300),
    "`every`": lambda _: tl.propagate(two_bodies(), "2027-01-01", every=0),
    "fit in memory": lambda _: tl.propagate(tl.Bodies.generate(9999), "2600-01-01", every="1s"),
    "Vulcan": lambda _: tl.propagate(two_bodies(), "2027-01-01", center="Vulcan"),
    "no device": lambda _: tl.propagate(two_bodies(), "2027-01-01", device="abacus"),
    "holds no bodies": lambda dem: tl.propagate(dem, "2027-01-01"),
    "covariance": lambda _: tl.risk(two_bodies(), "2027-01-01"),
    "`fields`: no line names the columns": lambda _: tl.ephemeris(APOPHIS, fields={"ra_deg": [1]}),
    "rows and columns": lambda _: tl.Terrain(np.zeros(5)),
    "at least 2×2": lambda _: tl.Terrain(np.zeros((0, 5))),
    "`array` takes numbers": lambda _: tl.Terrain(np.zeros((3, 3), complex)),
    "zero, infinite": lambda _: tl.Terrain(hills(), (0, 0, 0, 0, 0, 0)),
    "no CRS that": lambda _: tl.Terrain(hills(), TRANSFORM, "EPSG:1"),
    "evenly": lambda _: tl.Terrain(xr.DataArray(np.zeros((2, 3)), {"y": [0, 1], "x": [0, 1, 5]})),
    "absent.tif": lambda _: tl.open("absent.tif"),
    "takes Terrain": lambda dem: tl.difference(dem, hills()),
    "a point": lambda dem: tl.viewshed(dem, (np.nan, 1)),
    "outside": lambda dem: tl.viewshed(dem, (0, 0)),
    "two points": lambda dem: tl.profile(dem, [PLACE]),
    "curvature": lambda dem: tl.derive(dem, "curvature"),
    "dem.tif": lambda dem: tl.derive(dem, "slope", output=dem),
    "too few points": lambda _: tl.Vectors({"type": "LineString", "coordinates": [[0, 0]]}, UTM),
    "`size`": lambda dem: tl.render(dem, size=(0, 10)),
    "no setting": lambda dem: tl.render(dem, set={"terrain.exageration": 2}),
    "needs `output`": lambda dem: tl.render(dem, turn=90),
}


@pytest.mark.parametrize("words", BAD)
def test_bad_input_raises_and_says_why(words: str, dem: Path) -> None:
    with pytest.raises(tl.Error, match=words):
        BAD[words](dem)


def test_a_picture_does_not_replace_its_drape(dem: Path, tmp_path: Path) -> None:
    photo = tmp_path / "photo.png"
    tl.render(dem, size=(32, 32)).save(photo)
    before = photo.read_bytes()
    with pytest.raises(tl.Error, match="would be replaced"):
        tl.render([dem, photo], size=(48, 48), output=photo)
    assert photo.read_bytes() == before
