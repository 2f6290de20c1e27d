#!/usr/bin/env python3
"""Derive the integrators' coefficients in rational arithmetic, and round each once to a double.

Every coefficient is an integral of an interpolating polynomial. The multistep ones are exact;
the Gauss-Legendre nodes are irrational, and are taken to 60 digits.
"""

import math
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np

Polynomial = list[Fraction]  # lowest power first

NODES = 8
RING = 12
RING_LEAD = 6
ADAMS_SLOTS = 16
ROOT = Path(__file__).resolve().parents[1]


def times_linear(p: Polynomial, root: Fraction, scale: Fraction) -> Polynomial:
    """p(t) (t - root) / scale"""
    zero = [Fraction(0)]
    return [(a - root * b) / scale for a, b in zip(zero + p, p + zero, strict=True)]


def value(p: Polynomial, t: Fraction | int) -> Fraction:
    return sum((c * Fraction(t) ** power for power, c in enumerate(p)), Fraction(0))


def integral(p: Polynomial, start: int = 0) -> Polynomial:
    result = [Fraction(0)] + [c / (power + 1) for power, c in enumerate(p)]
    result[0] = -value(result, start)
    return result


def twice(p: Polynomial, start: int = 0) -> Polynomial:
    return integral(integral(p, start), start)


def lagrange(nodes: Sequence[Fraction | int]) -> list[Polynomial]:
    basis = []
    for node in nodes:
        p = [Fraction(1)]
        for other in nodes:
            if other != node:
                p = times_linear(p, Fraction(other), Fraction(node - other))
        basis.append(p)
    return basis


def newton(count: int) -> list[Polynomial]:
    """The polynomials that multiply the backward differences at t = 0."""
    basis = [[Fraction(1)]]
    for k in range(1, count):
        basis.append(times_linear(basis[-1], Fraction(1 - k), Fraction(k)))
    return basis


def legendre(degree: int, x: Fraction) -> Fraction:
    before, now = Fraction(1), x
    for n in range(1, degree):
        before, now = now, ((2 * n + 1) * x * now - n * before) / (n + 1)
    return now


def gauss_roots() -> list[Fraction]:
    roots = []
    for k in range(NODES):
        x = Fraction(-math.cos(math.pi * (k + 0.75) / (NODES + 0.5)))
        for _ in range(8):
            slope = NODES * (x * legendre(NODES, x) - legendre(NODES - 1, x)) / (x * x - 1)
            x = round(x - legendre(NODES, x) / slope, 60)
        roots.append(x)
    return roots


def numbers(values: Sequence[Fraction], indent: str) -> str:
    text = ", ".join(repr(float(v)) for v in values)
    return textwrap.fill(text, 98, initial_indent=indent, subsequent_indent=indent)


def vector(comment: str, name: str, values: Sequence[Fraction]) -> str:
    return (
        f"/// {comment}\nCONSTANT double {name}[{len(values)}] = {{\n{numbers(values, '    ')}}};\n"
    )


def matrix(comment: str, name: str, rows: Sequence[Sequence[Fraction]]) -> str:
    body = "".join(f"    {{{numbers(row, '     ').lstrip()}}},\n" for row in rows)
    return f"/// {comment}\nCONSTANT double {name}[{len(rows)}][{len(rows[0])}] = {{\n{body}}};\n"


def collocation_tables() -> list[str]:
    roots = gauss_roots()
    nodes = [(x + 1) / 2 for x in roots]
    basis = lagrange(nodes)
    weights = [value(integral(p), 1) for p in basis]
    centred = [twice(p, -1) for p in lagrange(roots)]
    return [
        vector("The nodes, as fractions of a step h.", "gaussNodes", nodes),
        matrix(
            "[node][j]: what acceleration j adds to the node's velocity, over h.",
            "gaussVelocity",
            [[value(integral(p), c) for p in basis] for c in nodes],
        ),
        matrix(
            "[node][j]: what it adds to the node's position, over h².",
            "gaussPosition",
            [[value(twice(p), c) for p in basis] for c in nodes],
        ),
        vector("What it adds to the final velocity, over h.", "gaussEndVelocity", weights),
        vector(
            "What it adds to the final position, over h².",
            "gaussEndPosition",
            [value(twice(p), 1) for p in basis],
        ),
        vector(
            "Its share in the highest Legendre term of the acceleration.",
            "gaussRoughness",
            [
                (2 * NODES - 1) * w * legendre(NODES - 1, x)
                for w, x in zip(weights, roots, strict=True)
            ],
        ),
        matrix(
            "[power][j]: its share in the position, over h², as a polynomial on -1 to 1.",
            "gaussPowers",
            [[p[power] / 4 for p in centred] for power in range(NODES + 2)],
        ),
        matrix(
            "[node][j]: its share in the acceleration extrapolated to the next step.",
            "gaussNextStep",
            [[value(p, 1 + c) for p in basis] for c in nodes],
        ),
    ]


