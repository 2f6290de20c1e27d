"""A volume holds the change of the ground, and nothing else."""

import struct
from pathlib import Path

import numpy as np
import pytellurion as tl
import pytest
import rasterio
from support import (
    TRANSFORM,
    UTM,
    attempt,
    box,
    centres,
    command,
    hills,
    info,
    refusal,
    report,
    reproject,
    warnings_heard,
    write_geojson,
    write_tiff,
)

pytestmark = pytest.mark.filterwarnings("ignore::pytellurion.TellurionWarning")
CELL_M2 = 400


def egm96(longitude, latitude):
    """Bilinear in PROJ's grid, read as plain bytes."""
    data = Path("/usr/share/proj/egm96_15.gtx").read_bytes()
    south, west, step, _, rows, columns = struct.unpack(">4d2i", data[:40])
    grid = np.frombuffer(data, ">f4", offset=40).reshape(rows, columns)
    (down, row), (across, column) = (
        np.modf((latitude - south) / step),
        np.modf((longitude - west) / step),
    )
    row, column = row.astype(int), column.astype(int)
    line = lambda r: grid[r, column] * (1 - across) + grid[r, column + 1] * across  # noqa: E731
    return line(row) * (1 - down) + line(row + 1) * down


def outline(left, top, right, bottom):
    (west, north), (east, south) = TRANSFORM * (left, top), TRANSFORM * (right, bottom)
    return write_geojson("ice.geojson", box(west, south, east, north))


def terrain(heights, crs=UTM):
    return tl.Terrain(np.float32(heights), TRANSFORM, crs)


def mountain(side=150, east=0.0, north=0.0):
    y, x = np.mgrid[:side, :side] + np.array([north, -east])[:, None, None] / 20
    waves = 50 * np.sin(x / 7) * np.cos(y / 9) + 25 * np.sin((x + 2 * y) / 13)
    return 1500 + waves + 700 * np.exp(-((x - 95) ** 2 + (y - 50) ** 2) / 3500)


def blurred(random, side, cells):
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(2 * side)] * 2))
    spectrum = np.fft.fft2(random.normal(size=frequency.shape))
    field = np.fft.ifft2(spectrum * np.exp(-2 * (np.pi * cells * frequency) ** 2)).real
    return (field / field.std())[:side, :side]


@pytest.fixture
def two_datums():
    geoid = egm96(*reproject(UTM, "EPSG:4326", *centres(TRANSFORM, 90, 120)))
    write_tiff("geoid.tif", hills(), crs=UTM + "+5773")
    write_tiff("ellipsoid.tif", np.float32(hills() + geoid), crs=UTM + "+4979")
    write_tiff("egm2008.tif", hills() + 2, crs=UTM + "+3855")
    assert geoid.min() > 40


def test_the_geoid_is_no_change_in_any_order_or_form(two_datums):
    command("render", "ellipsoid.tif", "--save-session", "ellipsoid.tellurion")
    command("import", "ellipsoid.tif", "-o", "ellipsoid.h5")
    for other in "ellipsoid.tif", "ellipsoid.tellurion", "ellipsoid.h5":
        assert info(other)["terrains"][0]["vertical_datum"] == "WGS 84 ellipsoid"
        assert tl.difference("geoid.tif", other).rms_m < 0.01
        assert tl.difference(other, "geoid.tif").rms_m < 0.01


def test_profiles_and_skylines_convert_heights_too(two_datums):
    line = [(640_300, 5_189_000), (641_900, 5_188_500)]
    own, other = list(tl.profile("geoid.tif", line, against="ellipsoid.tif").values())[3:]
    np.testing.assert_allclose(other, own, atol=0.01)
    write_tiff("near.tif", hills()[:30, :30], crs=UTM + "+5773")
    place = 640_310, 5_189_690
    skylines = [tl.horizon("near.tif", place, far=far) for far in ("geoid.tif", "ellipsoid.tif")]
    np.testing.assert_allclose(*(one.table.altitude_deg for one in skylines), atol=0.01)


def test_import_converts_and_saves_keep_the_datum(two_datums):
    command("import", "geoid.tif", "--vertical-datum", "EPSG:4979", "-o", "a.h5")
    tl.import_files(["geoid.tif", "ellipsoid.tif"], "b.h5", mosaic=True)
    with rasterio.open("ellipsoid.tif") as right:
        np.testing.assert_allclose(tl.open("a.h5").terrain.array, right.read(1), atol=0.01)
    np.testing.assert_allclose(tl.open("b.h5").terrain.array, hills(), atol=0.01)
    for name in "c.tif", "c.h5":
        for source, datum in ("b.h5", "EGM96"), ("a.h5", "WGS 84 ellipsoid"):
            tl.open(source).terrain.save(name)
            assert info(name)["terrains"][0]["vertical_datum"] == datum
    write_tiff("plain.tif", hills())
    assert "--crs" in refusal("import", "plain.tif", "--vertical-datum", "EGM96", "-o", "d.h5")


