"""Grids, outlines and lines lie where their files put them, however those spell it."""

import json
from pathlib import Path

import h5py
import numpy as np
import pyproj
import pytellurion as tl
import pytest
import rasterio
from support import (
    UTM,
    box,
    centres,
    command,
    hills,
    info,
    reproject,
    utm_axes,
    write_cf,
    write_geojson,
    write_tiff,
)

pytestmark = pytest.mark.filterwarnings("ignore::pytellurion.TellurionWarning")
DEGREES = "EPSG:4326"
GRIDS = {
    "globe": (rasterio.Affine(1, 0, -180, 0, -1, 90), 180, 360, DEGREES),
    "globe from 0": (rasterio.Affine(1, 0, 0, 0, -1, 90), 180, 360, DEGREES),
    "mercator": (rasterio.Affine(1e5, 0, -2e7, 0, -1e5, 1.6e7), 320, 400, "EPSG:3857"),
    "antarctic": (rasterio.Affine(3e4, 0, -3e6, 0, -3e4, 3e6), 200, 200, "EPSG:3031"),
    "pacific": (rasterio.Affine(5e4, 0, -2e6, 0, -5e4, 2e6), 200, 200, "EPSG:3832"),
}


def ring(points):
    return {"type": "Polygon", "coordinates": [[*points, points[0]]]}


def within(longitude, west, east):
    return (longitude - west) % 360 < (east - west) % 360


def polar(longitude, latitude):
    x, y = reproject(DEGREES, "EPSG:3031", longitude, np.minimum(latitude, 0))
    return (np.abs(x - 2e5) < 1.3e6) & (np.abs(y) < 1.1e6)


OUTLINES = {
    "wide": (
        box(-110.2, -70.2, 120.2, 20.2),
        DEGREES,
        lambda x, y: within(x, -110.2, 120.2) & (y > -70.2) & (y < 20.2),
    ),
    "nearly all round": (
        box(-170.2, -75.2, 170.2, 5.2),
        DEGREES,
        lambda x, y: within(x, -170.2, 170.2) & (y > -75.2) & (y < 5.2),
    ),
    "over 180": (
        box(165.2, -72.2, -168.2, 3.2),
        DEGREES,
        lambda x, y: within(x, 165.2, -168.2) & (y > -72.2) & (y < 3.2),
    ),
    "past 180": (
        box(165.2, -72.2, 191.8, 3.2),
        DEGREES,
        lambda x, y: within(x, 165.2, -168.2) & (y > -72.2) & (y < 3.2),
    ),
    "round the pole": (
        ring([[x, -70.2] for x in range(-175, 180, 10)]),
        DEGREES,
        lambda x, y: y < -70.2,
    ),
    "closed along 180": (
        ring([[x, -70.2] for x in range(-180, 181, 10)]),
        DEGREES,
        lambda x, y: y < -70.2,
    ),
    "cap": (box(-180, -90, 180, -50.2), DEGREES, lambda x, y: y < -50.2),
    "projected round the pole": (box(-1.1e6, -1.1e6, 1.5e6, 1.1e6), "EPSG:3031", polar),
    "wide in mercator": (
        box(-1.2e7, -1.2e7, 1.3e7, 1e6),
        "EPSG:3857",
        lambda x, y: within(x, -107.7978, 116.781) & (y > -72.6727) & (y < 8.9466),
    ),
}


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("name", OUTLINES)
def test_an_outline_holds_the_same_ground_on_every_grid(name, grid):
    transform, rows, columns, crs = GRIDS[grid]
    geometry, own, holds = OUTLINES[name]
    right = holds(*reproject(crs, DEGREES, *centres(transform, rows, columns)))
    if not right.any():
        return
    dem = tl.Terrain(hills(rows, columns), transform, crs)
    found = tl.difference(dem, dem, inside=write_geojson("v.geojson", geometry, own))
    assert (np.isfinite(found.grid.array) != right).sum() <= right.sum() / 200
    assert found.features.compared_area_m2[0] == pytest.approx(found.compared_area_m2, rel=1e-4)


