"""Nothing is lost, and a session holds nothing that was not asked for."""

import os
from pathlib import Path

import h5py
import numpy as np
import pytest
import rasterio
from support import (
    PLACE,
    TRANSFORM,
    UTM,
    attempt,
    box,
    command,
    days,
    hills,
    info,
    refusal,
    reproject,
    utm_axes,
    write_cf,
    write_geojson,
    write_tiff,
)

AT = "--at", "{},{}".format(*PLACE)


def vrt(band, kind="", side=(120, 90)):
    return (
        f'<VRTDataset rasterXSize="{side[0]}" rasterYSize="{side[1]}"><SRS>{UTM}</SRS>'
        f"<GeoTransform>{str(TRANSFORM.to_gdal())[1:-1]}</GeoTransform>"
        f'<VRTRasterBand band="1" {kind or "dataType=%r" % "Float32"}>'
        f'{band}</VRTRasterBand></VRTDataset>'
    )


def source(name):
    return f'<SourceFilename relativeToVRT="1">{name}</SourceFilename>'


def tile(name):
    return f"<SimpleSource>{source(name)}<SourceBand>1</SourceBand></SimpleSource>"


def series():
    return write_cf(
        "s.nc", [hills(20, 30) + k for k in range(4)], [days(range(4)), *utm_axes(20, 30)], crs=UTM
    )


def test_no_file_behind_an_input_is_replaced(dem):
    Path("inner.vrt").write_text(vrt(tile("dem.tif")))
    Path("outer.vrt").write_text(vrt(tile("inner.vrt")))
    with h5py.File("held.h5", "w") as file:
        file["z"] = hills()
    with h5py.File("linked.h5", "w") as file:
        file["z"] = h5py.ExternalLink("held.h5", "z")
    with h5py.File("virtual.h5", "w") as file:
        layout = h5py.VirtualLayout((90, 120), "f4")
        layout[:] = h5py.VirtualSource("held.h5", "z", (90, 120))
        file.create_virtual_dataset("z", layout)
    for first, member in ("outer.vrt", dem), ("linked.h5", "held.h5"), ("virtual.h5", "held.h5"):
        assert "also an input" in refusal("measure", first, "--derive", "slope", "-o", member)


def test_a_film_of_a_time_axis_knows_all_its_frames():
    write_tiff("f_77.png", np.zeros((9, 9), np.uint8))
    assert "f_77.png" in refusal("render", series(), "f_77.png", "--as", "image", "-o", "f_%d.png")
    command("render", "s.nc", "--size", "32x24", "--range", "118:120", "-o", "g_%d.png")
    assert sorted(map(str, Path().glob("g_*"))) == ["g_118.png", "g_119.png"]


def test_side_files_come_and_go_with_their_file(dem):
    transform = rasterio.Affine(1000, 0, 1e6, 0, -1000, 1e6)
    command(
        "measure",
        write_tiff("b.tif", hills(), transform, "+proj=eqearth"),
        "--derive",
        "slope",
        "-o",
        "out.tif",
    )
    assert "eqearth" in rasterio.open("out.tif").crs.to_proj4()
    for side in "out.tif.ovr", "out.tif.msk", "out.tfw":
        Path(side).write_text("stale")
    command("measure", dem, "--derive", "slope", "-o", "out.tif")
    assert [path.name for path in Path().glob("*out*")] == ["out.tif"]
    assert rasterio.open("out.tif").crs == UTM


@pytest.mark.parametrize("name", ["out.tif", "out.h5"])
def test_a_grid_in_grads_stays_in_place(name):
    write_tiff("a.tif", hills(), rasterio.Affine(0.01, 0, 2, 0, -0.01, 52), "EPSG:4807")
    command("measure", "a.tif", "--derive", "slope", "-o", name)
    with rasterio.open(name if name.endswith("tif") else f"NETCDF:{name}:slope") as file:
        corner = reproject(file.crs.to_wkt(), "EPSG:4326", file.transform.c, file.transform.f)
    np.testing.assert_allclose(corner, reproject("EPSG:4807", "EPSG:4326", 2, 52), atol=2e-3)


