"""Formulas, statistics, rates, and the maps that show them."""

import json
import os
import random
from pathlib import Path

import numpy as np
import pytellurion as tl
import pytest
import rasterio
import xarray
from support import (
    DEVICES,
    TRANSFORM,
    UTM,
    box,
    command,
    days,
    hills,
    refusal,
    report,
    utm_axes,
    write_cf,
    write_geojson,
    write_tiff,
)

BARE = {"camera.mode": "map", "view.overlays": False}


def missing_stays(function):
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, function(a, b)).astype("f4")


EXACT = {
    "{} + {}": np.add,
    "{} - {}": np.subtract,
    "{} * {}": np.multiply,
    "min({}, {})": np.minimum,
    "max({}, {})": np.maximum,
    "{} < {}": np.less,
    "{} >= {}": np.greater_equal,
    "{} == {}": np.equal,
    "{} != {}": np.not_equal,
    "{} and {}": np.logical_and,
    "{} or {}": np.logical_or,
}
ROUNDED = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "abs": np.abs,
    "degrees": np.degrees,
}


def random_formula(chance, arrays, depth):
    """Of exact steps, so that a comparison cannot fall either way."""
    if depth == 0:
        name = chance.choice([*arrays, *arrays, "0", "2.5", "nan"])
        return name, arrays[name] if name in arrays else np.full_like(arrays["a"], float(name))
    (p, a), (q, b), (r, c) = (
        random_formula(chance, arrays, chance.randrange(depth)) for _ in "abc"
    )
    form = chance.choice([*EXACT, "if", "not", "isnan", "-"])
    if form in EXACT:
        return f"({form.format(p, q)})", missing_stays(EXACT[form])(a, b)
    return {
        "if": (f"if({p}, {q}, {r})", np.where(np.isnan(a), a, np.where(a != 0, b, c))),
        "not": (f"(not {p})", missing_stays(np.equal)(a, 0)),
        "isnan": (f"isnan({p})", np.isnan(a).astype("f4")),
        "-": (f"(-{p})", -a),
    }[form]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.filterwarnings("ignore:the formula has no value")
def test_random_formulas_agree_with_numpy(device):
    numbers, chance = np.random.default_rng(1), random.Random(1)
    arrays = {name: (numbers.integers(-8, 9, (19, 31)) / 4).astype("f4") for name in "abc"}
    for one in arrays.values():
        one[numbers.random(one.shape) < 0.1] = np.nan
    grids = {name: tl.Values(one, TRANSFORM, UTM) for name, one in arrays.items()}
    with np.errstate(all="ignore"):
        for _ in range(120):
            (p, a), (q, b) = random_formula(chance, arrays, 4), random_formula(chance, arrays, 1)
            name = chance.choice(list(ROUNDED))
            text, right = chance.choice(
                [
                    (p, a),
                    (f"{name}({p})", ROUNDED[name](a)),
                    (f"{p} / {q}", a / b),
                    (f"{p}^{q}", missing_stays(np.power)(a, b)),
                    (f"hypot({p}, {q})", np.hypot(a, b)),
                ]
            )
            found = tl.calc(text, device=device, **grids).grid.array
            right = np.where(np.isinf(right), np.nan, right)
            np.testing.assert_allclose(found, right, rtol=3e-6, atol=1e-6, err_msg=text)


def test_operators_bind_as_in_mathematics(dem):
    for text, right in {
        "-2^2": -4,
        "2^3^2": 512,
        "2^-1": 0.5,
        "1-2-3": -4,
        "8/2/2": 2,
        "not 1>2 and 0 or 3<=3": 1,
    }.items():
        assert report("calc", text, dem)["mean"] == pytest.approx(right)


@pytest.mark.filterwarnings("ignore:the formula has no value")
def test_a_fault_is_pointed_at_and_no_text_crashes(dem):
    assert 'character 5, "heigth' in refusal("calc", "a + heigth", f"a={dem}")
    assert "at its end" in refusal("calc", "hypot(a, a", "a=absent.tif")
    assert "nested more than 24" in refusal("calc", "(" * 30 + "a" + ")" * 30, dem)
    assert "limit is 2000" in refusal("calc", "a+" * 1000 + "a", dem)
    assert "also an input" in refusal("calc", "a", dem, "-o", dem)
    grid, chance, taken = tl.Values(np.ones((2, 2)), TRANSFORM, UTM), random.Random(2), 0
    words = [*"a()+-*/^,<=.é ", "if(", "min(", "time_mean(", "not ", "1e", "9", "a", "a", "nan"]
    for _ in range(int(os.environ.get("TELLURION_FUZZ_RUNS", "25")) * 80):
        try:
            tl.calc("".join(chance.choices(words, k=chance.randrange(7))), a=grid, device="cpu")
            taken += 1
        except tl.Error:
            pass
    assert taken > 20