def test_areas_follow_a_projections_scale_along_rows():
    transform, rows, columns, crs = GRIDS["antarctic"]
    scale = pyproj.Proj(crs).get_factors(
        *reproject(crs, DEGREES, *centres(transform, rows, columns))
    )
    dem = tl.Terrain(hills(rows, columns), transform, crs)
    right = (9e8 / scale.areal_scale).sum()
    assert tl.difference(dem, dem).stable_area_m2 == pytest.approx(right, rel=1e-4)
    assert tl.viewshed(dem, (0, 0)).examined_area_m2 == pytest.approx(right, rel=1e-4)


def test_ground_beyond_a_datum_grid_has_its_place():
    """Germany's grid ends at 47° N."""
    dem = tl.Terrain(hills(150, 40), rasterio.Affine(2e3, 0, 3.5e6, 0, -2e3, 5.45e6), "EPSG:31467")
    for y in 5.44e6, 5.16e6:
        place = tl.at(dem, (3.55e6, y))
        right = reproject("EPSG:31467", DEGREES, 3.55e6, y)
        np.testing.assert_allclose([place.longitude_deg, place.latitude_deg], right, atol=1e-4)


PROJECTIONS = [32632, 32719, 3413, 3031, 3035, 5070, 2154, 6933, 3395, 27700, 2263]


@pytest.mark.parametrize("code", PROJECTIONS)
def test_a_grid_mapping_is_read_and_written_by_its_parameters(code):
    crs = pyproj.CRS(code)
    west, south, east, north = crs.area_of_use.bounds
    place = west + 0.6 * (east - west), south + 0.4 * (north - south)
    x, y = reproject(DEGREES, crs, *place)
    unit = "m" if crs.axis_info[0].unit_name == "metre" else "US_survey_foot"
    axes = [
        (name, first + 100.0 * np.arange(4), {"units": unit})
        for name, first in (("y", y), ("x", x))
    ]
    bare = {
        key: value
        for key, value in crs.to_cf().items()
        if key not in ("crs_wkt", "projected_crs_name")
    }
    write_cf("a.nc", hills(4, 4), axes, [("map", 0, bare)], grid_mapping="map")
    bounds = info("a.nc")["terrains"][0]["bounds"]
    found = tl.at(
        "a.nc", (bounds[0] + (bounds[2] - bounds[0]) / 8, bounds[1] + (bounds[3] - bounds[1]) / 8)
    )
    np.testing.assert_allclose([found.longitude_deg, found.latitude_deg], place, atol=5e-5)

    tl.derive(
        tl.Terrain(hills(4, 4), rasterio.Affine(100, 0, x, 0, -100, y), crs), "slope", output="b.h5"
    )
    with h5py.File("b.h5") as file:
        written = {
            key: np.squeeze(value).tolist()
            for key, value in file["crs"].attrs.items()
            if key != "crs_wkt"
        }
    written = {
        key: value.decode() if isinstance(value, bytes) else value for key, value in written.items()
    }
    assert written["grid_mapping_name"] == bare["grid_mapping_name"]
    if unit == "m":
        again = pyproj.CRS.from_cf(written)
        np.testing.assert_allclose(
            pyproj.Proj(again)(x, y, inverse=True), pyproj.Proj(crs)(x, y, inverse=True), atol=1e-7
        )


def test_a_rotated_pole():
    mapping = dict(
        grid_mapping_name="rotated_latitude_longitude",
        grid_north_pole_latitude=39.25,
        grid_north_pole_longitude=-162.0,
    )
    axes = [
        (
            f"r{name[:3]}",
            first + 0.11 * np.arange(9),
            {"units": "degrees", "standard_name": f"grid_{name}"},
        )
        for name, first in (("latitude", -4), ("longitude", -6))
    ]
    write_cf("a.nc", hills(9, 9), axes, [("pole", 0, mapping)], grid_mapping="pole")
    found = tl.at("a.nc", (-5.56, -3.56))
    right = reproject(pyproj.CRS.from_cf(mapping), DEGREES, -5.56, -3.56)
    np.testing.assert_allclose([found.longitude_deg, found.latitude_deg], right, atol=1e-6)
    assert found.height_m == pytest.approx(hills(9, 9)[4, 4], abs=1e-3)


WKT = {"crs_wkt": pyproj.CRS(UTM).to_wkt()}