def test_import_and_info_name_all_that_a_session_holds(dem):
    lakes = write_geojson("lakes.geojson", box(640_100, 5_189_700, 640_300, 5_189_900))
    command("render", series(), dem, "--as", "values", lakes, "--save-session", "s.tellurion")
    said = attempt("import", "s.tellurion", "-o", "out.h5").stderr
    assert "4 steps" in said and '"lakes"' in said and '"dem"' in said
    held = info("s.tellurion")
    assert len(held["terrains"][0]["steps_utc"]) == 4 and len(held["vectors"]) == 1


def test_commands_repeat_what_a_session_assumed():
    heights = hills()
    heights[:3] = -9999
    command("render", write_tiff("a.tif", heights), "--save-session", "s.tellurion")
    for words in ("measure", *AT), ("info",), ("render", "--size", "32x24", "-o", "a.png"):
        assert "-9999 is not declared" in attempt(words[0], "s.tellurion", *words[1:]).stderr


def test_a_link_covers_the_members_of_its_file(dem):
    Path("large.vrt").write_text(vrt(tile("dem.tif"), side=(8300, 8200)))
    command("render", "large.vrt", "--save-session", "s.tellurion")
    os.utime(dem, (0, 0))
    Path("dem.tif.aux.xml").write_text("<PAMDataset/>")
    write_tiff(dem, hills() + 1)
    assert "changed" in refusal("measure", "s.tellurion", *AT)
    write_tiff(dem, hills())
    command("measure", "s.tellurion", *AT)


def table(name, more=""):
    return (
        f'<OGRVRTDataSource><OGRVRTLayer name="own">'
        f'<SrcDataSource relativeToVRT="1">{name}</SrcDataSource>{more}'
        '<GeometryField encoding="PointFromColumns" x="x" y="y"/></OGRVRTLayer></OGRVRTDataSource>'
    )


RAW = 'dataType="Byte" subClass="VRTRawRasterBand"'
LEAKS = {
    "raw bytes": {"a.vrt": vrt(source("../own.csv"), RAW, (9, 9))},
    "raw bytes of a tile": {
        "a.vrt": vrt(tile("b.vrt"), side=(9, 9)),
        "b.vrt": vrt(source("../own.csv"), RAW, (9, 9)),
    },
    "raw bytes by a link": {"a.vrt": vrt(source("link.csv"), RAW, (9, 9))},
    "a table": {"a.vrt": table("../own.csv")},
    "a table of a table": {"a.vrt": table("b.vrt"), "b.vrt": table("../own.csv")},
    "a label's image": {
        "a.lbl": 'PDS_VERSION_ID = PDS3\nRECORD_TYPE = FIXED_LENGTH\n'
        'RECORD_BYTES = 9\n^IMAGE = "link.csv"\n'
        "OBJECT = IMAGE\nLINES = 9\nLINE_SAMPLES = 9\nSAMPLE_TYPE = UNSIGNED_INTEGER\n"
        "SAMPLE_BITS = 8\nEND_OBJECT = IMAGE\nEND\n"
    },
}


@pytest.mark.parametrize("kind", LEAKS)
def test_nothing_outside_a_files_folder_is_read_unasked(kind):
    Path("own.csv").write_text("name,x,y\n" + "private,640100,5189900\n" * 20)
    Path("got").mkdir()
    Path("got/link.csv").symlink_to("../own.csv")
    for name, text in LEAKS[kind].items():
        Path("got", name).write_text(text)
    first = Path("got", next(iter(LEAKS[kind])))
    assert "--follow-links" in refusal("info", first)
    command("info", first, "--follow-links")


def test_tiles_may_lie_anywhere(dem):
    Path("work").mkdir()
    Path("work/a.vrt").write_text(vrt(tile("../dem.tif")))
    assert info("work/a.vrt")["terrains"][0]["max_m"] == pytest.approx(hills().max())