def test_other_grids_are_resampled_as_for_a_difference(dem):
    other = write_tiff(
        "b.tif", hills(200, 300), rasterio.Affine(2e-4, 0, 10.83, 0, -1e-4, 46.85), "EPSG:4326"
    )
    change = tl.difference(dem, other).grid.array
    assert np.isfinite(change).mean() > 0.3
    np.testing.assert_array_equal(tl.calc("b - a", a=dem, b=other).grid.array, change)
    outline = write_geojson("o.geojson", box(640_200, 5_189_000, 640_600, 5_189_400))
    assert tl.calc("o", o=outline, a=dem).integral == pytest.approx(400 * 400)


def test_rain_keeps_its_millimetres_and_feet_become_metres():
    for unit, right in (("mm", 100), ("m/yr", 100), ("ft", 30.48)):
        write_cf("a.h5", np.full((3, 4), 100), utm_axes(3, 4), units=unit)
        assert report("calc", "a", "a.h5")["mean"] == pytest.approx(right)


def write_series():
    cube = np.random.default_rng(4).normal(3000, 5, (5, 6, 7)).astype("f4")
    cube[1, 0, 0] = cube[:, 1, 1] = np.nan
    write_cf("s.h5", cube, [days([0, 100, 365, 800, 2000]), *utm_axes(6, 7)])
    return cube


@pytest.mark.parametrize("device", DEVICES)
def test_time_is_reduced_or_passes_through(device):
    cube = xarray.DataArray(
        write_series(), {"t": np.array([0, 100, 365, 800, 2000]) / 365.25}, ("t", "y", "x")
    )
    for text, right in {
        "time_mean(a)": cube.mean("t"),
        "time_max(a) - time_min(a)": cube.max("t") - cube.min("t"),
        "time_trend(a)": cube.polyfit("t", 1).polyfit_coefficients[0],
        "sqrt(time_mean((a - time_mean(a))^2))": cube.std("t"),
    }.items():
        np.testing.assert_allclose(tl.calc(text, a="s.h5", device=device).grid, right, atol=1e-3)
    command("calc", "a - b", "a=s.h5", "b=s.h5", "--step", 0, "-o", "d.h5", "--device", device)
    first = tl.open("s.h5", step=0)
    for result in ("d.h5", tl.calc("a - b", a="s.h5", b=first).grid):
        rows = tl.stats(result)
        assert rows["mean"] == pytest.approx((cube - cube[0]).mean(("y", "x")).values, abs=1e-4)
        assert rows.utc[2].startswith("2011-01-01T00:00:00")


def test_outlines_may_overlap_and_bins_start_at_multiples(dem):
    shapes = [
        box(640_200, 5_189_000, 641_000, 5_189_800),
        box(640_600, 5_188_600, 641_400, 5_189_400),
        box(0, 0, 9, 9),
    ]
    features = [
        {"type": "Feature", "properties": {"name": f"={i}"}, "geometry": one}
        for i, one in enumerate(shapes)
    ]
    outlines = tl.Vectors({"type": "FeatureCollection", "features": features}, UTM)
    rows = tl.stats(dem, inside=outlines)
    for i, cells in enumerate([hills()[10:50, 10:50], hills()[30:70, 30:70]]):
        cells = cells.astype(float)
        right = [
            1600,
            640_000,
            cells.min(),
            cells.mean(),
            cells.std(),
            np.median(cells),
            cells.sum() * 400,
        ]
        keys = "cells", "area_m2", "min", "mean", "std", "median", "integral"
        assert [rows[key][i] for key in keys] == pytest.approx(right, rel=1e-9)
    assert (rows.cells[2], np.isnan(rows["mean"][2]), rows.name[2]) == (0, True, "=2")

    by = write_tiff("by.tif", hills(east=5) - 2500)
    rows = report("stats", dem, "--by", by, "--bins", 50)["rows"]
    assert [row["bin_low"] for row in rows] == list(range(-150, 150, 50))
    for row in rows:
        cells = hills()[np.floor((hills(east=5) - 2500) / 50) * 50 == row["bin_low"]]
        assert (row["cells"], row["mean"]) == (cells.size, pytest.approx(cells.mean(dtype=float)))


