"""All three commands, run briefly as a user would run them."""

import json
import signal
import socket
import subprocess
import sys
import time

import pytest
from PIL import Image

from ziolab.measure import load_measurements
from ziolab.measure.records import unpacked_times_us

COMMAND = [sys.executable, "-m", "ziolab", "measure"]


def measure(*arguments, cwd=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, timeout=300
    )


def kept(experiment, out, disk):
    """The runs in `out`, once it is clear that nothing else was written or given away."""
    assert not list(disk.iterdir())
    assert sorted(p.name for p in out.iterdir()) == [
        f"{experiment}.{kind}" for kind in ("csv", "json", "png")
    ]
    assert Image.open(out / f"{experiment}.png").width > 500
    setup = (out / f"{experiment}.json").read_text()
    assert disk.name not in setup
    assert str(out) not in setup
    assert f'"{socket.gethostname()}"' not in setup
    return load_measurements(out)[experiment].table()


def test_flush_keeps_its_runs_and_will_not_overwrite_them(disk, tmp_path):
    arguments = ["flush", "--dir", disk, "--out", tmp_path, "--seconds", 0.01, "--repeats", 2]
    done = measure(*arguments)
    assert done.returncode == 0, done.stderr
    assert "µs a page" in done.stdout
    assert "Run 1 of 16" in done.stderr
    assert "warning: Fewer than 3 repeats" in done.stderr
    runs = kept("flush", tmp_path, disk)
    assert sorted(runs["pages"]) == sorted(2 * [1, 2, 4, 8, 16, 32, 64, 128])

    again = measure(*arguments)
    assert again.returncode == 2
    assert "--overwrite" in again.stderr
    assert "Run 1" not in again.stderr
    assert kept("flush", tmp_path, disk).equals(runs)


def test_commit_prints_one_json_object(disk, tmp_path):
    briefly = ["--seconds", 0.01, "--repeats", 1, "--max-clients", 3, "--delay-ms", 1]
    done = measure("commit", "--dir", disk, "--out", tmp_path, "--format", "json", *briefly)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["setup"]["command"] == " ".join(["ziolab measure commit", *map(str, briefly)])
    runs = kept("commit", tmp_path, disk)
    assert len(report["cases"]) == len(runs) == 2 * (3 * 3 + 1)
    assert runs["commits_per_flush"].between(1, runs["clients"]).all()
    assert all(
        unpacked_times_us(each).min() >= 990
        for each in runs.query("delay_us > 0")["commit_times_us"]
    )
    assert "spreads" in report


def test_postgres_counts_the_servers_own_flushes(postgres, strace, disk, tmp_path, processes_in):
    done = measure("postgres", "--dir", disk, "--out", tmp_path, "--repeats", 1, "--max-clients", 2)
    assert done.returncode == 0, done.stderr
    assert not processes_in(disk)
    runs = kept("postgres", tmp_path, disk).set_index(["delay_us", "clients"]).sort_index()
    assert list(runs.index) == [(0, 1), (0, 2), (5000, 1), (5000, 2)]
    alone = runs.xs(1, level="clients")
    assert (alone["flushes"] - alone["commits"]).between(0, 10).all()
    assert [len(unpacked_times_us(each)) for each in runs["commit_times_us"]] == list(
        runs["commits"]
    )
    # Not a test of speed: no machine can make a call return before its added delay is up.
    assert (runs.loc[5000, "flush_us"] >= 5000).all()


@pytest.mark.parametrize("option", ["--dir", "--out"])
def test_an_unusable_folder_is_refused_before_any_run(disk, tmp_path, option):
    (tmp_path / "file").touch()
    done = measure("flush", "--dir", disk, option, tmp_path / "file" / "inside")
    assert done.returncode == 2
    assert done.stderr.startswith("error: ")
    assert option in done.stderr


@pytest.mark.parametrize(
    ("experiment", "running", "stop"),
    [
        ("flush", None, signal.SIGTERM),
        ("commit", None, signal.SIGINT),
        ("postgres", "initdb", signal.SIGHUP),
        ("postgres", "pgbench", signal.SIGINT),
        ("postgres", "pgbench", signal.SIGTERM),
    ],
)
def test_a_signal_leaves_no_file_or_process(
    request, disk, tmp_path, processes_in, experiment, running, stop
):
    if running:
        request.getfixturevalue("postgres")

    def under_way():
        if running:
            return any(process.info["name"] == running for process in processes_in(disk))
        return any(disk.glob("*/*"))

    command = subprocess.Popen(
        [*COMMAND, experiment, "--dir", disk, "--out", tmp_path / "out", "--seconds", "300"],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its own deafness to the signal.
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    )
    try:
        deadline = time.monotonic() + 120
        while not under_way():
            assert command.poll() is None, command.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        for _ in range(3):  # Impatience must not cut the clearing up short.
            command.send_signal(stop)
            time.sleep(0.005)
        _, errors = command.communicate(timeout=120)
    finally:
        command.terminate()
    assert command.returncode in (128 + stop, -stop), errors
    assert not processes_in(disk)
    assert not list(disk.iterdir())
    assert not list(tmp_path.iterdir())
