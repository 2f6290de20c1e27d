"""Products that state their place in a way of their own, swaths, and folders of tiles."""

import json
import os
import random
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pyproj
import pytellurion as tl
import pytest
import rasterio
from support import PROGRAM, TRANSFORM, UTM, attempt, hills

COUNTED = 100 + np.arange(30, dtype="f4").reshape(5, 6)


def write_s102() -> None:
    depths = np.where(COUNTED == 129, 1e6, COUNTED).astype("f4")
    with h5py.File("a.h5", "w") as file:
        file.attrs.update(productSpecification="INT.IHO.S-102.2.1", horizontalDatumValue=32733)
        coverage = file.create_group("BathymetryCoverage/BathymetryCoverage.01")
        coverage.attrs.update(gridOriginLongitude=4e5, gridOriginLatitude=7e6)
        coverage.attrs.update(gridSpacingLongitudinal=2, gridSpacingLatitudinal=5)
        fields = np.rec.fromarrays([depths, COUNTED / 100], names="depth,uncertainty")
        coverage["Group_001/values"] = fields


def test_s102_has_its_southern_row_first_and_depths_below_zero() -> None:
    write_s102()
    assert tl.at("a.h5", (400_004, 7_000_005)).height_m == -108
    assert tl.at("a.h5", (400_004, 7_000_005)).latitude_deg == pytest.approx(-27.12, abs=0.01)
    field = "a.h5:/BathymetryCoverage/BathymetryCoverage.01/Group_001/values/uncertainty"
    assert tl.at(field, (400_004, 7_000_005)).height_m == pytest.approx(1.08)


def write_hdf_eos(order: str = '("YDim","XDim")', origin: str = "UL") -> None:
    stored = COUNTED[::-1] if origin == "LL" else COUNTED
    lines = ['GridName="G"', "XDim=6", "YDim=5", "UpperLeftPointMtrs=(-10030000.0,45000000.0)"]
    lines += ["LowerRightMtrs=(-7030000.0,42030000.0)", "Projection=HE5_GCTP_GEO"]
    lines += [f"GridOrigin=HE5_HDFE_GD_{origin}", 'DataFieldName="z"', f"DimList={order}"]
    with h5py.File("a.h5", "w") as file:
        file["HDFEOS/GRIDS/G/Data Fields/z"] = stored.T if order[2] == "X" else stored
        file["HDFEOS INFORMATION/StructMetadata.0"] = np.bytes_("\n".join(lines))


@pytest.mark.parametrize("order", ['("YDim","XDim")', '("XDim","YDim")'])
@pytest.mark.parametrize("origin", ["UL", "LL"])
def test_hdf_eos_packs_its_degrees(order: str, origin: str) -> None:
    write_hdf_eos(order, origin)
    assert tl.at("a.h5", (-9.25, 44.25)).height_m == pytest.approx(108)


def write_mintpy() -> None:
    with h5py.File("a.h5", "w") as file:
        file["height"] = COUNTED
        file.attrs.update(X_FIRST="500000", Y_FIRST="9000000", X_STEP="80", Y_STEP="-80")
        file.attrs.update(UTM_ZONE="15S", X_UNIT="meters", UNIT="m")


def test_mintpy_gives_the_outer_corner_and_a_zone() -> None:
    write_mintpy()
    place = tl.at("a.h5", (500_200, 8_999_880))
    assert (place.height_m, round(place.longitude_deg), round(place.latitude_deg)) == (108, -93, -9)


