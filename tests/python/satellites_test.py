"""SGP4, its files and passes. Expected values are from python-sgp4 2.27 and Skyfield 1.55."""

import json
import os
import pickle
import random
import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pytellurion as tl
import pytest
import rasterio
from support import APOPHIS, ROOT, command, refusal, warnings_heard, write_tiff

AU_KM = 149_597_870.7
ISS = ROOT / "examples/iss.tle"
NAME, FIRST, SECOND = ISS.read_text().splitlines()[1:]
TLE = f"{NAME}\n{FIRST}\n{SECOND}\n"
ISS_KM = -5180.973, -3241.653, 2969.520  # on 2022-01-07
GREENWICH = "0,51.4769,46"
OMM = {
    "OBJECT_NAME": NAME,
    "EPOCH": "2022-01-07T01:16:33.790368",
    "MEAN_MOTION": "15.49876317",
    "ECCENTRICITY": ".0005459",
    "INCLINATION": "51.6446",
    "RA_OF_ASC_NODE": "54.5417",
    "ARG_OF_PERICENTER": "10.3724",
    "MEAN_ANOMALY": "72.6222",
    "NORAD_CAT_ID": "25544",
    "BSTAR": ".64361E-4",
    "MEAN_MOTION_DDOT": "0",
}
CSV = ",".join(OMM) + "\n" + ",".join(OMM.values()) + "\n"
XML = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<omm>\n<segment>\n'
    + "".join(f"<{key}>{value}</{key}>\n" for key, value in OMM.items())
    + "</segment>\n</omm>\n"
)
KVN = "CCSDS_OMM_VERS = 2.0\n" + "".join(f"{key} = {value}\n" for key, value in OMM.items())
JSON = json.dumps([OMM])

pytestmark = pytest.mark.filterwarnings("ignore:.*the elements of")


@pytest.fixture(params=["cpu", "cuda", "opencl"])
def device(request: pytest.FixtureRequest) -> str:
    try:
        tl.propagate(APOPHIS, "2026-01-02", device=request.param)
    except tl.Error as error:
        pytest.skip(str(error))
    return str(request.param)


@pytest.fixture
def real() -> Path:
    folder = Path(os.environ.get("TELLURION_TEST_DATA", ""), "tracks")
    if not folder.is_dir():
        pytest.skip("set TELLURION_TEST_DATA to the folder of real files")
    return folder


def saved(text: str | bytes) -> Path:
    path = Path("elements.txt")
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def place_km(data: Any, date: str, body: object = 25544, device: str = "cpu") -> Any:
    return AU_KM * tl.propagate(data, date, bodies=body, center="Earth", device=device).position[0]


def seconds_between(found: str, expected: str) -> float:
    return abs(
        datetime.fromisoformat(found) - datetime.fromisoformat(expected + "Z")
    ).total_seconds()


def test_the_station_is_where_skyfield_has_it(device: str) -> None:
    state = tl.propagate(ISS, "2022-01-07", bodies="ISS", center="Earth", device=device)
    assert AU_KM * state.position[0] == pytest.approx(ISS_KM, abs=0.002)
    velocity = AU_KM / 86400 * state.velocity[0]
    assert velocity == pytest.approx((0.729961, -5.763446, -4.994087), abs=2e-6)
    later = place_km(ISS, "2022-01-14", device=device)
    assert later == pytest.approx((6543.568, 1530.299, -1001.094), abs=0.002)


def distance_after_km(
    first: str, second: str, minutes: float, device: str, nanoseconds: int = 0
) -> float:
    year = int(first[18:20])
    epoch = datetime(year + (2000 if year < 57 else 1900), 1, 1)
    epoch += timedelta(days=int(first[20:23]) - 1, microseconds=864 * int(first[24:32]))
    date = epoch + timedelta(minutes=minutes)
    date -= timedelta(seconds=sum(epoch < datetime(leap, 1, 1) <= date for leap in (2006, 2009)))
    text = str(np.datetime64(date, "ns") + np.timedelta64(nanoseconds, "ns"))
    with warnings_heard():
        place = place_km(saved(f"{first}\n{second}\n"), text, int(first[2:7]), device)
    return float(np.linalg.norm(place))


