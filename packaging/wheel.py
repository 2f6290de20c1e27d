"""Makes build/pytellurion-*.whl from the ordinary build, on Debian or Ubuntu: `./dev wheel`.

The wheel's libraries are of three kinds:

- Private ones, such as Qt, HDF5 and PROJ. auditwheel gives them names of their own, so that they
  do not meet the copies in h5py or pyproj.
- Those of the desktop, which drivers and the system's settings rely on. The system's are used, and
  the wheel's only where it has none, as on many a cluster's nodes.
- Absent ones, which Debian's builds of the private ones link for features that Tellurion keeps off.
"""

import fnmatch
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SYSTEM = Path("/usr/lib/x86_64-linux-gnu")

PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqoffscreen.so",
    "xcbglintegrations/libqxcb-glx-integration.so",
    "xcbglintegrations/libqxcb-egl-integration.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "imageformats/libqjpeg.so",
]
DATA = {
    Path("/usr/share/proj/proj.db"): "proj",
    Path("/usr/share/proj/egm96_15.gtx"): "proj",
    Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"): "fonts",
}
# Every Linux has these.
BASE = ["ld-linux*", "libc.so*", "libm.so*", "libgcc_s*", "libstdc++*", "libz.so*", "libsystemd*"]
DESKTOP = ["libEGL*", "libGL*", "libOpenGL*", "libOpenCL*", "libX*", "libxcb*", "libxkbcommon*"]
DESKTOP += ["libICE*", "libSM*", "libfontconfig*", "libfreetype*", "libglib*", "libdbus*"]
# HDF5 links these to read from S3, PROJ to fetch and read datum grids, and libb2 for hashes that Qt
# does not use. libgomp is under the GPL, and so is the JBIG-KIT that libtiff would bring.
ABSENT = ["libcurl*", "libcrypto*", "libtiff*", "libgomp*"]
# Where Debian, Fedora and Arch keep libraries.
USUAL_FOLDERS = f"{SYSTEM}:/usr/lib64:/usr/lib"


def run(*command: str | Path, **environment: str) -> str:
    tools = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    return subprocess.check_output(command, text=True, env=os.environ | tools | environment)


def is_among(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)


def binaries_in(folder: Path) -> list[Path]:
    def is_binary(file: Path) -> bool:
        with file.open("rb") as opened:
            return opened.read(4) == b"\x7fELF"

    return [file for file in folder.rglob("*") if file.is_file() and is_binary(file)]


def needs_of(files: Iterable[Path], without: list[str]) -> set[str]:
    """The libraries that these load, directly or not. Those `without` are not followed."""
    found: set[str] = set()
    waiting = list(files)
    while waiting:
        for name in set(run("patchelf", "--print-needed", waiting.pop()).split()) - found:
            found.add(name)
            if not is_among(name, without):
                waiting.append(SYSTEM / name)
    return {name for name in found if not is_among(name, BASE)}


def write_absent(name: str, users: list[Path], folder: Path) -> None:
    """Puts copies of its `users` into `folder`, with a stand-in whose functions return null."""
    stand_in = name.replace("lib", "libwithout-", 1)
    for user in users:
        if name in run("patchelf", "--print-needed", user).split():
            if not (folder / user.name).exists():
                shutil.copy(user, folder / user.name)
            run("patchelf", "--replace-needed", name, stand_in, folder / user.name)
    offered = run("nm", "-D", "--defined-only", "--format=just-symbols", SYSTEM / name)
    called = run("nm", "-D", "--undefined-only", "--format=just-symbols", *users)
    versions: dict[str, list[str]] = {}
    for symbol in sorted(set(offered.replace("@@", "@").split()) & set(called.split())):
        function, version = symbol.split("@")
        versions.setdefault(version, []).append(function)
    source, script = folder / "absent.c", folder / "absent.map"
    functions = [function for some in versions.values() for function in some]
    source.write_text("".join(f"void *{one}(void) {{ return 0; }}\n" for one in functions))
    script.write_text(
        "".join(f"{key} {{ {'; '.join(some)}; }};\n" for key, some in versions.items())
    )
    options = f"-Wl,-soname,{stand_in},--version-script={script}"
    run("cc", "-shared", "-fPIC", source, options, "-o", folder / stand_in)


