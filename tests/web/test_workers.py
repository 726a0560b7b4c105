"""Workers that crash, overrun or queue, and the command's start and end."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

AWKWARD = "/games/awkward.py:"


def test_a_crash_and_the_time_limit_leave_the_server_well(client, app, monkeypatch):
    assert "worker process ended" in client.get(AWKWARD + "crash/solve").text
    with monkeypatch.context() as patch:
        patch.setattr(app.extensions["jobs"], "time_limit", 0.2)
        assert "time limit of 0.2 s" in client.get(AWKWARD + "slow/solve?seconds=500").text
    assert 'data-fact="Value">-1<' in client.get(AWKWARD + "nim/step?stones=9").text


def test_work_waits_for_a_free_worker(client, app):
    jobs = app.extensions["jobs"]
    app.config["PATIENCE"] = 0.05
    pages = [client.get(f"{AWKWARD}slow/solve?seconds={seconds}") for seconds in (401, 402, 401, 403)]
    assert [page.status_code for page in pages] == [202] * 4
    assert pages[-1].text.count("A worker is busy with") == 2
    assert sorted(job.state for job in jobs.unfinished()) == ["queued", "running", "running"]
    for job in sorted(jobs.unfinished(), key=lambda job: job.state):
        assert client.post(f"/jobs/{job.name}/cancel").location == job.address
    assert jobs.unfinished() == []


@pytest.mark.skipif(os.name != "posix", reason="It sends SIGINT.")
def test_ctrl_c_leaves_no_process():
    file = Path(__file__).parent / "games" / "awkward.py"
    start = (
        "import signal; signal.signal(2, signal.default_int_handler); "
        "import parlour.web.server; parlour.web.server.PATIENCE = 0.1; from parlour.cli import main; main()"
    )
    command = [sys.executable, "-c", start, "serve", file, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = json.loads(server.stdout.readline())["address"]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(f"{address[:-1]}{AWKWARD}slow/solve") as response:
                assert response.status == 202
            workers = psutil.Process(server.pid).children(recursive=True)
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=20) == ("", "")
        finally:
            server.kill()
    assert workers and not any(worker.is_running() for worker in workers)
    assert server.returncode == 0


def test_a_bad_start_is_explained(parlour):
    Path("broken.py").write_text("def f(:\n")
    Path("empty.py").write_text("")
    assert "broken.py, line 1" in parlour.error("serve", "broken.py")
    assert "empty.py has no game" in parlour.error("serve", "empty.py")
    assert "missing.py" in parlour.error("serve", "missing.py")
    assert "--time-limit" in parlour.error("serve", "--time-limit", "nan")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "it is taken" in parlour.error("serve", "--port", taken.getsockname()[1])