def stormer_tables() -> list[str]:
    differences = newton(RING + 1)
    stormer = [value(twice(p), 1) + value(twice(p), -1) for p in differences]
    # The last difference is averaged over two steps, which keeps the order and cancels its response
    # to forces that change sign at each step, as Mercury's overtones do.
    stormer.append(-stormer[-1] / 2)
    points = range(RING_LEAD, RING_LEAD - RING, -1)
    history = lagrange(points)
    return [
        vector(
            "[j]: what the acceleration j steps back adds to the second sum in the next x / h².",
            "stormerStep",
            [
                (-1) ** j
                * sum((c * math.comb(k, j) for k, c in enumerate(stormer[2:])), Fraction(0))
                for j in range(RING)
            ],
        ),
        vector(
            "[j]: what it adds to the next acceleration in the next twelfth difference.",
            "twelfthDifference",
            [Fraction((-1) ** j * math.comb(RING, j)) for j in range(1, RING + 1)],
        ),
        vector(
            "[j]: its weight in the eleventh difference.",
            "eleventhDifference",
            [Fraction((-1) ** j * math.comb(RING - 1, j)) for j in range(RING)],
        ),
        matrix(
            "[k][j]: what the acceleration at point j adds to the velocity at point k, over h.",
            "ringVelocity",
            [[value(integral(p), t) for p in history] for t in points],
        ),
        matrix(
            "[k][j]: what it adds to the position at point k, over h².",
            "ringPosition",
            [[value(twice(p), t) for p in history] for t in points],
        ),
    ]


def stable_turn(predictor: list[Fraction], corrector: list[Fraction]) -> Fraction:
    """The largest ωh at which the parasitic roots of predict-evaluate-correct-evaluate decay.

    The Jacobian of the Sun's pull has the eigenvalues ±√2 ω and ±iω.
    """
    p = np.array(predictor, dtype=float)
    c = np.array([*corrector, 0], dtype=float)

    def is_stable(z: complex) -> bool:
        recurrence = z * c[1:] + z * z * c[0] * p
        recurrence[0] += 1 + z * c[0]
        roots = sorted(
            np.roots(np.array([1, *-recurrence])), key=lambda root: abs(root - np.exp(z))
        )
        return all(abs(root) < 1 for root in roots[1:])

    turn = 1e-4
    while turn < 1 and all(is_stable(turn * 1.02 * k) for k in (2**0.5, -(2**0.5), 1j)):
        turn *= 1.02
    return Fraction(f"{turn:.2g}")


def adams_tables() -> list[str]:
    differences = newton(ADAMS_SLOTS)

    def ordinates(start: int) -> list[list[Fraction]]:
        gamma = [value(integral(p, start), start + 1) for p in differences]
        return [
            [
                (-1) ** j * sum((gamma[k] * math.comb(k, j) for k in range(order)), Fraction(0))
                for j in range(ADAMS_SLOTS)
            ]
            for order in range(1, ADAMS_SLOTS + 1)
        ]

    return [
        matrix(
            "[order - 1][j]: the weight of the slope j steps back.", "adamsBashforth", ordinates(0)
        ),
        matrix("The same, counted from the new point.", "adamsMoulton", ordinates(-1)),
        vector(
            "[order - 1]: the longest stable step, in radians of a circular orbit.",
            "adamsStableTurn",
            [stable_turn(p, c) for p, c in zip(ordinates(0), ordinates(-1), strict=True)],
        ),
    ]


def write(path: str, title: str, tables: list[str]) -> None:
    head = f"// {title}\n// Written by tools/{Path(__file__).name}.\n#pragma once\n"
    (ROOT / path).write_text(
        "\n".join([head, "// clang-format off", *tables, "// clang-format on\n"])
    )


if __name__ == "__main__":
    write(
        "core/orbits/collocation_table.h",
        "Gauss-Legendre collocation for x'' = a.",
        collocation_tables(),
    )
    write(
        "backends/kernels/orbits/stormer_table.h", "Störmer's method of order 13.", stormer_tables()
    )
    write(
        "backends/kernels/orbits/adams_table.h",
        "The Adams methods of orders 1 to 16.",
        adams_tables(),
    )
