"""A catalogue of bodies."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as given
from . import _native
from ._calls import Error, call, quick, warn
from ._layers import Layer

_UNITS = {"gm": "au3/d2", "A1": "au/d2", "A2": "au/d2", "A3": "au/d2", "R0": "au", "DT": "d"}
_UNITS |= {"AMRAT": "m2/kg"}
_PARAMETERS = ("H", "G", "M1", "K1", "ALN", "NM", "NN", "NK", *_UNITS)


def _names(name: str | Iterable[object] | None, count: int) -> list[str]:
    if name is None:
        return []
    listed = name if isinstance(name, Iterable) and not isinstance(name, str) else [name]
    names = [given.body_name("name", one) for one in listed]
    if len(names) != count:
        raise Error(f"`name` has {len(names)} names for {count} bodies.")
    return names


def _parameters(columns: Mapping[str, ArrayLike], count: int) -> dict[str, NDArray[np.float64]]:
    for name in columns.keys() - _PARAMETERS:
        raise Error(f"`{name}` is no parameter of a body. They are {', '.join(_PARAMETERS)}.")
    found = {
        name: given.column(name, one, count, _UNITS.get(name)) for name, one in columns.items()
    }
    for name, values in found.items():
        if np.isinf(values).any():
            raise Error(f"`{name}` is infinite.")
    return found


def _epochs(epoch: given.Date | ArrayLike, count: int) -> NDArray[np.float64]:
    return given.column("epoch", given.dates("epoch", epoch), count)


class Bodies(Layer):
    """Asteroids, comets and other bodies, each with a state at its own epoch.

    `bodies[:1000]` and `bodies[bodies.H < 15]` take some of them.
    """

    _kind = "bodies"

    def __init__(
        self,
        position: ArrayLike,
        velocity: ArrayLike,
        epoch: given.Date | ArrayLike,
        center: str | None = None,
        *,
        frame: str = "icrf",
        name: str | Iterable[object] | None = None,
        **parameters: ArrayLike,
    ) -> None:
        """From N×3 positions in au and velocities in au/day, about `center`.

        `frame` is "icrf" or "ecliptic" (J2000). `epoch` and the parameters have one value, or one
        for each body. The parameters are the columns of a state CSV: gm (au³/day²), H, G, M1, K1,
        Marsden's A1, A2, A3 (au/day²), ALN, R0, NM, NN, NK and DT, and AMRAT (m²/kg).
        """
        places = np.ascontiguousarray(np.atleast_2d(given.array("position", position, "au")))
        rates = np.ascontiguousarray(np.atleast_2d(given.array("velocity", velocity, "au/d")))
        if places.shape[1:] != (3,) or rates.shape != places.shape or not len(places):
            raise Error(
                f"`position` and `velocity` are both N×3, not {places.shape} and {rates.shape}."
            )
        if center is None:
            warn("the states are taken to be about the barycenter; ⟦center⟧ overrides this.")
        count = len(places)
        arguments = (
            _epochs(epoch, count),
            given.body_name("center", "barycenter" if center is None else center),
            given.text("frame", frame),
            _names(name, count),
            _parameters(parameters, count),
        )
        self._dataset = call(lambda task: _native.bodies_of_states(places, rates, *arguments, task))

    @classmethod
    def from_elements(
        cls,
        epoch: given.Date | ArrayLike,
        *,
        e: ArrayLike,
        i_deg: ArrayLike,
        node_deg: ArrayLike,
        peri_deg: ArrayLike,
        a_au: ArrayLike = np.nan,
        mean_anomaly_deg: ArrayLike = np.nan,
        q_au: ArrayLike = np.nan,
        tp_jd_tdb: ArrayLike = np.nan,
        center: str = "Sun",
        frame: str = "ecliptic",
        name: str | Iterable[object] | None = None,
        **parameters: ArrayLike,
    ) -> "Bodies":
        """From elements about `center`, in `frame`: a or q, and the mean anomaly or tp."""
        named = {"e": e, "i_deg": i_deg, "node_deg": node_deg, "peri_deg": peri_deg, "a_au": a_au}
        named |= {"mean_anomaly_deg": mean_anomaly_deg, "q_au": q_au, "tp_jd_tdb": tp_jd_tdb}
        units = {key: key.rpartition("_")[2] for key in named if key.endswith(("_deg", "_au"))}
        arrays = {key: given.array(key, one, units.get(key)) for key, one in named.items()}
        count = max(one.size for one in arrays.values())
        elements = {key: given.column(key, one, count) for key, one in arrays.items()}
        arguments = (
            _epochs(epoch, count),
            given.body_name("center", center),
            given.text("frame", frame),
            _names(name, count),
            _parameters(parameters, count),
        )
        return cls._of(call(lambda task: _native.bodies_of_elements(elements, *arguments, task)))

    @classmethod
    def generate(cls, count: int, population: str = "catalog", seed: int = 1) -> "Bodies":
        """Synthetic bodies, as `tellurion generate` makes them: "catalog", "belt" or "oort"."""
        arguments = (
            given.whole("count", count),
            given.text("population", population),
            given.whole("seed", seed, 2**53),
        )
        return cls._of(call(lambda task: _native.generate_bodies(*arguments, task)))

    @cached_property
    def _parts(self) -> tuple[dict[str, NDArray[Any]], _native.Names, list[str]]:
        columns, names, centers = _native.columns_of_bodies(self._dataset)
        for _, values in columns:
            values.flags.writeable = False
        return dict(columns), names, centers

    @property
    def position(self) -> NDArray[np.float64]:
        """N×3 in au on ICRF axes, each at its own epoch and about its own centre. Read-only."""
        return self._parts[0]["position"]

    @property
    def velocity(self) -> NDArray[np.float64]:
        """N×3 in au/day."""
        return self._parts[0]["velocity"]

    @property
    def jd_tdb(self) -> NDArray[np.float64]:
        """The epochs."""
        return np.asarray(self._parts[0]["days"] + given.J2000)

    @property
    def gm(self) -> NDArray[np.float64]:
        """In au³/day²; 0 for a massless body."""
        return self._parts[0]["gm"]

    @property
    def H(self) -> NDArray[np.float32]:
        """The absolute magnitudes, or NaN."""
        return self._parts[0]["H"]

    @property
    def center(self) -> NDArray[np.object_]:
        """The name of each state's origin."""
        return np.array(self._parts[2], object)[self._parts[0]["center"]]  # type: ignore[no-any-return]

    @cached_property
    def names(self) -> NDArray[np.object_]:
        """As the file gives them."""
        return np.array(self._parts[1].take(list(range(len(self)))), object)

    def __len__(self) -> int:
        return len(self.position)

    def __getitem__(self, rows: int | slice | ArrayLike) -> "Bodies":
        chosen = np.arange(len(self))[rows].ravel().tolist()  # type: ignore[index]
        return self._of(quick(lambda: _native.take_rows(self._dataset, chosen)))

    def __repr__(self) -> str:
        return f"<Bodies {self.name!r}, {len(self):,} rows>"