def test_a_rare_undeclared_marker_is_told_of_in_conversions_and_folders():
    heights = np.full((300, 3000), 1000, "f4")
    heights[10, 400] = -9999
    Path("tiles").mkdir()
    tile = write_tiff("tiles/a.tif", heights, crs=UTM + "+5773")
    for source in [tile, "--vertical-datum", "EPSG:4979"], ["tiles"]:
        assert "-9999 is not declared" in attempt("import", *source, "-o", "a.h5").stderr


def test_datums_with_no_grid_are_refused_unless_aligned(two_datums):
    if Path("/usr/share/proj/us_nga_egm08_25.tif").exists():
        pytest.skip("PROJ has the grid of EGM2008 here")
    line = "640300,5189000:641900,5188500"
    for words in (
        ("measure", "ellipsoid.tif", "--against", "egm2008.tif"),
        ("measure", "geoid.tif", "egm2008.tif", "--profile", line),
        ("import", "geoid.tif", "egm2008.tif", "--mosaic", "-o", "a.h5"),
    ):
        assert "EGM2008" in refusal(*words)
    assert abs(tl.difference("geoid.tif", "egm2008.tif", align=True).mean_m) < 1e-3


@pytest.mark.parametrize(("tilt", "bias"), [(0, 0), (2, 0), (0, 8), (1.5, -6)])
def test_only_what_stable_ground_shows_is_removed(tilt, bias):
    before = mountain()
    x, y = centres(TRANSFORM, 150, 150)
    after = mountain(east=6, north=-4) + np.random.default_rng(1).normal(0, 0.4, before.shape)
    after += tilt / 1000 * (0.6 * (x - x.mean()) + 0.8 * (y - y.mean())) + bias / 1000 * after
    after[28:72, 78:122] -= 10
    found = tl.difference(
        terrain(before), terrain(after), inside=outline(80, 30, 120, 70), align=True
    )
    np.testing.assert_allclose(found.shift_m[:2], [-6, 4], atol=0.15)
    assert found.mean_m == pytest.approx(-10, abs=0.1)  # resampling rounds the summit
    assert found.tilt_m_per_km == (pytest.approx(tilt, abs=0.05) if tilt else None)
    assert found.tilt_azimuth_deg == (pytest.approx(36.87, abs=2) if tilt else None)
    assert found.height_bias_m_per_km == (pytest.approx(bias, abs=0.3) if bias else None)


