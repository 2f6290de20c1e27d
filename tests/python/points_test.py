"""Points: reading, gridding, comparing with a terrain, and drawing."""

import os
from pathlib import Path

import h5py
import numpy as np
import pytellurion as tl
import pytest
import rasterio
from support import DEVICES, UTM, attempt, command, info, refusal, report, reproject, write_tiff

ROWS = [(10.5, 46.25, 100.5, 1), (10.75, 46.5, -20.25, 0), (10.1, 46.9, 7, 1), (10.33, 46.11, 9, 1)]


def ground(x, y):
    x, y = x - 640_000, y - 5_188_000
    return 2500 + 90 * np.sin(x / 140) * np.cos(y / 180) + 40 * np.sin((x + 2 * y) / 260)


def scattered(count, seed=1):
    random = np.random.default_rng(seed)
    return 640_100 + 2200 * random.random(count), 5_188_300 + 1600 * random.random(count)


def write_ground(crs=UTM):
    row, column = np.mgrid[:90, :120] + 0.5
    heights = ground(640_000 + 20 * column, 5_190_000 - 20 * row).astype("f4")
    return write_tiff("ground.tif", heights, crs=crs)


@pytest.mark.parametrize(
    ("header", "separator", "mark", "encoding"),
    [
        ("lon,lat,height,ok\r\n", ",", ".", "utf-8-sig"),
        ("Survey of May\n\nLongitude;Latitude;Elevation (m);OK\n", ";", ",", "utf-16"),
        ('"lon"\t"lat"\t"z"\t"ok"\n', "\t", ".", "utf-8"),
        ("# soundings\n", "  ", ".", "utf-8"),
    ],
)
def test_tables_are_read_as_people_save_them(header, separator, mark, encoding):
    lines = [separator.join(str(cell).replace(".", mark) for cell in row) for row in ROWS]
    Path("a.csv").write_text(header + "\r\n".join(lines) + "\n\n", encoding)
    table = tl.open("a.csv", as_="points", crs=4326).points.table
    assert np.array_equal(np.transpose(list(table.values())), ROWS)
    assert len(tl.open("a.csv", crs=4326, keep={"3": (1, 1)}).points) == 3


def test_a_mistyped_number_names_its_line_and_depths_are_negative():
    Path("a.csv").write_text("x,y,depth_ft\n1,2,10\n3,5,\n7,4,20\n")
    assert info("a.csv", "--as", "points")["points"][0]["min"] == pytest.approx(-6.096)
    Path("a.csv").write_text("x,y,z\n1,2,10\n3,5,1O\n")
    assert "line 3" in refusal("info", "a.csv", "--as", "points")
    Path("a.csv").write_text("x,y,salt,heat\n1,2,10,3\n")
    assert "--columns" in refusal("info", "a.csv", "--as", "points")
    assert info("a.csv", "--columns", "y,x,heat")["points"][0]["bounds"] == [2, 1, 2, 1]


def write_beams(x, y, heights):
    longitudes, latitudes = reproject(UTM, "EPSG:4326", x, y)
    with h5py.File("atl.h5", "w") as file:
        file.create_group("gt1r")
        for beam, part in (("gt1l", slice(0, None, 2)), ("gt3r", slice(1, None, 2))):
            group = file.create_group(f"{beam}/land_ice_segments")
            group["longitude"], group["latitude"] = longitudes[part], latitudes[part]
            group["h_li"] = heights[part].astype("f4")
            group["quality"] = np.arange(len(x))[part] % 5


def test_beams_open_as_one_on_the_ellipsoid():
    x, y = scattered(20_000)
    longitude, latitude = reproject(UTM, "EPSG:4326", x, y)
    heights = ground(x, y)
    heights[0] = 3.4028235e38
    # EGM96 lies about 50 m above the ellipsoid here. PROJ's own figure is that of `import`.
    write_beams(x, y, heights + 50)
    found = info("atl.h5")["points"][0]
    assert (found["count"], found["vertical_datum"]) == (19_999, "WGS 84 ellipsoid")
    assert found["bounds"][2:] == pytest.approx([longitude.max(), latitude.max()])
    kept = info("atl.h5:/gt*/land_ice_segments/h_li", "--keep", "quality=1,2")
    assert kept["points"][0]["count"] == 8000

    dem = write_ground("EPSG:32632+5773")
    tl.import_files(dem, "above.h5", vertical_datum="EPSG:4979")
    geoid = (
        tl.at("above.h5", (641_200, 5_189_100)).height_m - tl.at(dem, (641_200, 5_189_100)).height_m
    )
    change = report("measure", dem, "--against", "atl.h5")["differences"][0]
    assert 48 < geoid < 53
    assert change["median_m"] == pytest.approx(50 - geoid, abs=0.05)
    assert change["nmad_m"] < 0.3


