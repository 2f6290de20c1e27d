"""Bodies that follow a table or a file."""

import contextlib
import csv
import os
import pickle
import random
import re
import shutil
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
import pytellurion as tl
from support import APOPHIS, ROOT, attempt, command, info, refusal, warnings_heard
from track_files import (
    AU,
    JD,
    RADIUS,
    SPAN,
    dates,
    horizons,
    oem,
    oem_xml,
    orbit,
    saved,
    spk,
    state_csv,
)

KM = np.repeat([AU, AU / 86_400], 3)
FILES = {
    "csv": lambda: state_csv(dates()),
    "csv backwards": lambda: state_csv(dates()[::-1]),
    "horizons": lambda: horizons(dates()),
    "horizons positions": lambda: horizons(dates(), 3),
    "oem": lambda: oem(dates()),
    "oem lagrange": lambda: oem(dates(), INTERPOLATION="LAGRANGE", INTERPOLATION_DEGREE=7),
    "oem hermite": lambda: oem(dates(), INTERPOLATION="HERMITE", INTERPOLATION_DEGREE=5),
    "oem day of year": lambda: oem(dates(), pattern="%Y-%jT%H:%M:%S"),
    "oem xml": lambda: oem_xml(dates()),
    "spk big-endian": lambda: spk({}, order=">"),
} | {f"spk {kind}": lambda kind=kind: spk({"kind": kind}) for kind in (1, 2, 3, 9, 13, 21)}


def when(seconds):
    return f"J2000+{JD - 2_451_545 + seconds / 86_400!r}"


