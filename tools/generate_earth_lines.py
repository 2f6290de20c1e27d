#!/usr/bin/env python3
"""Write resources/earth/coasts.txt and borders.txt from Natural Earth at 1:50 million.

Needs Debian's r-cran-rnaturalearthdata, whose data folder may be given, and PyPI's rdata.
Each line is a path: its first longitude and latitude, then steps, in thousandths of a degree.
"""

import lzma
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import rdata

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "earth"
SOURCE = "/usr/lib/R/site-library/rnaturalearthdata/data"

Point = tuple[int, int]


def load(folder: Path, name: str) -> Any:
    start, length = rdata.read_rds(folder / "Rdata.rdx")["variables"][name]
    block = (folder / "Rdata.rdb").read_bytes()[start : start + length]
    content = lzma.decompress(block[5:], lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA2}])
    parsed = rdata.parser.parse_data(content, extension=".rds")
    return rdata.conversion.convert(parsed)


def rounded(part: Any) -> list[Point]:
    points = ((round(1000 * float(x)), round(1000 * float(y))) for x, y in part.coords)
    return [point for point, _ in groupby(points)]


def borders(rings: list[list[Point]]) -> Iterator[list[Point]]:
    """The edges that two countries share, once each."""
    uses = Counter(frozenset(edge) for ring in rings for edge in pairwise(ring))
    for ring in rings:
        is_shared = [uses.pop(frozenset(edge), 0) > 1 for edge in pairwise(ring)]
        for is_border, run in groupby(range(len(is_shared)), is_shared.__getitem__):
            edges = list(run)
            if is_border:
                yield ring[edges[0] : edges[-1] + 2]


def write(name: str, paths: list[list[Point]]) -> None:
    lines = []
    for path in paths:
        steps = [path[0], *((b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path))]
        lines.append(" ".join(f"{x} {y}" for x, y in steps) + "\n")
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / name).write_text("".join(lines))


def main() -> None:
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else SOURCE)
    coasts = load(folder, "coastline50").lines
    write("coasts.txt", [rounded(part) for coast in coasts for part in coast.Lines])
    countries = load(folder, "countries50").polygons
    rings = [rounded(part) for country in countries for part in country.Polygons]
    write("borders.txt", list(borders(rings)))


if __name__ == "__main__":
    main()
