"""Runs the library on a thread, so that this one can show progress and hear Ctrl-C."""

import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from . import _native
from ._prefix import PREFIX

Value = TypeVar("Value")

_native.start(PREFIX)


class Error(Exception):
    """Bad input or a failed run. The message says what was found, and what would work."""

    __module__ = "pytellurion"


class TellurionWarning(UserWarning):
    """Something was assumed or left out, and the result may not be what was meant."""

    __module__ = "pytellurion"


class _Process:
    """The process in which the library's threads and devices were started, if any."""

    id: int | None = None
    shows_progress: bool | None = None


def show_progress(shown: bool | None) -> None:
    """Turns the progress line on or off. With None, only terminals and notebooks show it."""
    _Process.shows_progress = shown


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(_native.as_arguments(message), TellurionWarning, stacklevel=level)


def quick(work: Callable[[], Value]) -> Value:
    """Calls the library on this thread."""
    try:
        return work()
    except _native.Error as error:
        raise Error(_native.as_arguments(str(error))) from None


def _follow(task: _native.Task, result: "Future[Value]") -> None:
    shown = _Process.shows_progress
    if shown is None:
        shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    line = ""
    start = time.monotonic()
    try:
        while not wait([result], timeout=0.1).done:
            stage, fraction = task.progress()
            if shown and stage and time.monotonic() - start > 0.5:
                line = f"{stage} {fraction:4.0%}".ljust(len(line))
                print("\r" + line, end="", file=sys.stderr, flush=True)
    finally:
        if line:
            print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)


def call(work: Callable[[_native.Task], Value]) -> Value:
    """Calls the library without the GIL, and passes on its warnings and its error."""
    if _Process.id not in (None, os.getpid()):
        raise Error(
            "pytellurion was in use when this process was forked, and its threads did not come "
            'along. Start processes with multiprocessing.get_context("spawn").'
        )
    _Process.id = os.getpid()
    task = _native.Task()
    result: Future[Value] = Future()

    def run() -> None:
        try:
            result.set_result(quick(lambda: work(task)))
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, name="pytellurion")
    try:
        thread.start()
        _follow(task, result)
    finally:
        task.cancel()
        if thread.is_alive():
            thread.join()
    for message in task.warnings():
        warn(message)
    return result.result()
