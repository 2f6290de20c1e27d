"""Eclipses in pictures, and the sunlight, the Moon and the ellipse in an ephemeris.

The eclipses' times and places are the published ones, and the ellipse is checked by clones.
"""

from typing import Any

import h5py
import numpy as np
import pytellurion as tl
import pytest
from astropy.coordinates import get_body
from astropy.time import Time
from support import APOPHIS, ROOT, command

GREATEST = "2024-04-08T18:17:20"
DALLAS = "-96.8,32.78,130"
LUNAR = "2025-03-14T06:59"
AU_KM = 149_597_870.7
YR4 = ROOT / "examples/2024-yr4.ke1"


def picture(data: Any, time: str, view: str = "orbits", side: int = 65, **camera: Any) -> Any:
    settings = {f"camera.{key}": value for key, value in camera.items()} | {
        "view.overlays": "off",
        "bodies.labels": "off",
        "bodies.orbit_lines": "off",
        "bodies.trail_days": 0,
        "sun.mode": "date",
    }
    image = tl.render(data, view=view, time=time, size=(side, side), set=settings, device="cpu")
    return np.asarray(image, float)[..., :3]


def middle(image: Any) -> float:
    return float(image[31:34, 31:34].mean())


def sky(data: Any, time: str, site: str, body: str, degrees: float, side: int = 65) -> Any:
    seen = tl.ephemeris(data, site, time, bodies=body, device="cpu")
    aim = {"azimuth": seen.azimuth_deg[0], "elevation": seen.altitude_deg[0]}
    return picture(
        data,
        time,
        side=side,
        mode="ground",
        target="Earth",
        place=site,
        field_of_view=degrees,
        **aim,
    )


@pytest.mark.parametrize("way", ["plain", "terrain among orbits", "terrain"])
def test_the_umbra_is_where_the_eclipse_is_greatest(way: str) -> None:
    def light(place: str) -> float:
        data = APOPHIS if way == "plain" else [APOPHIS, "sample:earth"]
        camera: dict[str, Any] = (
            {"target": "Earth", "place": place} if way == "plain" else {"target": place}
        )
        view = "terrain" if way == "terrain" else "orbits"
        during, before = (
            middle(picture(data, time, view, distance=3000, elevation=90, **camera))
            for time in (GREATEST, GREATEST.replace("08T", "07T"))
        )
        return during / before

    # The umbra is 198 km wide, and the penumbra ends 3,400 km from its centre.
    assert light("-104.14,25.29") < 0.2
    assert 0.3 < light("-112,32") < 0.7
    assert light("-65,-5") == pytest.approx(1, abs=0.02)


def test_the_moon_covers_the_sun_between_the_contacts() -> None:
    """In Dallas totality lasted from 18:40:43 to 18:44:35."""

    def sunlit_pixels(time: str) -> int:
        image = sky(APOPHIS, "2024-04-08T" + time, DALLAS, "sun", 0.6, 500)
        return int((image[..., 0] > image[..., 2] + 5).sum())

    assert sunlit_pixels("18:40:50") == sunlit_pixels("18:44:28") == 0
    assert sunlit_pixels("18:40:20") > 0 and sunlit_pixels("18:45:00") > 0


def test_the_sky_is_dark_in_totality_but_not_under_a_ring() -> None:
    def north(time: str, site: str) -> float:
        camera: dict[str, Any] = {
            "mode": "ground",
            "target": "Earth",
            "azimuth": 0,
            "elevation": 45,
        }
        return middle(picture(APOPHIS, time, place=site, **camera))

    day = north("2024-04-08T17:00", DALLAS)
    assert north("2024-04-08T18:42:40", DALLAS) < 0.35 * day
    assert 0.45 * day < north("2023-10-14T16:37", "-106.65,35.08") < 0.75 * day


@pytest.mark.parametrize("body", ["Earth", "Moon"])
def test_a_flat_map_is_shaded_by_date(body: str) -> None:
    earth = "+proj=aeqd +lon_0=-96.8 +lat_0=32.78 +datum=WGS84", "2024-04-08T18:42:40"
    crs, time = earth if body == "Earth" else ("+proj=eqc +R=1737400", LUNAR)
    ground = tl.Terrain(np.zeros((33, 33), np.float32), (100, 0, -1650, 0, -100, 1650), crs)
    before = time[:11] + ("17:00" if body == "Earth" else "03:30")
    during, usual = (picture(ground, date, "terrain", elevation=90) for date in (time, before))
    assert middle(during) < 0.4 * middle(usual)


def test_the_moon_is_red_in_the_earths_umbra() -> None:
    full, total = (sky(APOPHIS, time, DALLAS, "moon", 1) for time in ("2025-03-14T03:30", LUNAR))
    red, green, blue = total[28:37, 28:37].mean(axis=(0, 1))
    assert red > 1.8 * green > 1.8 * blue
    assert middle(total) < 0.4 * middle(full)