def test_rows_compounds_and_the_antimeridian():
    with h5py.File("a.h5", "w") as file:
        file["rows"] = np.array(ROWS)
        file["table"] = np.rec.fromarrays([[179.5, -179.5], [1.0, 2], [5.0, 6]], names="lon,lat,t")
    assert info("a.h5:/rows", "--as", "points")["points"][0]["max"] == 100.5
    assert info("a.h5:/table/t")["points"][0]["bounds"] == [179.5, 1, 180.5, 2]
    assert "--columns" in refusal("info", "a.h5:/table/t", "--columns", "lon,nothing")


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", ["mean", "median", "min", "max", "count"])
def test_cells_take_their_points(device, method):
    random = np.random.default_rng(3)
    x, y = random.uniform(-3, 4, 3000), random.uniform(10, 12, 3000)
    z = (random.normal(0, 1, 3000) * 10.0 ** np.floor(x)).astype("f4")
    x[0], y[0] = 0.5, 11.0
    grid = tl.grid(tl.Points(x, y, z, "metres"), cell=0.5, method=method, device=device).grid
    assert grid.transform[:6] == (0.5, 0, -3, 0, -0.5, 12)
    cell = (23 - np.floor(y * 2)) * 14 + np.floor(x * 2) + 6
    reduce = len if method == "count" else getattr(np, method)
    right = [reduce(z[cell == i].astype(float)) for i in range(56)]
    assert grid.array.ravel() == pytest.approx(right, rel=1e-6)


def test_a_grid_of_heights_keeps_their_datum():
    write_beams(*scattered(100), np.full(100, 7.0))
    command("grid", "atl.h5", "--cell", "0.01", "-o", "grid.h5")
    assert info("grid.h5")["terrains"][0]["vertical_datum"] == "WGS 84 ellipsoid"


@pytest.mark.parametrize("seed", range(4))
def test_a_shift_is_found_through_noise_and_outliers(seed):
    random = np.random.default_rng(seed)
    x, y = scattered(5000, seed)
    z = ground(x, y) + random.normal(0, 0.5, 5000)
    z[::20] += random.uniform(20, 500, 250)
    east, north, up = random.uniform(-40, 40, 3)
    place = (x - east, y - north) if seed % 2 else reproject(UTM, "EPSG:4326", x - east, y - north)
    points = tl.Points(*place, z - up, UTM if seed % 2 else 4326)
    change = tl.difference(write_ground(), points, align=True)
    assert change.shift_m == pytest.approx([east, north, up], abs=20 / 20)
    assert (change.count, change.nmad_m < 0.7) == (5000, True)
    assert np.median(change.points["difference_m"]) == pytest.approx(change.median_m, abs=1e-5)


def test_a_map_shows_each_point_in_its_colour_also_from_a_session():
    dem = write_ground()
    points = tl.Points(
        [640_300, 642_100], [5_189_700, 5_188_500], [0, 0], UTM, columns={"q": [1, 2]}
    )
    look = points.layer(color_by="q", color_map="viridis", width=4)
    bare = {"camera.mode": "map", "view.overlays": False}
    tl.save_session("a.tellurion", dem, look, set=bare)
    for data in ([dem, look], ["a.tellurion"]):
        picture = np.asarray(tl.render(*data, set=bare, size=(240, 180)))
        assert picture[30, 30, :3].tolist() == [68, 1, 84]
        assert picture[150, 210, :3].tolist() == [253, 231, 37]