def rows_of(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def state(source, date, *options, body="#1", center="Earth"):
    """In km and km/s, with the status and the warnings."""
    date = date if isinstance(date, str) else when(date)
    device = [] if "--device" in options else ["--device", "cpu"]
    done = attempt(
        "propagate",
        source,
        *options,
        *device,
        f"--bodies={body}",
        "--to",
        date,
        "--center",
        center,
        "-o",
        "out.csv",
    )
    assert done.returncode == 0, done.stderr
    (row,) = rows_of("out.csv")
    numbers = [float(row[key] or "nan") for key in ("x", "y", "z", "vx", "vy", "vz")]
    return numbers * KM, row["status"], done.stderr


def assert_on_orbit(source, seconds, km=0.001):
    found, status, warnings = state(source, seconds)
    assert (status, warnings) == ("ok", "")
    assert found[:3] == pytest.approx(orbit(seconds)[:3], abs=km)
    assert found[3:] == pytest.approx(orbit(seconds)[3:], abs=km / 100)


@pytest.mark.parametrize("kind", FILES)
def test_each_format_is_followed_between_its_rows(kind):
    for seconds in (0, 100, 20_123, SPAN):
        assert_on_orbit(saved(FILES[kind]()), seconds)


@pytest.mark.parametrize(
    ("scale", "late"), [("TT", 0), ("TAI", 32.184), ("GPS", 51.184), ("UTC", 69.184)]
)
def test_time_scales(scale, late):
    assert_on_orbit(saved(oem(dates(), late=late, TIME_SYSTEM=scale)), 20_123)


@pytest.mark.parametrize("kind", ["csv", "horizons", "oem", "oem xml"])
def test_text_as_windows_saves_it(kind):
    for encoding in ("utf-8-sig", "utf-16"):
        assert_on_orbit(saved(FILES[kind]().replace("\n", "\r\n").encode(encoding)), 20_123)


def test_text_as_spreadsheets_save_it():
    lines = oem(dates()).splitlines()
    for separator in ",;\t":
        text = "".join(
            (line.replace(" ", separator) if line[0] == "2" else line + 6 * separator) + "\n"
            for line in lines
        )
        assert_on_orbit(saved(text), 20_123)
    assert_on_orbit(saved(re.sub(r"(\d)\.(\d+e)", r"\1,\2", oem(dates()))), 20_123)
    assert_on_orbit(
        saved(horizons(dates()).replace(",", ";").replace("$$EOE", ";;\n$$EOE;;")), 20_123
    )


def test_a_horizons_table_whose_dates_a_spreadsheet_has_rounded():
    text = re.sub(r"(?m)^\d{7}\.\d+", lambda date: f"{float(date[0]):.3f}", horizons(dates()))
    padded = "".join(line + "," * (8 - line.count(",")) + "\r\n" for line in text.splitlines())
    assert_on_orbit(saved(padded), 20_123)


def test_a_stated_rule_is_kept_and_its_doubt_is_told():
    found, status, _ = state(saved(oem(dates(), INTERPOLATION="LINEAR")), 300)
    assert found == pytest.approx((orbit(0) + orbit(600)) / 2, abs=1e-4)
    assert "too far apart" in status


def test_an_spk_in_the_ecliptic_and_about_another_of_its_bodies():
    angle = np.radians(84_381.448 / 3600)
    x, y, z = orbit(900)[:3]
    turned = x, y * np.cos(angle) - z * np.sin(angle), y * np.sin(angle) + z * np.cos(angle)
    source = saved(spk({"frame": 17, "center": -5}, {"target": -5, "kind": 2}))
    assert state(source, 900, body="-999")[0][:3] == pytest.approx(
        turned + orbit(900)[:3], abs=0.001
    )


def test_a_burn_spoils_only_its_own_interval():
    def path(t):
        return orbit(t) + (t > 20_100) * np.r_[0, 0, t - 20_100, 0, 0, 1]

    source = saved(state_csv(dates(), path))
    for seconds in (19_500, 19_800, 20_400, 20_700):
        found, status, _ = state(source, seconds)
        assert (status, found) == ("ok", pytest.approx(path(seconds), abs=0.001))
    assert "too far apart" in state(source, 20_000)[1]


def test_rows_too_far_apart_are_told():
    source = saved(state_csv(np.arange(9) * 64_800.0))
    _, status, warnings = state(source, 100_000)
    assert "too far apart" in status
    assert "2026-01-01T17:58:51Z to 2026-01-02T11:58:51Z" in warnings
    assert_on_orbit(source, 64_800)


@pytest.mark.parametrize("integrator", ["auto", "kepler"])
def test_beyond_its_ends_a_track_is_integrated_from_the_nearer(integrator):
    source = saved(state_csv(dates()))
    for end, seconds in ((0, -30_000), (SPAN, SPAN + 30_000)):
        found, status, _ = state(source, seconds, "--set", f"orbits.integrator={integrator}")
        assert "beyond" in status
        assert found == pytest.approx(state(saved(state_csv([end]), "end"), seconds)[0], abs=0.001)


@pytest.mark.parametrize("kind", ["csv", "csv backwards", "horizons", "oem"])
def test_a_step_takes_one_row(kind):
    source = saved(FILES[kind]())
    for step in (0, 3):
        row = saved(state_csv([SPAN - 600 * step if "back" in kind else 600 * step]), "row")
        found, status, _ = state(source, 30_000, "--step", step)
        assert (status, found) == ("ok", pytest.approx(state(row, 30_000)[0], abs=0.001))
    assert "no body has a row for --step 73" in refusal("info", source, "--step", 73)


@pytest.mark.parametrize(
    "content",
    [oem(dates()[:20], dates()[30:]), spk({"last": 11_400}, {"first": 18_000})],
    ids=["oem", "spk"],
)
def test_a_gap_is_named_and_has_no_numbers(content):
    found, status, warnings = state(saved(content), 15_000)
    assert status.startswith("lost")
    assert np.isnan(found).all()
    assert "gap from 2026-01-01T03:08:51Z to 2026-01-01T04:58:51Z" in warnings
    assert "gap from" in attempt("ephemeris", "track", "--site", 500, "--from", when(15_000)).stderr
    assert "gap from" in refusal(
        "ephemeris", "track", "--site", "body:#1", "--bodies", "Sun", "--from", when(15_000)
    )


@pytest.mark.parametrize("suffix", ["csv", "h5"])
@pytest.mark.parametrize("series", [[], ["--from", when(3_000), "--every", "4000s"]])
def test_parts_with_a_row_in_a_gap_join(suffix, series):
    track = saved(oem(dates()[:20], dates()[30:]))
    run = "propagate", track, APOPHIS, "--to", when(15_000), *series, "--device", "cpu"
    for part in (0, 1):
        assert attempt(*run, "--part", f"{part}/2", "-o", f"{part}.{suffix}").returncode == 0
    assert attempt(*run, "-o", "whole.csv").returncode == 0
    command("import", f"0.{suffix}", f"1.{suffix}", "-o", "joined.csv")
    assert any(row["status"].startswith("lost") for row in rows_of("whole.csv"))
    assert rows_of("joined.csv") == rows_of("whole.csv")


@pytest.mark.parametrize("suffix", ["csv", "h5"])
def test_a_written_series_is_a_track(suffix):
    series = f"series.{suffix}"
    command(
        "propagate",
        APOPHIS,
        "--from",
        "2027-01-01",
        "--to",
        "2027-03-01",
        "--every",
        "4d",
        "-o",
        series,
    )
    assert [track["first_utc"] for track in info(series)["tracks"]] == ["2027-01-01T00:00:00Z"]
    found, status, _ = state(series, "2027-02-04")
    assert (status, found) == ("ok", pytest.approx(state(APOPHIS, "2027-02-04")[0], abs=0.01))
    assert info(series, "--step", 0)["tracks"] == []


def test_tracks_are_imported_and_pickled():
    source = saved(spk({"kind": 21}))
    command("import", source, "-o", "kept.h5")
    assert_on_orbit("kept.h5", 20_123)
    bodies = pickle.loads(pickle.dumps(tl.open(source).bodies))
    found = tl.propagate(bodies, when(20_123), bodies=["-999"], center="Earth", device="cpu")
    assert np.ravel(found.position) * AU == pytest.approx(orbit(20_123)[:3], abs=0.001)
    with h5py.File("kept.h5", "r+") as file:
        file["bodies/motions/numbers"][6] = 1e8
    assert "motions: a track is damaged" in refusal("info", "kept.h5")


def test_a_session_keeps_the_track_and_its_step():
    source = saved(oem(dates()))
    command("render", source, "--save-session", "whole.tellurion")
    assert_on_orbit("whole.tellurion", 20_123)
    command("render", source, "--step", 0, "--save-session", "first.tellurion")
    assert state("first.tellurion", -600)[1] == "ok"


def test_a_table_that_a_session_of_format_2_links_keeps_its_first_date():
    content = state_csv(dates()).encode()
    shutil.copy(ROOT / "tests/fixtures/session_format2.tellurion", "old.tellurion")
    with h5py.File("old.tellurion", "r+") as file:
        del file["datasets/6/bodies"]
        file.create_group("datasets/6/link").attrs.update(
            path=np.bytes_(saved(content)),
            part=np.bytes_(""),
            checksum=np.bytes_(f"crc32:{zlib.crc32(content):08x}:{len(content)}"),
        )
    found, status, _ = state("old.tellurion", -600)
    first_row = state(saved(state_csv([0]), "row"), -600)[0]
    assert (status, found) == ("ok", pytest.approx(first_row, abs=1e-6))


def test_approaches_lie_on_the_track():
    def line(t):
        return np.r_[9000, 2 * (t - 20_123), 0, 0, 2, 0]

    command(
        "propagate",
        saved(state_csv(dates(), line)),
        "--to",
        when(SPAN),
        "--encounters",
        "near.csv",
        "--with",
        "Earth",
    )
    (approach,) = rows_of("near.csv")
    assert float(approach["distance_km"]) == pytest.approx(9000, abs=0.01)
    assert approach["utc"].startswith("2026-01-01T05:34:1")


def test_the_sky_of_a_track_and_from_it():
    def seen(*words):
        command("ephemeris", saved(oem(dates())), "--from", when(20_123), *words, "-o", "sky.csv")
        (row,) = rows_of("sky.csv")
        return float(row["ra_deg"]), float(row["dec_deg"]), float(row["distance_au"]) * AU

    x, y, z = orbit(20_123)[:3]
    ra, dec = np.degrees([np.arctan2(y, x), np.arcsin(z / RADIUS)])
    # The Earth moves by a ten-thousandth of the distance while the light is under way.
    assert seen("--site", 500) == pytest.approx((ra, dec, RADIUS), rel=3e-4)
    assert seen("--site", "body:Probe", "--bodies", "Earth") == pytest.approx(
        (ra + 180, -dec, RADIUS), rel=3e-4
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (oem(dates(), REF_FRAME="ITRF2000"), "line 5: REF_FRAME is"),
        (oem(dates(), TIME_SYSTEM="MET"), "line 6: TIME_SYSTEM is"),
        (oem(dates(), CENTER_NAME="TITAN"), "line 4: CENTER_NAME is"),
        (oem(dates())[:-40], "line 81: a row needs"),
        (oem(dates()[[0, 2, 1]]), "line 11: the date is not after"),
        (oem_xml(dates())[:2000], "the XML is damaged or truncated"),
        (horizons(dates())[:-200], "no $$EOE"),
        (horizons(dates()).replace("E+04", "E+O4", 9).replace("E+O4", "E+04", 8), "line 16: Y is"),
        (spk({"kind": 5}), "segment 1: body -999: its type is 5"),
        (spk({"frame": 10}), "segment 1: body -999: its frame is 10"),
        (spk({"center": 606}), "its centre 606"),
        (spk({"center": -999}), "circle"),
        (spk({}, {})[:-8], "before the end of segment 2"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_what_cannot_be_read_is_named(content, message):
    assert message in refusal("info", saved(content))


def test_an_oem_cut_between_rows_is_told():
    assert (
        "line 80: the rows end at"
        in attempt("info", saved("".join(oem(dates()).splitlines(True)[:-1]))).stderr
    )


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_read_or_refused(kind):
    chance = random.Random(kind)
    content = FILES[kind]()
    sound = content.encode() if isinstance(content, str) else content
    for _ in range(40):
        damaged = bytearray(sound)
        for _ in range(chance.randint(1, 3)):
            # The ends of a file and an SPK's list of segments hold its structure.
            place = chance.choice(
                [
                    chance.randrange(300),
                    chance.randrange(1024, 1090),
                    -chance.randint(1, 40),
                    chance.randrange(len(sound)),
                ]
            )
            damaged[place] = chance.choice([0, 255, chance.randrange(256), *b"9-e \n"])
        if chance.random() < 0.2:
            del damaged[chance.randrange(1, len(sound)) :]
        with contextlib.suppress(tl.Error), warnings_heard():
            tl.propagate(tl.open(saved(bytes(damaged))).bodies, when(20_123), device="cpu")


def published(name):
    folder = Path(os.environ.get("TELLURION_TEST_DATA", ""), "tracks")
    if not folder.is_dir():
        pytest.skip("set TELLURION_TEST_DATA to the folder of real files")
    return folder / name


@pytest.fixture(params=["cpu", "opencl"])
def device(request):
    if request.param not in command("devices"):
        pytest.skip(f"there is no {request.param} device")
    return "--device", request.param


# The values are SpiceyPy 8.4's, and for the OEM those of its maker's finer table.
@pytest.mark.parametrize(
    ("name", "body", "center", "date", "expected"),
    [
        ("jup310.bsp", "Io", "5", "JD2459272.0", [-91549.444, -372505.304, -179368.226]),
        ("spitzer.bsp", "-79", "Sun", "JD2455200.5", [83826103.517, 115023973.456, 53098060.090]),
        (
            "Chariklo.bsp",
            "20010199",
            "Sun",
            "JD2457927.5",
            [450202974.034, -1954781677.766, -1206992251.086],
        ),
        (
            "LEO_60s.oem",
            "TEST_OBJ",
            "Earth",
            "2020-06-01T12:30:30Z",
            [2698.930, -3688.649, -5037.650],
        ),
    ],
)
def test_published_files(name, body, center, date, expected, device):
    found, status, _ = state(published(name), date, *device, body=body, center=center)
    assert (status, found[:3]) == ("ok", pytest.approx(expected, abs=0.01))


def test_spitzer_crosses_the_gap_between_two_segments():
    assert state(published("spitzer.bsp"), "JD2455197.5")[1] == "ok"


def test_artemis_passes_the_moon(device):
    command(
        "propagate",
        published("artemis2_horizons.txt"),
        *device,
        "--to",
        "2026-04-10",
        "--encounters",
        "near.csv",
        "--with",
        "Moon",
    )
    nearest = min(rows_of("near.csv"), key=lambda row: float(row["distance_km"]))
    assert float(nearest["distance_km"]) == pytest.approx(8281.9, abs=1)
    assert "2026-04-06T23:00:36" <= nearest["utc"] <= "2026-04-06T23:00:56"


def test_chandrayaan_is_known_at_its_rows_and_in_its_cruise(device):
    source = published("chandrayaan2_horizons.txt")
    found, status, _ = state(source, "JD2458727.646527778", *device, center="Moon")
    assert (status, np.linalg.norm(found[:3])) == ("ok", pytest.approx(1897.36, abs=0.01))
    assert "too far apart" in state(source, "JD2458727.8", *device)[1]
    assert state(source, "2019-08-17", *device)[1] == "ok"