@pytest.mark.parametrize(
    ("first", "second", "minutes", "teme_km"),
    [
        (
            "1 08195U 75081A   06176.33215444  .00000099  00000-0  11873-3 0   813",
            "2 08195  64.1586 279.0717 6877146 264.7651  20.2257  2.00491383225656",
            2880,
            (3417.20931586, -16038.79510665, 1894.74934058),
        ),
        (
            "1 24208U 96044A   06177.04061740 -.00000094  00000-0  10000-3 0  1600",
            "2 24208   3.8536  80.0121 0026640 311.0977  48.3000  1.00778054 36119",
            1440,
            (5501.08137100, 41590.27784405, 138.32522930),
        ),
    ],
    ids=["two turns a day", "one turn a day"],
)
def test_deep_space(first: str, second: str, minutes: float, teme_km: Any, device: str) -> None:
    """The cases are from Vallado and others (2006)."""
    expected = np.linalg.norm(teme_km)
    assert distance_after_km(first, second, minutes, device) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        TLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TLE.encode("utf-16"),
        TLE.replace("\n", "\r"),
        "Stations\n\n0 " + TLE.rstrip(),
        f"{FIRST}\n{SECOND}\n",
        re.sub(" +", " ", TLE),
        TLE.replace(" ", "\N{NO-BREAK SPACE}"),
        "".join(f'"{line}",,\n' for line in TLE.splitlines()),
        "".join(f"    {line}  \n\n" for line in TLE.splitlines()),
        CSV,
        CSV.lower().replace("t01", " 01").encode("utf-16"),
        "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", "\t").replace("25544", "25544.0"),
        CSV.replace("2022-01-07", "2022-007"),
        JSON,
        json.dumps(OMM | {"NORAD_CAT_ID": 25544, "BSTAR": 6.4361e-5}, indent=1),
        XML,
        XML.encode("utf-16"),
        KVN.replace("51.6446", "51.6446 [deg]"),
    ],
    ids=range(19),
)
def test_one_set_however_it_is_saved(text: str | bytes) -> None:
    assert place_km(saved(text), "2022-01-07") == pytest.approx(ISS_KM, abs=0.002)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TLE + TLE[:-20], "line 6: the file ends within"),
        (f"{TLE}{NAME}\n{FIRST}\n", "line 5: no second line"),
        (f"{TLE}{NAME}\n{SECOND}\n", "line 5: no first line"),
        (f"{TLE}{NAME}\n", "line 4: no elements follow"),
        (TLE.replace("0005459", "000549"), "line 3: the eccentricity at column 27"),
        (TLE.replace("2 25544", "2 25454"), "line 3: it is of satellite 25454"),
        (TLE.replace("51.6446", "51.6447"), "line 3: the checksum"),
        (TLE.replace("-4 0 ", "-4 4 "), "SGP4-XP"),
        (TLE.replace("22007.", "22700."), "line 2: the epoch is on day 700"),
        (CSV.replace(OMM["EPOCH"], "16:33.8"), "line 2: EPOCH is"),
        (CSV.replace(".0005459", "1.5"), "line 2: the eccentricity is 1.5"),
        (JSON[:-9], "truncated or damaged at byte"),
        (json.dumps([OMM, OMM | {"BSTAR": None}]), "object 2: it has no BSTAR"),
        (XML[:-30], "line 14: the XML is truncated"),
        (KVN + "REF_FRAME = EME2000\n", "REF_FRAME is"),
    ],
    ids=range(15),
)
def test_damage_is_named(text: str, message: str) -> None:
    assert message in refusal("info", saved(text), "--strict")


def test_a_wrong_checksum_is_only_a_warning() -> None:
    with pytest.warns(tl.TellurionWarning, match="checksum of line 3"):
        assert len(tl.open(saved(TLE.replace("320191", "320192"))).bodies) == 1


