"""What only a real process shows: its imports, its terminal, Ctrl-C, and the kernels uncompiled."""

import json
import os
import pty
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import parlour

PARLOUR = [sys.executable, "-m", "parlour"]
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("arguments", [["--help"], ["solve", "pig", "goal=10"], ["solve", "duel"]])
def test_heavy_libraries_stay_out(arguments):
    command = [sys.executable, "-X", "importtime", *PARLOUR[1:], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "sympy", "matplotlib", "scipy", "flint", "rich"}


def test_progress_on_a_terminal_and_ctrl_c():
    terminal, other_end = pty.openpty()
    process = subprocess.Popen(
        [*PARLOUR, "solve", "red_black", "red=2000", "black=2000", "--json"],
        stdout=subprocess.PIPE,
        stderr=other_end,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(other_end)
    with process, open(terminal, "rb", buffering=0) as screen:
        shown = b""
        while b"Exploring" not in shown:
            shown += screen.read(1000)
        process.send_signal(signal.SIGINT)
        while b"Stopped." not in shown:
            shown += screen.read(1000)
        assert (process.wait(), process.stdout.read()) == (130, b"")
    assert b"Traceback" not in shown
    assert b"\x1b[?25h" in shown, "the cursor is shown again"


def test_the_kernels_run_uncompiled(tmp_path):
    shutil.copytree(Path(parlour.__file__).parent, tmp_path / "parlour", ignore=shutil.ignore_patterns("*.so", "*.pyd"))

    def run(*arguments):
        return subprocess.run([*PARLOUR, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    assert "plain Python" in run("--version")
    assert json.loads(run("solve", "pig", "goal=10", "--json"))["value"] == "7776/10961"
    assert json.loads(run("solve", "duel", "--json"))["value"] == ["47/160", "17/40", "9/32"]


def test_every_kernel_is_listed_for_compiling():
    listed = runpy.run_path(str(ROOT / "setup.py"))["KERNELS"]
    kernels = {path for path in (ROOT / "src").rglob("*.py") if "\nimport cython\n" in path.read_text(encoding="utf-8")}
    assert kernels == {ROOT / kernel for kernel in listed}