def test_a_globe_is_weighted_by_area_and_a_point_is_followed():
    latitudes = np.broadcast_to(np.arange(89.5, -90, -1, "f4")[:, None], (180, 360))
    write_tiff(
        "g.tif", np.abs(latitudes), rasterio.Affine(1, 0, 0, 0, -1, 90), "+proj=longlat +R=1000"
    )
    row = report("stats", "g.tif")["rows"][0]
    assert (row["area_m2"], row["mean"]) == pytest.approx((4e6 * np.pi, 90 - 180 / np.pi), rel=1e-3)
    cube = write_series()
    assert tl.stats("s.h5", at=(640_080, 5_189_950))["mean"] == pytest.approx(
        cube[:, 2, 3:5].mean(1)
    )


def test_the_median_of_more_cells_than_are_held_is_exact():
    cells = np.random.default_rng(5).normal(0, 9, (4400, 4400)).astype("f4")
    assert report("stats", write_tiff("a.tif", cells))["rows"][0]["median"] == pytest.approx(
        np.median(cells), rel=1e-6
    )


def test_a_mass_balance_has_the_errors_of_volume_and_density(dem):
    later = hills() + np.random.default_rng(6).normal(0, 1, (90, 120)).astype("f4")
    later[10:50, 10:50] -= 20
    outline = write_geojson("o.geojson", box(640_200, 5_189_000, 641_000, 5_189_800))
    words = (
        "measure",
        dem,
        "--against",
        write_tiff("b.tif", later),
        "--inside",
        outline,
        "--years",
        10,
    )
    found = report(*words, "--features", "f.geojson")["differences"][0]
    rate, error = (
        (later - hills())[10:50, 10:50].mean() / 10,
        found["total_error_m3"] / 640_000 / 10,
    )
    own = json.loads(Path("f.geojson").read_text())["features"][0]["properties"]
    for figures in (found, found["features"][0], own):
        assert figures["mass_m_we_per_year"] == pytest.approx(0.85 * rate, rel=1e-5)
        assert figures["mass_error_m_we_per_year"] == pytest.approx(
            np.hypot(0.85 * error, 0.06 * rate), rel=1e-3
        )


def ramp():
    return tl.Values(np.broadcast_to(np.arange(120.0), (90, 120)), TRANSFORM, UTM, name="ramp")


def test_classes_change_at_their_breaks_and_a_clip_cuts_them(dem):
    outline = write_geojson("o.geojson", box(640_000, 5_189_100, 642_400, 5_190_000))
    values = ramp().layer(classes=(-1, 2.25, 100.25), clip=outline, color_map="viridis")
    picture = np.asarray(tl.render(dem, values, set=BARE, size=(480, 360)))[..., :3].astype(int)
    assert np.flatnonzero(np.diff(picture[90], axis=0).any(axis=1)) == pytest.approx(
        [10, 402], abs=1
    )
    assert picture[170, 470].tolist() == [253, 231, 37]
    assert np.ptp(picture[190, 470]) < 30


def test_a_live_formula_is_drawn_as_its_file_is(dem):
    command(
        "render",
        dem,
        "--save-session",
        "a.tellurion",
        "--set",
        "calc.formula=if(a > 2500, a, nan)",
        "--set",
        "terrain.color_by=none",
    )
    command("calc", "if(a > 2500, a, nan)", dem, "-o", "c.tif")
    live = np.asarray(tl.render("a.tellurion", set=BARE, size=(240, 180)))
    assert np.array_equal(
        live, np.asarray(tl.render(dem, tl.open("c.tif", as_="values"), set=BARE, size=(240, 180)))
    )