def test_mutated_files_are_read_or_refused() -> None:
    chance = random.Random(1)
    read = 0
    for _ in range(400):
        text = bytearray(chance.choice([TLE * 2, CSV, JSON, XML, KVN]).encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text[at : at + chance.choice([0, 1, 1, 9])] = chance.choice(
                [b"", b"9", b"0", b"-", b" ", b"\n", b"\xff", b'"', b"<", b"e308", b"99999999999"]
            )
        with warnings_heard():
            try:
                states = tl.propagate(saved(bytes(text)), "2022-03-01", device="cpu")
            except tl.Error as error:
                assert "elements.txt" in str(error)
                continue
        read += 1
        assert np.array_equal(np.isfinite(states.x), states.status == "ok")
    assert 50 < read < 350


def test_the_latest_set_of_a_satellite_is_used() -> None:
    older = OMM | {"EPOCH": "2022-01-01T00:00:00"}
    with pytest.warns(tl.TellurionWarning, match="already there"):
        place = place_km(saved(json.dumps([older, OMM])), "2022-01-07")
    assert place == pytest.approx(ISS_KM, abs=0.002)


def test_names_and_numbers() -> None:
    path = saved(json.dumps([OMM, OMM | {"OBJECT_NAME": "VENUS", "NORAD_CAT_ID": "A0001"}]))
    queries = dict.fromkeys([25544, "NORAD 25544", "iss", "Zarya", "iss (zarya)"], NAME)
    for query, name in (queries | {100001: "VENUS", "VENUS": "VENUS", "Venus": "Venus"}).items():
        assert list(tl.propagate(path, "2022-01-07", bodies=query).body) == [name]


def test_old_elements_say_their_age_and_decayed_ones_are_lost(device: str) -> None:
    path = saved(json.dumps([OMM | {"BSTAR": 0.05}]))
    with warnings_heard() as heard:
        states = tl.propagate(path, "2023-01-07", bodies=25544, device=device)
    assert "364.9 days old" in " ".join(heard)
    assert states.status[0].startswith("lost") and np.isnan(states.position).all()


def test_sessions_imports_and_pickles_keep_the_elements() -> None:
    bodies = tl.open(ISS).bodies
    tl.save_session("iss.tellurion", bodies)
    command("import", ISS, "-o", "iss.h5")
    expected = place_km(ISS, "2022-01-09")
    for kept in ("iss.tellurion", "iss.h5", pickle.loads(pickle.dumps(bodies)), bodies[:1]):
        assert np.array_equal(place_km(kept, "2022-01-09"), expected)


def test_a_field_holds_the_station_for_an_instant() -> None:
    Path("log.csv").write_text(
        "utc,ra_deg,dec_deg,radius_deg\n"
        + "".join(
            f"2022-01-19T21:{time},76.317,55.968,0.1\n" for time in ("14:17", "14:18", "14:19")
        )
    )
    found = tl.ephemeris(ISS, GREENWICH, fields="log.csv")
    assert len(found.utc) == 1 and seconds_between(found.utc[0], "2022-01-19T21:14:18") < 1e-3


def test_passes_of_the_station(device: str) -> None:
    found = tl.passes(
        ISS, GREENWICH, "2022-01-19T17:00", "2022-01-19T22:00", above=10, device=device
    )
    for column, times in {
        "rise_utc": ["17:59:42.2", "19:34:23.2", "21:10:57.4"],
        "culmination_utc": ["18:01:27.0", "19:37:37.6", "21:14:18.4"],
        "set_utc": ["18:03:12.1", "19:40:52.8", "21:17:39.7"],
    }.items():
        for moment, time in zip(found[column], times, strict=True):
            assert seconds_between(moment, "2022-01-19T" + time) < 0.5
    assert found.max_altitude_deg == pytest.approx([13.60, 50.08, 85.45], abs=0.02)
    assert found.rise_azimuth_deg == pytest.approx([171.06, 233.85, 268.05], abs=0.1)
    assert found.set_azimuth_deg == pytest.approx([107.44, 81.52, 86.83], abs=0.1)
    assert list(found.is_sunlit) == [True, False, False]


@pytest.mark.parametrize(
    ("body", "rise", "setting", "angles"),
    [
        ("Sun", "03:49:47.0", "20:13:50.7", (61.96, 50.31, 309.68)),
        ("Moon", "11:45:31.7", "23:40:03.9", (36.35, 91.01, 264.18)),
    ],
)
def test_passes_of_the_sun_and_the_moon(body: str, rise: str, setting: str, angles: Any) -> None:
    found = tl.passes([], GREENWICH, "2026-06-21", "2026-06-22", bodies=body)
    assert len(found.body) == 1 and found.is_sunlit[0]
    assert seconds_between(found.rise_utc[0], "2026-06-21T" + rise) < 0.5
    assert seconds_between(found.set_utc[0], "2026-06-21T" + setting) < 0.5
    seen = found.max_altitude_deg[0], found.rise_azimuth_deg[0], found.set_azimuth_deg[0]
    assert seen == pytest.approx(angles, abs=0.02)


def test_a_pass_may_be_brief_or_cut_by_the_dates() -> None:
    brief = tl.passes(ISS, GREENWICH, "2022-01-19T17:00", "2022-01-19T19:00", above=13.58)
    assert len(brief.body) == 1 and seconds_between(brief.rise_utc[0], "2022-01-19T18:01:27") < 12
    cut = tl.passes(ISS, GREENWICH, "2022-01-19T18:02", "2022-01-19T19:36", above=10)
    assert list(cut.rise_utc == "") == [True, False] == list(cut.set_utc != "")
    assert seconds_between(cut.culmination_utc[0], "2022-01-19T18:02") < 0.1


def test_a_tower_cuts_a_pass_in_two() -> None:
    """It stands 300 m south of the site, is 40 m wide, and rises to 45°."""
    heights = np.zeros((201, 201), np.float32)
    heights[129:132, 99:103] = 300
    crs = "+proj=aeqd +lon_0=0 +lat_0=51.4769 +ellps=WGS84"
    write_tiff("tower.tif", heights, rasterio.Affine(10, 0, -1005, 0, -10, 1005), crs)
    for site in ("0,0", "0,51.4769,2"):
        found = tl.passes([], site, "2026-03-20", "2026-03-21", bodies="Sun", terrain="tower.tif")
        assert len(found.body) == 2
        assert found.set_azimuth_deg[0] == pytest.approx(
            180 - np.degrees(np.arctan(20 / 290)), abs=1
        )
        assert found.rise_azimuth_deg[1] == pytest.approx(
            180 + np.degrees(np.arctan(10 / 290)), abs=1
        )


def test_passes_need_a_horizon_and_a_span() -> None:
    dates = "--from", "2022-01-07", "--to"
    assert "centre" in refusal("passes", ISS, "--site", "500", *dates, "2022-01-08")
    assert "must be after" in refusal("passes", ISS, "--site", "950", *dates, "2022-01-06")


def test_every_published_test_case(real: Path, device: str) -> None:
    """By the distance from the Earth, which is the same on any axes."""
    lines = [one for one in (real / "SGP4-VER.TLE").read_text().splitlines() if one[0] != "#"]
    tables = re.split(r"(?m)^\d+ xx\s*$", (real / "tcppver.out").read_text())[1:]
    for first, second, table in zip(lines[::2], lines[1::2], tables, strict=True):
        rows = [[float(cell) for cell in row.split()[:4]] for row in table.strip().splitlines()]
        for minutes, *teme_km in rows if first[2:7] != "33334" else []:
            # A date is rounded by up to 40 ns, in which the contrived 33333 jumps centimetres.
            nudges = (-50, 50) if first[2:7] == "33333" else (0,)
            found = [distance_after_km(first, second, minutes, device, one) for one in nudges]
            assert min(found) - 1e-6 < np.linalg.norm(teme_km) < max(found) + 1e-6, (first, minutes)


def test_a_published_catalogue(real: Path, device: str) -> None:
    bodies = tl.open(real / "active.tle").bodies
    assert len(bodies) == 4920
    with warnings_heard():
        for date, count in {"2022-01-07": 2, "2022-02-06": 17}.items():
            states = tl.propagate(bodies, date, device=device)
            assert sum(one.startswith("lost") for one in states.status) == count
            assert np.isnan(states.x).sum() == count
        assert np.isnan(
            [place_km(bodies, "2022-01-07", one, device) for one in (43044, 50463)]
        ).all()
    assert place_km(bodies, "2022-01-07", device=device) == pytest.approx(ISS_KM, abs=0.002)


@pytest.mark.parametrize(
    ("name", "body", "date", "expected_km"),
    [
        ("stations.csv", 25544, "2024-05-10", (-4444.967, -1557.361, 4884.390)),
        ("stations.json", 25544, "2024-05-10", (-4444.967, -1557.361, 4884.390)),
        ("sample_omm.xml", "Vanguard 1", "2020-10-14", (-4091.875, 5788.502, -4768.960)),
    ],
)
def test_published_messages(
    real: Path, name: str, body: object, date: str, expected_km: Any, device: str
) -> None:
    assert place_km(real / name, date, body, device) == pytest.approx(expected_km, abs=0.002)