def dome(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """Smooth over the poles and 180°."""
    east, north = np.radians(longitude), np.radians(latitude)
    return 3000 * np.cos(north) * np.sin(east + 0.4) + 2000 * np.sin(north)


@pytest.mark.parametrize("centre", [(12, 47), (180, -20), (0, 89.5), (-100, -88)], ids=str)
@pytest.mark.parametrize("layout", ["beside", "above", "transposed"])
def test_a_swath_lies_where_its_samples_do(centre: tuple[float, float], layout: str) -> None:
    local = pyproj.Proj(proj="aeqd", lon_0=centre[0], lat_0=centre[1], ellps="WGS84")
    along, across = np.mgrid[-20:21, -15:16] * 2e4
    longitude, latitude = local(across + 0.3 * along, along + across**2 / 4e6, inverse=True)
    with h5py.File("a.h5", "w") as file:
        stack = np.stack([dome(longitude, latitude) + 100 * step for step in range(3)], axis=-1)
        file["scan/data/z"] = stack.transpose(1, 0, 2) if layout == "transposed" else stack
        group = file["scan/data" if layout == "beside" else "scan"]
        group["Longitude"], group["Latitude"] = longitude, latitude
    ground = tl.open("a.h5:/scan/data/z", slice={"2": 1}).terrain
    x, y = np.random.default_rng(2).uniform(-1.8e5, 1.8e5, (2, 60))
    for place in zip(*local(x, y, inverse=True), strict=True):
        assert tl.at(ground, place).height_m == pytest.approx(dome(*place) + 100, abs=0.3)


def test_a_swath_of_fill_values_is_refused() -> None:
    with h5py.File("a.h5", "w") as file:
        file["z"], file["lon"], file["lat"] = COUNTED, COUNTED * 0 - 9999, COUNTED * 0 - 9999
    with pytest.raises(tl.Error, match="span no ground"):
        tl.open("a.h5")


def write_swath() -> None:
    north, east = np.mgrid[:5, :6] / 10
    with h5py.File("a.h5", "w") as file:
        file["z"], file["lon"], file["lat"] = COUNTED, 179.6 + east + north / 3, 60 + north


@pytest.mark.parametrize("write", [write_s102, write_hdf_eos, write_mintpy, write_swath])
def test_changed_products_are_read_or_refused(write) -> None:
    chance = random.Random(write.__name__)
    odd = [0, -1, 1e300, np.nan, 2**40, -9999, 90, "", "x", "1e308", "-0", [1, 2], np.zeros(0)]

    def change(_: str, node: h5py.HLObject) -> None:
        for key in list(node.attrs):
            if chance.random() < 0.2:
                node.attrs[key] = chance.choice(odd)
        if isinstance(node, h5py.Dataset) and node.dtype.kind == "S":
            text = node[()]
            at = chance.randrange(len(text))
            node[()] = text[:at] + chance.choice([b"", b"9", b"-", b"e99", b"\n"]) + text[at + 1 :]
        elif isinstance(node, h5py.Dataset) and node.dtype.kind == "f":
            node[chance.randrange(5), chance.randrange(6)] = chance.choice([0, -90, 1e30, np.nan])

    for _ in range(int(os.environ.get("TELLURION_FUZZ_RUNS", "15"))):
        write()
        with h5py.File("a.h5", "r+") as file:
            change("/", file)
            file.visititems(change)
        done = attempt("info", "a.h5")
        assert done.returncode == 0 or (done.returncode == 1 and "a.h5" in done.stderr), done.stderr


def test_the_tree_lists_links_and_fields_and_survives_a_cycle() -> None:
    with h5py.File("a.h5", "w") as file:
        file["g/table"] = np.rec.fromarrays([COUNTED[0], np.arange(6, dtype="i2")], names="a,b")
        file["g"].attrs.update(title="é", limits=[1.5, np.inf])
        file["g/round"] = file["g"]
        file["soft"], file["far"] = h5py.SoftLink("/none"), h5py.ExternalLink("/etc/x.h5", "/y")
    printed = subprocess.check_output([PROGRAM, "info", "a.h5", "--tree", "--json"])
    tree = {node["path"]: node for node in json.loads(printed)["tree"]}
    assert list(tree) == "/ /far /g /g/round /g/table /g/table/a /g/table/b /soft".split()
    assert tree["/g"]["attributes"] == {"title": "é", "limits": [1.5, "inf"]}
    assert (tree["/g/table/b"]["shape"], tree["/g/table/b"]["type"]) == ([6], "integer16")
    assert (tree["/far"]["kind"], tree["/far"]["type"]) == ("link", "/etc/x.h5:/y")


def test_a_folder_of_tiles_is_one_terrain_with_no_seam() -> None:
    whole = hills().astype("f4")
    Path("tiles").mkdir()
    Path("tiles/readme.txt").write_text("Not a tile.")
    for row in range(0, 90, 30):
        for column in range(0, 120, 40):
            place = rasterio.Affine(*TRANSFORM[:6]) * rasterio.Affine.translation(column, row)
            name = f"tiles/{column}_{row}.tif"
            with rasterio.open(name, "w", "GTiff", 40, 30, 1, UTM, place, "float32") as file:
                file.write(whole[None, row : row + 30, column : column + 40])
    change = tl.difference(tl.Terrain(whole, transform=TRANSFORM, crs=UTM), "tiles")
    assert np.array_equal(change.grid.array, np.zeros_like(whole))
    tl.save_session("tiles.tellurion", "tiles")
    assert np.array_equal(tl.difference("tiles.tellurion", "tiles").grid.array, change.grid.array)
    with pytest.raises(tl.Error, match="input"):
        tl.derive("tiles", "slope", output="tiles/0_0.tif")


@pytest.mark.filterwarnings("ignore::pytellurion.TellurionWarning")
@pytest.mark.parametrize(
    ("name", "options", "place", "expected", "tolerance"),
    [
        ("102US00F00788.h5", {}, (524688.28, 5332889.72), -45.686, 0.002),
        ("gpm_2A_Ku.HDF5:/NS/CSF/heightBB", {}, (153.85367, -28.74498), 3866, 40),
        (
            "gpm_2A_Ku.HDF5:/NS/SLV/zFactorCorrected",
            {"slice": {"nbin": 160}},
            (154.15508, -27.70904),
            26.05,
            1,
        ),
        ("croco_his.nc:/h", {}, (15, -31.15807), -1544.5, 15),
        (
            "arctic20.nc:/temperature",
            {"step": 2, "slice": {"depth": 4}},
            (-1371e3, -1257e3),
            1.423,
            0.2,
        ),
    ],
)
def test_published_files(name, options, place, expected, tolerance) -> None:
    folder = Path(os.environ.get("TELLURION_TEST_DATA", ""), "products")
    if not folder.is_dir():
        pytest.skip("set TELLURION_TEST_DATA to the folder of real files")
    ground = tl.open(f"{folder}/{name}", **options).terrain
    assert tl.at(ground, place).height_m == pytest.approx(expected, abs=tolerance)