@pytest.mark.parametrize(
    ("others", "attributes"),
    [
        ([("meta/map", 0, WKT)], {"grid_mapping": "meta/map"}),
        ([("meta/map", 0, WKT)], {"grid_mapping": "/meta/../meta/map"}),
        (
            [("a", 0, {"grid_mapping_name": "latitude_longitude"}), ("b", 0, WKT)],
            {"grid_mapping": "a: lon lat b:x y"},
        ),
        ([("where", 0, WKT)], {"coordinates": "time where"}),
        ([("crs", 0, {"epsg_code": "EPSG:32632"})], {}),
        ([("map", 0, {"epsg": 32632})], {"grid_mapping": "map"}),
        (
            [
                (
                    "map",
                    0,
                    {
                        "grid_mapping_name": "transverse_mercator",
                        "projected_crs_name": "WGS 84 / UTM zone 32N",
                    },
                )
            ],
            {"grid_mapping": "map"},
        ),
    ],
)
def test_each_way_of_naming_a_crs(others, attributes):
    write_cf("a.nc", hills(5, 6), utm_axes(5, 6), others, **attributes)
    assert "32632" in info("a.nc")["terrains"][0]["crs"]


def test_a_profile_follows_every_part_and_counts_no_gap(dem):
    parts = [
        [[640_100, 5_189_900], [640_400, 5_189_500]],
        [[641_000, 5_189_000], [641_000, 5_188_700]],
    ]
    found = tl.profile(
        dem, write_geojson("v.geojson", {"type": "MultiLineString", "coordinates": parts})
    )
    assert found.distance_m[-1] == pytest.approx(800)
    assert (found.x[-1], found.y[-1]) == (641_000, 5_188_700)


def test_coordinates_in_other_units_and_forms():
    Path("km.xyz").write_text(
        "x [km];y [km];z\n"
        + "".join(f"{640 + x};{5189 + y};{x}\n" for x in range(3) for y in range(3))
    )
    assert info("km.xyz", "--crs", UTM)["terrains"][0]["bounds"] == [
        639_500,
        5_188_500,
        642_500,
        5_191_500,
    ]
    Path("km.csv").write_text("name,x (km),y (km)\nA,640.5,5189.25\n")
    assert info("km.csv", "--crs", UTM)["vectors"][0]["bounds"][:2] == [640_500, 5_189_250]
    for latitude, longitude in [
        ("33°30'36\"S", "70°15'W"),
        ("S 33 30.6", "W 70 15"),
        ("-33:30:36", "-70:15:00"),
        ("33d30m36sS", "70d15mW"),
        ("33.51 s", "70.25 w"),
        ("33° 30′ 36″ S", "−70° 15′"),
    ]:
        Path("p.csv").write_text(f"lat,lon,height\n{latitude},{longitude},5\n" + "1,1,1\n" * 4)
        np.testing.assert_allclose(info("p.csv")["vectors"][0]["bounds"][:2], [-70.25, -33.51])


def sight_lines(heights, transform, eye, eye_height, cells):
    """Short steps along the great circle to each cell, with no refraction."""
    radius, geod = 6378137.0, pyproj.Geod(ellps="WGS84")
    start, seen = transform * (eye[1] + 0.5, eye[0] + 0.5), []
    for row, column in cells:
        end = transform * (column + 0.5, row + 0.5)
        azimuth, _, metres = geod.inv(*start, *end)
        along = np.linspace(0, metres, 400)[1:]
        lon, lat, _ = geod.fwd(*(np.full(399, one) for one in (*start, azimuth)), along)
        x = (lon - transform.c) % 360 / transform.a - 0.5
        y = np.clip((lat - transform.f) / transform.e - 0.5, 0, len(heights) - 1.001)
        left, top = np.floor(x).astype(int), y.astype(int)
        at = lambda r, c: heights[r, c % heights.shape[1]]  # noqa: E731
        upper, lower = (
            at(r, left) * (left + 1 - x) + at(r, left + 1) * (x - left) for r in (top, top + 1)
        )
        rise = (upper + (lower - upper) * (y - top) - heights[eye] - eye_height) / along - along / (
            2 * radius
        )
        seen.append(rise[-1] >= rise[along < metres - 1000].max(initial=-np.inf))
    return np.array(seen)