def test_twice_the_error_covers_the_total():
    before = mountain()
    x, y = centres(TRANSFORM, 150, 150)
    base, covered = terrain(before), 0
    for seed in range(200):
        random = np.random.default_rng(seed)
        strength = 0.1 if seed % 5 == 0 else 1
        left, top = random.integers(60, 90), random.integers(20, 50)
        right, bottom = left + random.integers(25, 50), top + random.integers(25, 60)
        ice = np.zeros(before.shape, bool)
        ice[top:bottom, left:right] = True
        rank = (before - before[ice].min()) / np.ptp(before[ice])
        change = -1 - 20 * (1 - rank) ** random.uniform(1, 2) + seed % 2 * blurred(random, 150, 3)
        east, north = 20 * random.integers(-1, 2, 2)
        # Whole cells keep the outline's rim sharp.
        after = np.roll(np.where(ice, change, 0), (-north // 20, east // 20), (0, 1))
        after += mountain(east=east, north=north) * (1 + strength * random.normal(0, 0.006))
        after += strength * (
            random.normal(0, 1e-3) * (x - x.mean()) + random.normal(0, 1e-3) * (y - y.mean())
        )
        after += (
            random.normal(0, 0.7, after.shape)
            + blurred(random, 150, 1 + seed % 3)
            + 0.3 * blurred(random, 150, 6)
        )
        after[blurred(random, 150, 2 + seed % 3) + ice * rank > 1.2] = np.nan
        found = tl.difference(
            base, terrain(after), inside=outline(left, top, right, bottom), align=True
        )
        covered += abs(found.total_m3 - CELL_M2 * change[ice].sum()) < 2 * found.total_error_m3
    print("covered:", covered)
    assert 180 <= covered <= 198


def test_voids_are_filled_whichever_terrain_has_them():
    before = mountain()
    change = np.zeros(before.shape)
    change[30:90, 70:120] = (before[30:90, 70:120] - 2300) / 25
    after = before + change
    after[(before > 2050) & (np.random.default_rng(2).random(before.shape) < 0.9)] = np.nan
    before[60:66, 90:96] = after[60:66, 90:96] = np.nan
    ice, right = outline(70, 30, 120, 90), CELL_M2 * change.sum()
    there = tl.difference(terrain(before), terrain(after), inside=ice)
    back = tl.difference(terrain(after), terrain(before), inside=ice)
    assert abs(there.net_m3 / right - 1) > 0.15
    assert there.total_m3 == pytest.approx(right, rel=0.005)
    assert back.total_m3 == pytest.approx(-right, rel=0.005)
    assert there.features.total_m3[0] == pytest.approx(there.total_m3, rel=1e-6)


def test_an_outline_with_no_compared_cell_is_null_and_named():
    after = hills() - 3
    after[:, 60:] = np.nan
    rings = [box(*TRANSFORM * (x, 40), *TRANSFORM * (x + 20, 10)) for x in (10, 80, 500)]
    whole = {
        "type": "FeatureCollection",
        "features": [{"type": "Feature", "properties": {}, "geometry": one} for one in rings],
    }
    Path("three.geojson").write_text(str(whole).replace("'", '"'))
    with warnings_heard() as heard:
        found = tl.difference(
            terrain(hills()), terrain(after), inside=tl.open("three.geojson", crs=UTM)
        )
    assert any("2 of the 3 outlines" in one for one in heard)
    assert found.total_area_m2 == 600 * CELL_M2
    np.testing.assert_allclose(
        np.float64(found.features.total_m3), [-1800 * CELL_M2, np.nan, np.nan]
    )


@pytest.mark.parametrize("ratio", [2, 5, 12])
def test_a_finer_terrain_is_averaged(ratio):
    fine = np.float32(np.random.default_rng(ratio).normal(900, 4, (30 * ratio, 40 * ratio)))
    other = tl.Terrain(fine, TRANSFORM * rasterio.Affine.scale(1 / ratio), UTM)
    found = tl.difference(terrain(np.full((30, 40), 900)), other)
    right = fine.reshape(30, ratio, 40, ratio).mean((1, 3), dtype=float) - 900
    np.testing.assert_allclose(found.grid.array, right, atol=1e-3)


@pytest.mark.parametrize("level", [0, 372.5])
def test_water_is_not_stable_ground(level):
    before = mountain()
    after = before + 3 + np.random.default_rng(4).normal(0, 1.5, before.shape)
    before[:, :85] = level
    after[:, :85] = level
    ice = outline(100, 30, 120, 60)
    found = tl.difference(terrain(before), terrain(after), inside=ice, align=True)
    assert found.shift_m[2] == pytest.approx(-3, abs=0.1)
    assert found.stable_area_m2 <= (150 * 65 - 600) * CELL_M2
    with pytest.raises(tl.Error, match="too little stable ground.*water"):
        tl.difference(terrain(before), terrain(after), inside=outline(85, 0, 150, 150), align=True)


def test_a_shift_that_stable_ground_cannot_show_is_refused_where_it_matters():
    y, x = np.mgrid[:100, :100]
    cone = np.maximum(200 - 8 * np.hypot(x - 50, y - 50), 0)
    write_tiff("a.tif", np.float32(500 + 0.5 * x + cone))
    write_tiff("b.tif", np.float32(502 + 0.5 * x + np.roll(cone, 1, 1)))
    around = Path(outline(22, 22, 78, 78)).rename("around.geojson")
    words = "measure", "a.tif", "--against", "b.tif", "--align", "--stable-outside", around
    assert "does not slope enough ways" in refusal(*words, "--inside", outline(52, 40, 70, 60))
    assert abs(report(*words, "--inside", around)["differences"][0]["mean_m"]) < 1e-3


def test_noise_on_level_ground_shows_no_shift():
    y, x = np.mgrid[:120, :120]
    pile = np.maximum(60 - 3 * np.hypot(x - 60, y - 60), 0)
    before, after = 300 + pile + np.random.default_rng(6).normal(0, 0.5, (2, 120, 120))
    with warnings_heard() as heard:
        found = tl.difference(
            terrain(before), terrain(after + 4), inside=outline(35, 35, 85, 85), align=True
        )
    assert found.shift_m == pytest.approx([0, 0, -4], abs=0.03)
    assert any("only moved up or down" in one for one in heard)
