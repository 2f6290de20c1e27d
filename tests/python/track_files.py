"""Writes the tracks of one circular orbit about the Earth, in each format. Units are km and s."""

import datetime
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

AU = 149_597_870.7
JD = 2_461_041.5
START = (JD - 2_451_545) * 86_400
RADIUS = 42_000.0
RATE = (398_600.4355 / RADIUS**3) ** 0.5
AXES = np.array([[1, 0, 0], [0, 0.8, 0.6]])
SPAN = 43_200.0


def orbit(seconds: float) -> Any:
    """The state so long after JD."""
    cos, sin = np.cos(RATE * seconds), np.sin(RATE * seconds)
    return RADIUS * np.r_[[cos, sin] @ AXES, RATE * ([-sin, cos] @ AXES)]


def dates(step: float = 600) -> Any:
    return np.arange(0, SPAN + 1, step)


def calendar(seconds: float, pattern: str = "%Y-%m-%dT%H:%M:%S.%f") -> str:
    return (datetime.datetime(2026, 1, 1) + datetime.timedelta(seconds=seconds)).strftime(pattern)


def state_csv(times: Any, path: Any = orbit) -> str:
    rows = [(JD + t / 86_400, *path(t)) for t in times]
    return (
        "body,center,frame,jd_tdb,x [km],y [km],z [km],vx [km/s],vy [km/s],vz [km/s]\n"
        + "".join(f"Probe,Earth,icrf,{','.join(map(str, row))}\n" for row in rows)
    )


def horizons(times: Any, columns: int = 6) -> str:
    rule = "*" * 40 + "\n"
    titles = ", ".join(["X", "Y", "Z", "VX", "VY", "VZ"][:columns])
    rows = "".join(
        f"{JD + t / 86_400:.9f}, A.D. {calendar(t, '%Y-%b-%d %H:%M:%S')}, "
        + "".join(f"{value:.15E}, " for value in orbit(t)[:columns])
        + "\n"
        for t in times
    )
    return (
        "Target body name: Probe (spacecraft) (-999)\nCenter body name: Earth (399)\n"
        f"Output units    : KM-S\nReference frame : ICRF\n{rule}"
        f"JDTDB, Calendar Date (TDB), {titles},\n{rule}$$SOE\n{rows}$$EOE\n"
    )


def metadata(**changes: object) -> dict[str, object]:
    usual = {
        "OBJECT_NAME": "Probe",
        "CENTER_NAME": "EARTH",
        "REF_FRAME": "EME2000",
        "TIME_SYSTEM": "TDB",
    }
    return usual | changes


def oem(
    *segments: Any, late: float = 0, pattern: str = "%Y-%m-%dT%H:%M:%S.%f", **changes: object
) -> str:
    """Each segment is its dates. The clock is `late` seconds behind TDB."""
    text = "CCSDS_OEM_VERS = 2.0\n"
    for times in segments:
        keys = metadata(STOP_TIME=calendar(times[-1] - late), **changes)
        text += "META_START\n" + "".join(f"{k} = {v}\n" for k, v in keys.items()) + "META_STOP\n"
        for t in times:
            text += calendar(t - late, pattern) + "".join(f" {x:.9e}" for x in orbit(t)) + "\n"
    return text


def oem_xml(times: Any) -> str:
    def tags(pairs: Any) -> str:
        return "".join(f"<{key}>{value}</{key}>" for key, value in pairs)

    names = ["EPOCH", "X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"]
    rows = "".join(
        f"<stateVector>{tags(zip(names, [calendar(t), *orbit(t)], strict=True))}</stateVector>\n"
        for t in times
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<oem id="CCSDS_OEM_VERS" version="2.0"><body><segment>\n'
        f"<metadata>{tags(metadata().items())}</metadata>\n<data>{rows}</data></segment></body></oem>\n"
    )


def difference_line(end: float, size: int) -> Any:
    """The acceleration's divided differences over the dates before `end`, each times its steps."""
    order = 10
    steps = 500.0 * np.arange(1, size + 1)
    nodes = end - np.r_[0, steps[: order - 1]]
    table = np.array([-(RATE**2) * orbit(t)[:3] for t in nodes])
    differences = np.zeros((size, 3))
    for j in range(order):
        differences[j] = table[0] * np.prod(steps[:j])
        table = (table[:-1] - table[1:]) / (nodes[: -j - 1] - nodes[j + 1 :])[:, None]
    state = orbit(end).reshape(2, 3).T.ravel()
    return np.r_[START + end, steps, state, differences.T.ravel(), order + 1, order, order, order]


def segment_words(kind: int) -> Any:
    if kind in (2, 3):
        x = chebyshev.chebpts1(12)
        middles = np.arange(3600, SPAN, 7200)
        fits = [chebyshev.chebfit(x, [orbit(t) for t in m + 3600 * x], 11).T for m in middles]
        records = [
            np.r_[START + m, 3600, fit[: 3 * (kind - 1)].ravel()]
            for m, fit in zip(middles, fits, strict=True)
        ]
        return np.r_[np.ravel(records), START, 7200, len(records[0]), len(records)]
    times = dates(400)
    if kind in (9, 13):
        window = 8 if kind == 9 else 3
        return np.r_[
            np.ravel([orbit(t) for t in times]),
            START + times,
            START + times[99],
            window - 1,
            len(times),
        ]
    size = [] if kind == 1 else [20]
    lines = np.ravel([difference_line(t, 15 if kind == 1 else 20) for t in times[1:]])
    return np.r_[lines, START + times[1:], START + times[100], size, len(times) - 1]


def spk(*segments: dict[str, Any], order: str = "<") -> bytes:
    """A segment may change `kind`, `target`, `center`, `frame`, `first` and `last`."""
    summaries, words = struct.pack(order + "3d", 0, 0, len(segments)), np.zeros(0)
    for changes in segments:
        one = {
            "kind": 13,
            "target": -999,
            "center": 399,
            "frame": 1,
            "first": 0,
            "last": SPAN,
        } | changes
        own = segment_words(one["kind"])
        summaries += struct.pack(
            order + "2d6i",
            START + one["first"],
            START + one["last"],
            one["target"],
            one["center"],
            one["frame"],
            one["kind"],
            385 + len(words),
            384 + len(words) + len(own),
        )
        words = np.r_[words, own]
    head = struct.pack(
        order + "8s2i60s3i8s",
        b"DAF/SPK ",
        2,
        6,
        b"",
        2,
        2,
        385 + len(words),
        b"LTL-IEEE" if order == "<" else b"BIG-IEEE",
    )
    return (
        head.ljust(1024, b"\0")
        + summaries.ljust(2048, b"\0")
        + words.astype(order + "f8").tobytes()
    )


def saved(content: str | bytes, name: str = "track") -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name
