"""A file is read as its writer meant it, and an option is applied or refused."""

import itertools
from pathlib import Path

import h5py
import numpy as np
import pytellurion as tl
import pytest
import rasterio
from support import (
    TRANSFORM,
    UTM,
    attempt,
    command,
    days,
    hills,
    info,
    refusal,
    report,
    utm_axes,
    warnings_heard,
    write_cf,
    write_tiff,
)

AT = "--at", "640050,5189970"  # column 2 of row 1


def four_dimensions(order=range(4)):
    """1000 for each day, 100 for each level, 10 for each row and 1 for each column."""
    axes = [
        days([2, 0, 1]),
        ("depth", [0.0, 50], {"units": "m", "positive": "down"}),
        *utm_axes(4, 5),
    ]
    values = sum(np.ix_([2000, 0, 1000], [0, 100], 10 * np.arange(4), np.arange(5)))
    return write_cf("a.nc", values.transpose(order), [axes[k] for k in order], crs=UTM)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_dimensions_may_stand_in_any_order(order):
    dem = tl.open(four_dimensions(order), step=2, slice={"depth": 1}).terrain
    np.testing.assert_array_equal(dem.array, 2100 + 10 * np.arange(4)[:, None] + np.arange(5))
    assert (
        report("measure", "a.nc", "--step", 1, "--slice", f"{order.index(1)}=0", *AT)["height_m"]
        == 1012
    )


def test_the_first_slice_is_named_and_a_wrong_one_refused():
    assert "depth 0 m" in attempt("info", four_dimensions()).stderr
    assert "depth (0 to 1)" in refusal("info", "a.nc", "--slice", "level=1")
    assert "--step" in refusal("info", "a.nc", "--slice", "time=1")
    assert "only 2" in refusal("info", "a.nc", "--slice", "depth=2")


def test_plain_arrays_name_their_dimensions_in_other_ways():
    with h5py.File("a.h5", "w") as file:
        file["z"] = np.add.outer(hills(4, 5), 100 * np.arange(3))
        file["z"].attrs["DimensionNames"] = "y,x,band"
        file["y"], file["x"] = (axis[1] for axis in utm_axes(4, 5))
    assert report("measure", "a.h5", "--slice", "band=2", *AT)["height_m"] == pytest.approx(
        hills()[1, 2] + 200
    )
    assert "--slice" in refusal("info", "a.h5", "--step", 2)


@pytest.mark.parametrize(
    ("units", "day"),
    [
        ("hrs since 2010-1-1 6:00 +6", 24),
        ("msec after 20100101T000000", 864e5),
        ("us since 2010-01-01T00:00:00Z", 864e8),
        ("secs since 2009-12-31 18:00:00 -6:00", 86400),
        ("minutes since 2010-01-01 00:00:00.0 UTC", 1440),
        ("d since 2010", 1),
    ],
)
def test_spellings_of_the_units_of_time(units, day):
    write_cf("a.nc", np.ones((2, 4, 5)), [days([0, day], units), *utm_axes(4, 5)])
    assert info("a.nc")["terrains"][0]["steps_utc"] == [
        "2010-01-01T00:00:00Z",
        "2010-01-02T00:00:00Z",
    ]


def test_bounds_and_coordinates_are_no_grids():
    axes = [
        (name, places, notes | {"bounds": name + "_edges"})
        for name, places, notes in utm_axes(4, 5)
    ]
    others = [
        ("y_edges", np.ones((4, 2)), {}),
        ("x_edges", np.ones((5, 2)), {}),
        ("nav", np.ones((4, 5)), {}),
    ]
    assert (
        info(write_cf("a.nc", hills(4, 5), axes, others, coordinates="nav", crs=UTM))["warnings"]
        == []
    )


def test_an_option_is_applied_or_refused(dem):
    command("render", four_dimensions(), "--slice", "depth=1", "--save-session", "s.tellurion")
    assert report("measure", "s.tellurion", "--step", 2, *AT)["height_m"] == 2112
    assert "first of the 3 steps" in attempt("measure", "s.tellurion", *AT).stderr
    Path("p.csv").write_text("name,lon,lat\nA,10,46\n")
    for file, option, value in [
        ("s.tellurion", "--step", 3),
        ("s.tellurion", "--crs", UTM),
        ("s.tellurion", "--slice", "depth=0"),
        (dem, "--step", 1),
        (dem, "--slice", "0=0"),
        ("sample:jacksboro", "--step", 1),
        ("p.csv", "--z-unit", "ft"),
        ("sample:solar-system", "--nodata", 0),
    ]:
        assert option in refusal("info", file, option, value)
    for file in dem, "p.csv", "sample:solar-system":
        command("info", file, "--step", 0)


def test_a_marker_is_found_anywhere_but_a_trench_is_kept():
    heights = np.full((1800, 1800), -4000, np.float32)
    heights[270:272, 280:290] = -32768
    heights[280, 270:275] = -9800, -9990, -9999, -9950, -9700
    with warnings_heard() as heard:
        found = tl.open(write_tiff("a.tif", heights)).terrain.array
    np.testing.assert_array_equal(found, np.where(heights == -32768, np.nan, heights))
    assert len(heard) == 1 and "-32768" in heard[0]


def test_among_values_a_marker_lies_far_outside():
    counts = np.float32(np.geomspace(1, 30000, 400).reshape(20, 20))
    counts[0, :2] = 32767, -9999
    with warnings_heard():
        found = tl.open(write_tiff("a.tif", counts), as_="values").values.array
    np.testing.assert_array_equal(found[0, :2], [32767, np.nan])


def test_signed_bytes():
    with rasterio.open("a.tif", "w", "GTiff", 2, 2, 1, UTM, TRANSFORM, "int8", nodata=-128) as file:
        file.write(np.int8([[-128, -127], [-1, 127]]), 1)
    np.testing.assert_array_equal(tl.open("a.tif").terrain.array, [[np.nan, -127], [-1, 127]])


def test_a_photograph_is_not_measured_as_heights():
    with rasterio.open(
        "a.tif", "w", "GTiff", 9, 9, 3, UTM, TRANSFORM, "uint8", photometric="RGB"
    ) as file:
        file.write(np.full((3, 9, 9), 70, np.uint8))
    assert "--as terrain" in refusal("measure", "a.tif", *AT)
    assert report("measure", "a.tif", "--as", "terrain", *AT)["height_m"] == 70