def test_outlines_take_the_colours_of_an_attribute_within_an_extent(dem):
    shapes = {
        1: box(640_200, 5_189_000, 640_600, 5_189_400),
        9: box(640_600, 5_189_000, 641_000, 5_189_400),
    }
    features = [
        {"type": "Feature", "properties": {"age": age}, "geometry": one}
        for age, one in shapes.items()
    ]
    outlines = tl.Vectors({"type": "FeatureCollection", "features": features}, UTM).layer(
        color_by="age"
    )
    tl.render(
        dem,
        outlines,
        set={"camera.extent": "640200,5189000:641000,5189400"},
        size=(200, 200),
        output="a.tif",
    )
    with rasterio.open("a.tif") as file:
        assert file.bounds == pytest.approx((640_200, 5_189_000, 641_000, 5_189_400), abs=0.01)
        assert file.read()[:3, 50, [50, 150]].T.tolist() == [[68, 1, 84], [253, 231, 37]]


def test_arrows_turn_from_the_north_of_their_own_grid():
    """At 45° E, the x axis of this polar projection, whose meridian is 45° W, points south."""
    flat = tl.Terrain(
        np.zeros((50, 50)), rasterio.Affine(100, 0, 497_500, 0, -100, 7_772_500), 32638
    )
    place = rasterio.Affine(1e5, 0, 1.7e6, 0, -1e5, 5e5), 3413
    x, y = (
        tl.Values(np.full((10, 10), one), *place, name=name)
        for one, name in ((5.0, "x"), (0.0, "y"))
    )
    x = x.layer(arrows=(x, y), opacity=0)
    look = {"camera.mode": "map", "terrain.color_by": "none"}
    picture = np.asarray(tl.render(flat, y.layer(opacity=0), x, set=look, size=(600, 400)))
    dark = picture[80:300, 100:340, 0] < 110
    assert (dark[1:] & dark[:-1]).sum() > 3 * (dark[:, 1:] & dark[:, :-1]).sum() > 0


def test_panels_share_one_colour_bar(dem):
    low, high = (
        tl.Values(np.full((90, 120), one), TRANSFORM, UTM, name=f"v{one}").layer(title="T")
        for one in (1.0, 3.0)
    )
    picture = np.asarray(
        tl.render(
            dem, low, high, panels="layers", across=2, set={"camera.mode": "map"}, size=(900, 330)
        )
    )
    assert picture[150, 200, :3].tolist() == [68, 1, 84]
    assert picture[150, 570, :3].tolist() != [68, 1, 84]
    words = "render", "sample:glacier-series", "--set", "camera.mode=map", "--dpi", 60, "--panels"
    command(*words, "2000,2020", "-o", "a.pdf")
    text = os.popen("pdftotext a.pdf -").read()
    assert ("(a) 2000-09-01" in text, "(b) 2020-09-01" in text, text.count("Height (m)")) == (
        True,
        True,
        1,
    )
    assert "nothing" in refusal(*words, "nothing", "-o", "a.png")


@pytest.mark.filterwarnings("ignore:1 of the outlines")
def test_published_grids_have_their_reference_values():
    data = Path(os.environ.get("TELLURION_TEST_DATA", "none")) / "terrain"
    if not data.is_dir():
        pytest.skip("TELLURION_TEST_DATA has no terrain")
    means = [2820.340, 2813.983, 2808.742, 2806.893, 2803.394, 2800.071, 2796.950]
    assert tl.stats(f"{data}/aletsch_surfaces.nc:/usurf")["mean"] == pytest.approx(means, abs=0.005)
    speed = tl.calc("hypot(vx, vy)", vx=data / "columbia_vx.tif", vy=data / "columbia_vy.tif").grid
    rows = tl.stats(speed, inside=data / "columbia_rgi.shp")
    assert rows.cells[0] == pytest.approx(65_106, abs=20)
    assert (rows["mean"][0], rows["median"][0]) == (
        pytest.approx(224.1, abs=0.3),
        pytest.approx(21.2, abs=0.2),
    )
    assert (rows["max"][0], rows.area_m2[0] / 1e6) == (
        pytest.approx(3133.56, abs=0.01),
        pytest.approx(878.0, abs=0.3),
    )
    rows = tl.stats(speed, inside=data / "columbia_rgi.shp", by=data / "columbia_dem.tif", bins=500)
    assert rows["mean"][rows.bin_low >= 0][:4] == pytest.approx([631, 193, 149, 115], rel=0.01)
