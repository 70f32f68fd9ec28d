"""A command that is stopped, or whose kernel or browser fails, leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest

from ziolab.runner.processes import run_program
from ziolab.website import pdf

PATIENCE_S = 90  # This only ends a test that has already failed.


@pytest.fixture
def command(tmp_path):
    """Starts `ziolab` as a terminal would, with a temporary folder of its own."""
    (tmp_path / "temporary").mkdir()

    def start(*arguments, code="print(1)", **environment):
        nbformat.write(
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]),
            tmp_path / "mine.ipynb",
        )
        return subprocess.Popen(
            [sys.executable, "-m", "ziolab", *arguments],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path / "temporary"), **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    return start


def wait_until(is_so):
    deadline = time.monotonic() + PATIENCE_S
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def have_ended(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


@pytest.mark.parametrize(
    "arguments, stop, status",
    [
        (("reproduce", "mine.ipynb"), lambda pid: os.killpg(pid, signal.SIGINT), 130),
        (("book",), lambda pid: os.kill(pid, signal.SIGTERM), 143),
    ],
)
def test_a_signal_ends_every_kernel_and_starts_no_other(command, tmp_path, arguments, stop, status):
    running = command(*arguments, "--out", "out", code="import time; time.sleep(1000)")
    wait_until(lambda: any((tmp_path / "temporary").rglob("kernel.log")))
    time.sleep(1)
    children = psutil.Process(running.pid).children(recursive=True)
    stop(running.pid)
    _, said = running.communicate(timeout=PATIENCE_S)
    assert (running.returncode, "Traceback" in said, "ran in" in said) == (status, False, False)
    wait_until(lambda: have_ended(children))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine.ipynb", "temporary"]


def test_a_program_that_is_given_up_takes_its_children_with_it(tmp_path):
    noted = tmp_path / "pid"
    with pytest.raises(subprocess.TimeoutExpired):
        run_program(["sh", "-c", 'sleep 1000 & echo $! > "$0"; wait', str(noted)], timeout_s=1)
    pid = int(noted.read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or have_ended([psutil.Process(pid)]))


def test_our_own_python_runs_the_kernel_and_its_failure_is_one_message(command, tmp_path):
    """The user's kernel would fail in another way, so the message shows which of the two ran."""
    (theirs := tmp_path / "jupyter/kernels/python3").mkdir(parents=True)
    (theirs / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "Theirs"}))
    (tmp_path / "ipykernel_launcher.py").write_text("raise ImportError('a broken install')")
    running = command("reproduce", "mine.ipynb", JUPYTER_PATH=str(tmp_path / "jupyter"))
    _, said = running.communicate(timeout=PATIENCE_S)
    assert (running.returncode, len(said.splitlines())) == (2, 2)
    assert "kernel did not start (ImportError: a broken install)" in said


def test_the_next_browser_is_tried_and_those_of_windows_are_found(tmp_path, monkeypatch):
    def browser(path, script):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    browser(tmp_path / "bin/chromium", "echo 'No usable sandbox!' >&2; exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    with pytest.raises(OSError, match=r"chromium printed nothing \(No usable sandbox"):
        pdf.print_page(tmp_path / "page.html", tmp_path / "book.pdf")
    prints = 'for word; do case $word in --print-to-pdf=*) echo %%EOF > "${word#*=}";; esac; done'
    browser(tmp_path / "Program Files/Microsoft/Edge/Application/msedge.exe", prints)
    browser(tmp_path / "Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "exit 1")
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "Program Files"))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert len(pdf.find_browsers()) == 3
    pdf.print_page(tmp_path / "page.html", tmp_path / "book.pdf")
    assert (tmp_path / "book.pdf").exists()
