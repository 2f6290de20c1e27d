"""Data and results go to other processes."""

import multiprocessing
import pickle

import numpy as np
import pytest

import pytellurion as tl


def again(value):
    return pickle.loads(pickle.dumps(value))


def test_data_and_results_are_the_same_after_pickle():
    file = tl.open("sample:jacksboro")
    dem = again(file).terrain
    assert np.array_equal(again(dem), file.terrain)
    assert (dem.transform, dem.crs) == (file.terrain.transform, file.terrain.crs)
    slope = tl.derive(dem, "slope", device="cpu")
    copy = again(slope)
    assert dict(copy) == dict(slope)
    assert np.array_equal(copy.grid, slope.grid, equal_nan=True)
    assert (copy.grid.name, copy.grid.unit) == ("slope", "degree")

    bodies = tl.open("sample:solar-system").bodies[:20]
    states = tl.propagate(bodies, "2026-02-01", device="cpu")
    later = again(tl.propagate(again(bodies), "2026-02-01", device="cpu"))
    assert np.array_equal(later.position, states.position)
    assert list(later.body) == list(states.body)
    risk = tl.risk("sample:2024-yr4", "2033-01-01", clones=20, device="cpu")
    assert dict(again(risk).encounters[0]) == dict(risk.encounters[0])

    ring = {"type": "Polygon", "coordinates": [[(0, 0), (1, 0), (1, 1), (0, 0)]]}
    assert again(tl.Vectors(ring, "EPSG:4326", name="ring")).name == "ring"


def test_a_pool_measures_what_it_is_sent():
    hill = np.outer(np.arange(5.0), np.ones(5))
    dem = tl.Terrain(hill, (30, 0, 500_000, 0, -30, 5_200_000), "EPSG:32632")
    places = [(dem, (500_075, 5_200_000 - 15 - 30 * row)) for row in range(4)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert [point.height_m for point in pool.starmap(tl.at, places)] == [0, 1, 2, 3]


def test_a_saved_result_does_not_replace_its_input(tmp_path):
    path = tmp_path / "dem.h5"
    tl.open("sample:jacksboro").terrain.save(path)
    with pytest.raises(tl.Error, match="is also an input"):
        again(tl.derive(path, "slope", device="cpu")).grid.save(path)
