"""Sets glossator up in .venv, with nothing but Python, and runs it or its checks.

python3 dev.py demo    gets WordNet if it is missing, and defines *crane* and *bank*
python3 dev.py test    gets a browser too, and runs ruff, mypy, import-linter and the tests
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# The package allows any recent PyTorch. This is the one that the tests are run with.
REQUIREMENTS = {"demo": ["-e", "."], "test": ["torch==2.13.0", "-e", ".[dev]"]}
TASKS = {
    "demo": [
        ["glossator", "define", "The *crane* waded through the marsh"],
        ["glossator", "define", "The *bank* was short on cash"],
    ],
    "test": [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "-q", "--numprocesses=2", "--dist=loadfile"],
    ],
}
HAS_WORDNET = (
    "import glossator.dictionary.installed as s; raise SystemExit(not s.installed_wordnet())"
)


def succeeds(program: str, *arguments: str) -> bool:
    return subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT) == 0


def run(program: str, *arguments: str) -> None:
    if not succeeds(program, *arguments):
        sys.exit(1)


def install(task: str) -> None:
    """Again only when pyproject.toml has changed."""
    stamp, wanted = ENVIRONMENT / f"installed-for-{task}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}, once.", flush=True)
    # Linked as `python -m venv` does it: copying fails over an environment made that way.
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", *REQUIREMENTS[task])
    stamp.write_bytes(wanted)


def fetch(packages: list[str], *otherwise: str) -> None:
    """Root on Debian, as in a container, takes its packages. Others only if they must."""
    has_apt = bool(shutil.which("apt-get"))
    as_root = [] if has_apt and os.geteuid() == 0 else ["sudo"]
    if as_root and succeeds(*otherwise):
        return
    if not has_apt:
        sys.exit(1)
    print(f"Installing {' and '.join(packages)} with apt-get.", flush=True)
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    for command in (["update"], ["install", "--no-install-recommends", *packages]):
        subprocess.run([*apt, *command], stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("glossator needs Python 3.11 or later.")
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    install(task := sys.argv[1])
    if not succeeds("python", "-c", HAS_WORDNET):
        fetch(["wordnet-base", "wordnet-sense-index"], "glossator", "download", "wordnet")
    if task == "test":
        if not shutil.which("chromium"):
            fetch(["chromium"], "playwright", "install", "chromium")
        if os.environ.get("CI") and not shutil.which("epubcheck"):  # its test is else skipped
            fetch(["epubcheck"], "python", "-c", "")
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests' models are too small for more
    for command in TASKS[task]:
        run(*command)