def test_hills_hide_points_and_tiles_agree():
    dem = write_ground()
    x, y = scattered(30_000)

    def drawn(lift, **more):
        points = tl.Points(x, y, ground(x, y) + lift, UTM)
        look = {"view.overlays": False, "camera.zoom": 3, "camera.elevation": 70}
        return np.asarray(tl.render(dem, points, set=look, size=(200, 120), **more))

    assert np.array_equal(drawn(-200), drawn(-300))
    assert (drawn(5) != drawn(-300)).any(axis=2).mean() > 0.3
    assert (drawn(5) == drawn(5, tile=64)).all(axis=2).mean() > 0.99


@pytest.mark.filterwarnings("ignore:.*has no coordinates")
def test_an_image_is_three_bytes_for_each_pixel(dem):
    with h5py.File("a.h5", "w") as file:
        file["photo"] = np.broadcast_to(np.uint8([200, 30, 10]), (8, 9, 3))
    image = tl.open("a.h5", as_="image").image.layer(shaded=False)
    picture = tl.render(
        dem, image, set={"camera.mode": "map", "view.overlays": False}, size=(40, 30)
    )
    assert np.asarray(picture)[15, 20, :3].tolist() == [200, 30, 10]


def test_changed_files_give_points_or_a_message():
    random = np.random.default_rng(7)
    text = b"lon,lat,height (ft),ok\n" + b"".join(b"%g,%g,%g,%g\n" % row for row in ROWS)
    shapes = [(4,), (0,), (4, 3), (2, 2), (), (4, 0), (1, 4, 1)]
    numbers = [0, 1, 46, -9999, 1e30, np.nan, np.inf, 179.9, -179.9, 90]
    opened = 0
    for _ in range(int(os.environ.get("TELLURION_FUZZ_RUNS", "25"))):
        changed = bytearray(text)
        for place in random.integers(len(text), size=2):
            changed[place] = random.choice(list(b'0,;\n"e- \xff'))
        Path("a.csv").write_bytes(changed)
        shape = shapes[random.integers(len(shapes))]
        with h5py.File("a.h5", "w") as file:
            for name in ("lon", "lat", "z", "ok"):
                own = shapes[random.integers(len(shapes))] if random.random() < 0.15 else shape
                file[name] = random.choice(numbers, own)
                file[name].attrs[random.choice(["scale_factor", "_FillValue"])] = random.choice(
                    numbers
                )
        for words in (["a.csv"], ["a.h5"], ["a.h5:/z", "--keep", "ok=0,50"]):
            status = attempt("grid", *words, "--device", "cpu").returncode
            assert status in (0, 1), (changed, words)
            opened += status == 0
    assert opened > 5


@pytest.mark.filterwarnings("ignore:.*taken as degrees")
def test_published_points_have_their_reference_values():
    data = Path(os.environ.get("TELLURION_TEST_DATA", "none"))
    if not (data / "products").is_dir():
        pytest.skip("TELLURION_TEST_DATA has no products")
    for name, count, median, west in (
        ("atl08", 9, 2478.07, -106.570854),
        ("atl03", 6809, 2477.06, -106.570872),
    ):
        x, _, z, *_ = tl.open(data / f"products/{name}_clip.h5").points.table.values()
        assert (len(z), np.median(z)) == (count, pytest.approx(median, abs=0.006))
        assert x.min() == pytest.approx(west, abs=1e-6)
    fine = f"{data}/products/atl08_clip.h5:/gt1r/land_segments/terrain/h_te_best_fit_20m"
    assert info(fine)["points"][0]["count"] == 25

    ship = data / "terrain/tut_ship.xyz"
    for method, value in (("count", 93), ("mean", -695.10), ("median", -821)):
        command("grid", ship, "--cell", "0.25", "--method", method, "-o", "a.tif")
        with rasterio.open("a.tif") as file:
            assert file.read(1)[file.index(245.375, 27.125)] == pytest.approx(value, abs=0.005)
            assert (file.shape, np.count_nonzero(np.nan_to_num(file.read(1)))) == ((36, 37), 88)
    found = tl.difference(data / "terrain/etopo20_global_southup_lon20_380.tif", ship)
    figures = found.mean_m, found.median_m, found.nmad_m, found.rms_m
    assert figures == pytest.approx((44.4, 6.8, 219.8, 294.6), abs=0.5)
