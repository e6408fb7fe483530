"""Sets up .venv on first use, keeps its compiled build fresh, and hands over to Tilestep.

python run.py [ARGS]            the same as `tilestep ARGS`
python run.py pytest [ARGS]     the tests
python run.py benchmark [ARGS]  the benchmark
"""

import hashlib
import os
import runpy
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOG = VENV / "setup.log"

# What a first word installs beyond the game, and what it runs.
TOOLS = {
    "pytest": ("dev", ["-m", "pytest"]),
    "benchmark": ("benchmark", ["-m", "tests.benchmarks"]),
}


def say(text: str) -> None:
    print(f"run.py: {text}", file=sys.stderr, flush=True)


def run(what: str, *command: object, plain: bool = False) -> None:
    """Run a step of the set-up quietly, and stop with the end of its output if it fails."""
    with LOG.open("w") as log:
        status = subprocess.call(
            [str(word) for word in command],
            cwd=ROOT,
            env={**os.environ, "TILESTEP_PLAIN": "1" if plain else ""},
            stdout=log,
            stderr=log,
        )
    if status:
        print(*LOG.read_text(errors="replace").splitlines()[-15:], sep="\n", file=sys.stderr)
        say(f"could not {what}; the whole output is in {LOG}")
        sys.exit(2)


def is_noted(step: str, value: str) -> bool:
    path = VENV / f"{step}.done"
    return path.is_file() and path.read_text() == value


def note(step: str, value: str) -> None:
    (VENV / f"{step}.done").write_text(value)


def make_venv() -> None:
    # A virtual environment works only where it was made, and with the Python that made it.
    origin = ascii((str(ROOT), sysconfig.get_config_var("EXT_SUFFIX")))
    if not (PYTHON.exists() and is_noted("venv", origin)):
        say("making .venv")
        ours = (VENV / "venv.done").exists()
        VENV.mkdir(exist_ok=True)
        if subprocess.call([sys.executable, "-m", "venv", *["--clear"] * ours, str(VENV)]):
            say("could not make .venv; on Debian and Ubuntu, install python3-venv")
            sys.exit(2)
        note("venv", origin)


def install(extra: str) -> None:
    import tomllib

    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    version = hashlib.sha256(text.encode()).hexdigest()
    settings = tomllib.loads(text)
    project = settings["project"]
    # An older release with a wheel for this machine is better than a newer one to be compiled.
    pip = (PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary")
    if not is_noted("game", version):
        say("installing arcade, pytmx and the other dependencies")
        run("install them", *pip, *settings["build-system"]["requires"], *project["dependencies"])
        run("install Tilestep", *pip, "--no-build-isolation", "--no-deps", "-e", ".", plain=True)
        note("game", version)
    if extra and not is_noted(extra, version):
        say(f"installing the {extra} tools")
        run("install them", *pip, *project["optional-dependencies"][extra])
        note(extra, version)


def has_compiler() -> bool:
    if os.name == "nt":
        return True  # Only setuptools knows how to find it, so the build itself is the test.
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    command = [*compiler, "-E", "-I", sysconfig.get_path("include"), "-"]
    try:
        probe = subprocess.run(command, input=b"#include <Python.h>\n", capture_output=True)
    except OSError:
        return False
    return probe.returncode == 0


def compile_core() -> None:
    build = runpy.run_path(str(ROOT / "engine" / "build.py"))
    if build["is_forced_plain"]() or build["is_built"]():
        return
    build["remove_build"]()
    if not has_compiler():
        if not is_noted("uncompiled", "no compiler"):
            say("found no C compiler with Python's headers, so the engine runs plain (more slowly)")
            note("uncompiled", "no compiler")
    elif not is_noted("uncompiled", build["group_name"]()):
        say("compiling the engine, which takes a minute or two")
        run("compile", PYTHON, "setup.py", "build_ext", "--inplace")
        if not build["is_built"]():
            build["remove_build"]()
            say(f"the engine did not compile, so it runs plain (more slowly); see {LOG}")
            note("uncompiled", build["group_name"]())


def main(words: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        say(f"Tilestep needs Python 3.11 or later, and this is {sys.version.split()[0]}")
        return 2
    # -P keeps a package named `engine` in the current folder from being run instead.
    extra, program = "", ["-P", "-m", "engine"]
    if words and words[0] in TOOLS:
        extra, program = TOOLS[words.pop(0)]
    if extra == "benchmark":
        os.chdir(ROOT)
    try:
        make_venv()
        install(extra)
        compile_core()
        command = [str(PYTHON), *program, *words]
        if os.name != "nt":
            os.execv(PYTHON, command)
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        say(str(error))
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
