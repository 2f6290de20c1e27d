"""tests/example/relief_operation.cpp is one file, and every front end has its operation."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import pytellurion as tl

PACKAGE = Path(tl.__file__).parent
PROGRAM = PACKAGE / "bin" / "tellurion_example"
HEIGHTS = np.asarray(tl.open("sample:jacksboro").terrain)


def run(*words, **options):
    return subprocess.run(words, capture_output=True, text=True, check=False, **options)


def test_it_has_flags_and_help():
    found = run(PROGRAM, "relief", "sample:jacksboro", "--base-level", "100", "--json")
    assert json.loads(found.stdout) == {"relief_m": HEIGHTS.max() - 100}
    same = run(PROGRAM, "relief", "sample:jacksboro", "--json", "--base-level=auto")
    assert json.loads(same.stdout) == {"relief_m": np.ptp(HEIGHTS)}
    wrong = run(PROGRAM, "relief", "sample:jacksboro", "--base-level", "1e6")
    assert wrong.returncode == 2
    assert "--base-level takes a number from -10000 to 10000" in wrong.stderr
    assert "By default the lowest ground." in run(PROGRAM, "relief", "--help").stdout
    assert "`--base-level M`" in run(PROGRAM, "manual", "--markdown").stdout
    assert "relief.base_level" in run(PROGRAM, "settings").stdout


def test_it_has_a_python_function():
    script = """
import inspect, pytellurion as tl
print(inspect.signature(tl.relief).parameters["base_level"].kind, tl.relief.__doc__.split()[0])
print(tl.Relief.__annotations__, tl.relief("sample:jacksboro", base_level=100).relief_m)
tl.relief("sample:jacksboro", base_level=1e6)
"""
    environment = os.environ | {"PYTHONPATH": PACKAGE.parent / "example"}
    found = run(sys.executable, "-c", script, env=environment)
    assert found.stdout.splitlines() == [
        "KEYWORD_ONLY How",
        f"{{'relief_m': <class 'float'>}} {HEIGHTS.max() - 100}",
    ]
    assert "`base_level` takes a number from" in found.stderr
