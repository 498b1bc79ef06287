"""Sets glossator up in .venv, with nothing but Python, and runs it or its checks.

python3 dev.py demo    defines *bank* in two sentences
python3 dev.py test    runs ruff, mypy, import-linter and the tests
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TASKS = {
    "demo": [
        ["glossator", "define", "The *bank* was short on cash"],
        ["glossator", "define", "They fished from the *bank* of the river"],
    ],
    "test": [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "-q"],
    ],
}


def run(program: str, *arguments: str) -> None:
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT):
        sys.exit(status)


def install(task: str) -> None:
    """Again only when pyproject.toml has changed."""
    stamp, wanted = ENVIRONMENT / f"installed-for-{task}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    # Linked as `python -m venv` does it: copying fails over an environment made that way.
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "-e", ".[dev]" if task == "test" else ".")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("glossator needs Python 3.11 or later.")
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    install(sys.argv[1])
    for command in TASKS[sys.argv[1]]:
        run(*command)