def write_notices(files: Iterable[Path], folder: Path) -> None:
    """The version, source and licence of each Debian package that has a part in the wheel."""
    folder.mkdir(parents=True)
    # dpkg may know a file under /lib or under /usr/lib.
    patterns = ["*" + str(file.resolve()).removeprefix("/usr") for file in files]
    owners = run("dpkg-query", "--search", *patterns).splitlines()
    packages = sorted({line.split(": ")[0] for line in owners})
    form = "${Package} ${Version}, from Debian's source package ${source:Package}\n"
    (folder / "PACKAGES").write_text(run("dpkg-query", "--show", f"--showformat={form}", *packages))
    for name in (package.split(":")[0] for package in packages):
        shutil.copy(f"/usr/share/doc/{name}/copyright", folder / name)
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    shutil.copy(next(BUILD.glob("venv/lib/*/*/nanobind-*/licenses/LICENSE")), folder / "nanobind")


def unpacked(wheels: Path) -> Path:
    run("wheel", "unpack", "--dest", wheels, next(wheels.glob("*.whl")))
    return next(folder for folder in wheels.iterdir() if folder.is_dir())


def assemble(work: Path) -> Path:
    """The package with its programs, plugins and data, still on the system's libraries."""
    settings = "--config-settings=wheel.cmake=false", "--config-settings=wheel.platlib=true"
    run("pip", "wheel", "-q", "--no-deps", "--no-build-isolation", *settings, "-w", work, ROOT)
    tree = unpacked(work)
    package = tree / "pytellurion"
    run("cmake", "--install", BUILD, "--component", "python", "--prefix", package)
    run("strip", *binaries_in(package))
    for plugin in PLUGINS:
        run("install", "-D", SYSTEM / "qt6/plugins" / plugin, package / "plugins" / plugin)
    for file, folder in DATA.items():
        run("install", "-Dm644", file, package / "share/tellurion" / folder / file.name)
    shutil.copy(ROOT / "packaging/fonts.conf", package / "share/tellurion/fonts")
    (package / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")
    return tree


def add_spares(tree: Path, spares: set[str]) -> None:
    """Puts the desktop's libraries where the loader looks last."""
    folder = tree / "pytellurion/lib/spare"
    folder.mkdir()
    for name in spares:
        shutil.copy(SYSTEM / name, folder / name)
    for file in binaries_in(tree):
        if not spares & set(run("patchelf", "--print-needed", file).split()):
            continue
        private, prefix, spare = (
            f"$ORIGIN/{os.path.relpath(one, file.parent)}"
            for one in (tree / "pytellurion.libs", tree.parent.parent, folder)
        )
        # The module joins a process, which under conda has libraries of its own in PREFIX/lib.
        own = [] if file.parent.name == "bin" else [prefix]
        run("patchelf", "--set-rpath", ":".join([private, *own, USUAL_FOLDERS, spare]), file)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        plain, absent, repaired = (
            Path(temporary, name) for name in ("plain", "absent", "repaired")
        )
        absent.mkdir()
        tree = assemble(plain)
        needed = needs_of(binaries_in(tree), BASE + DESKTOP + ABSENT)
        desktop = {name for name in needed if is_among(name, DESKTOP)}
        spares = desktop | needs_of((SYSTEM / name for name in desktop), BASE)
        private = [SYSTEM / name for name in needed if not is_among(name, DESKTOP + ABSENT)]
        for name in needed:
            if is_among(name, ABSENT):
                write_absent(name, private, absent)
        bundled = [*private, *(SYSTEM / name for name in spares), *DATA]
        bundled += [SYSTEM / "qt6/plugins" / plugin for plugin in PLUGINS]
        write_notices(bundled, next(tree.glob("*.dist-info")) / "licenses/bundled")
        run("wheel", "pack", "--dest-dir", absent, tree)

        excluded = [f"--exclude={name}" for name in sorted(desktop)]
        wheel = next(absent.glob("*.whl"))
        run("auditwheel", "repair", "-z1", *excluded, "-w", repaired, wheel,
            LD_LIBRARY_PATH=str(absent))  # fmt: skip
        tree = unpacked(repaired)
        add_spares(tree, spares)
        for old in BUILD.glob("pytellurion-*.whl"):
            old.unlink()
        print(
            re.sub(r".* as |\.\.\.OK", "", run("wheel", "pack", "--dest-dir", BUILD, tree)), end=""
        )


if __name__ == "__main__":
    main()