@pytest.mark.parametrize(
    ("transform", "shape", "eye"),
    [
        (rasterio.Affine(0.05, 0, 170, 0, -0.01, 81), (300, 400), (150, 200)),
        (rasterio.Affine(0.5, 0, -180, 0, -0.01, -88), (200, 720), (160, 100)),
    ],
    ids=["over 180", "over the pole"],
)
def test_a_viewshed_in_degrees_follows_great_circles(transform, shape, eye):
    longitude, latitude = np.radians(centres(transform, *shape))
    x, y = 6378 * np.cos(latitude) * np.array([np.cos(longitude), np.sin(longitude)])
    heights = np.float32(900 + 500 * np.sin(x / 6) * np.cos(y / 7) + 300 * np.sin((x + y) / 11))
    place = transform * (eye[1] + 0.5, eye[0] + 0.5)
    found = tl.viewshed(
        tl.Terrain(heights, transform, DEGREES),
        place,
        observer_height=3000,
        refraction=0,
        radius=140e3,
    ).grid.array
    cells = np.random.default_rng(5).permutation(np.argwhere(np.isfinite(found)))[:1500]
    right, seen = sight_lines(heights, transform, eye, 3000, cells), found[tuple(cells.T)] == 1
    assert 0.2 < right.mean() < 0.9
    assert (right & seen).sum() / (right | seen).sum() > 0.97


@pytest.mark.parametrize("seed", range(4))
def test_results_do_not_depend_on_how_a_grid_is_stored(seed):
    random = np.random.default_rng(seed)
    west, north = [-75.3, 179.8, 12.0, -0.2][seed], random.uniform(-70, 70)
    longitudes, latitudes = west + 0.004 * np.arange(120), north - 0.003 * np.arange(90)
    before, after = hills(), hills(east=0.3) + random.normal(0, 0.3, (90, 120))
    after[random.random(after.shape) < 0.05] = np.nan
    place = longitudes[40], latitudes[50]
    write_geojson("v.geojson", box(west + 0.101, north - 0.2, west + 0.301, north - 0.1), DEGREES)

    def figures(first, second, turn):
        change = tl.difference(first, second, inside="v.geojson", align=True)
        at = place[0] + turn, place[1]
        return [
            change.total_m3 / change.total_area_m2,
            change.net_error_m3,
            *change.shift_m,
            tl.at(first, at).slope_deg,
            tl.viewshed(first, at, observer_height=80).visible_area_m2,
        ]

    def store(path, values, is_plain):
        down, across, is_turned = (
            (1, 1, False) if is_plain else (*random.choice([1, -1], 2), random.random() < 0.5)
        )
        stored = (
            longitudes
            if is_plain
            else random.choice([longitudes % 360, (longitudes + 180) % 360 - 180])
        )
        axes = [
            ("lat", latitudes[::down], {"units": "degrees_north"}),
            ("lon", stored[::across], {"units": "degrees_east"}),
        ]
        values = values[::down, ::across]
        return write_cf(
            path, values.T if is_turned else values, axes[::-1] if is_turned else axes, crs=DEGREES
        )

    right = figures(store("a.nc", before, True), store("b.nc", after, True), 0)
    for turn in 0, 360, -360:
        np.testing.assert_allclose(
            figures(store("a.nc", before, False), store("b.nc", after, False), turn),
            right,
            rtol=1e-4,
            atol=1e-3,
        )
    for name in "ab":
        command("render", f"{name}.nc", "--save-session", f"{name}.tellurion")
    np.testing.assert_allclose(
        figures("a.tellurion", "b.tellurion", 0), right, rtol=1e-4, atol=1e-3
    )


def test_the_order_of_other_terrains_changes_none_of_their_figures(dem):
    others = [write_tiff(f"{k}.tif", hills(east=k / 5) + k) for k in range(3)]
    each = [json.dumps(tl.difference(dem, one, align=True).shift_m) for one in others]
    assert [
        json.dumps(one.shift_m) for one in tl.difference(dem, others[::-1], align=True)
    ] == each[::-1]