def satellites(sunward_km: float, count: int = 1) -> tl.Bodies:
    """The first is on the line from the Earth to the Sun, which is the x axis at this equinox."""
    places = np.tile([0, 0.5, 0], (count, 1))
    places[0] = sunward_km / AU_KM, 0, 0
    velocities = np.tile([0, 8 * 86_400 / AU_KM, 0], (count, 1))
    return tl.Bodies(places, velocities, "2000-03-20T07:35", "Earth")


@pytest.mark.parametrize(("count", "pinned"), [(1, "#1"), (1, "none"), (40_001, "none")])
def test_a_body_in_the_earths_shadow_is_dim(count: int, pinned: str) -> None:
    def brightest(sunward_km: float) -> float:
        settings = {
            "camera.target": "Earth",
            "camera.distance": 60_000,
            "camera.elevation": 90,
            "camera.field_of_view": 60,
            "bodies.pinned": pinned,
            "bodies.trail_days": 0,
            "bodies.orbit_lines": "off",
            "bodies.labels": "off",
            "view.overlays": "off",
        }
        bodies = satellites(sunward_km, count)
        image = np.asarray(tl.render(bodies, size=(90, 90), set=settings, device="cpu"))[..., :3]
        light = image.sum(axis=2, dtype=float)
        light[30:60, 30:60] = 0
        return float(light.max() - np.median(light))

    assert 0.15 < brightest(-25_000) / brightest(25_000) < 0.45


def test_what_is_sunlit() -> None:
    for sunward_km, is_sunlit in ((7000, True), (-7000, False), (-3e6, True)):
        table = tl.ephemeris(satellites(sunward_km), from_="2000-03-20T07:35", device="cpu")
        assert list(table.is_sunlit) == [is_sunlit]
    for time, is_sunlit in (("2025-03-14T05:00", True), (LUNAR, False)):
        table = tl.ephemeris(bodies="sun,moon,mars", from_=time, device="cpu")
        assert list(table.is_sunlit) == [True, is_sunlit, True]


def test_the_moons_separation_is_astropys() -> None:
    time = Time("2015-06-01T03:00")
    table = tl.ephemeris(bodies="sun,moon,venus", from_=time.isot, device="cpu")
    moon = get_body("moon", time)
    expected = [moon.separation(get_body(name, time)).deg for name in ("sun", "moon", "venus")]
    assert table.moon_separation_deg == pytest.approx(expected, abs=0.005)
    assert np.isnan(table.sigma_major_arcsec).all()


def test_the_ellipse_is_that_of_the_clones() -> None:
    dates: dict[str, Any] = {"site": "X05", "from_": "2025-06-01", "device": "cpu"}
    linear = tl.ephemeris(YR4, **dates)
    cloud = tl.ephemeris(tl.clones(YR4, "2024 YR4", 4000, device="cpu"), **dates)
    east = cloud.ra_deg * np.cos(np.radians(linear.dec_deg[0]))
    variances, axes = np.linalg.eigh(np.cov(3600 * east, 3600 * cloud.dec_deg))
    found = linear.sigma_minor_arcsec[0], linear.sigma_major_arcsec[0]
    assert found == pytest.approx(np.sqrt(variances), rel=0.04)
    angle = np.degrees(np.arctan2(*axes[:, 1])) % 180
    assert linear.sigma_angle_deg[0] == pytest.approx(angle, abs=0.5)


def test_the_ellipse_is_drawn_on_the_sky() -> None:
    time, site = "2028-07-01T02:00", "-17.88,28.76,2340"
    seen = tl.ephemeris(YR4, site, time, device="cpu")
    degrees = 0.25
    image = sky(YR4, time, site, "2024 YR4", degrees)
    rows, columns = np.nonzero(image[..., 1] > 110)
    arcsec = np.hypot(rows - 32, columns - 32).max() * 3600 * degrees / 65
    assert arcsec == pytest.approx(seen.sigma_major_arcsec[0], rel=0.06)


def test_parts_keep_their_ellipses() -> None:
    words = "ephemeris", YR4, APOPHIS, "--site", "950", "--from", "2026-03-01", "--device", "cpu"
    assert "σ max" in command(*words)
    for part in range(2):
        command(*words, "--part", f"{part}/2", "-o", f"{part}.h5")
    command("import", "0.h5", "1.h5", "-o", "all.h5")
    with h5py.File("all.h5") as file:
        assert list(file["sigma_major_arcsec"][:] > 0) == [True, False]
        assert list(file["is_sunlit"]) == [1, 1]


def test_the_ellipse_is_that_of_10000_clones_in_assist() -> None:
    seen = tl.ephemeris(YR4, from_="2025-04-01", device="cpu")
    assert seen.sigma_major_arcsec[0] == pytest.approx(0.522, rel=0.05)
    assert seen.sigma_minor_arcsec[0] == pytest.approx(0.0064, rel=0.05)
    assert seen.sigma_angle_deg[0] == pytest.approx(90.6, abs=1)
