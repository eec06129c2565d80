"""The virtual environment under target/ in which the benchmark scripts run their peers."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
ENVIRONMENT = TARGET / "peer"


def enter_environment(requirement: str) -> None:
    """Starts the running script again in a virtual environment that has `requirement`."""
    python = ENVIRONMENT / "bin" / "python"
    if Path(sys.prefix).resolve() == ENVIRONMENT.resolve():
        return
    subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", requirement], check=True)
    os.execv(python, [str(python), "-B", *sys.argv])
