"""The built wheel, run from another folder."""

import os
import subprocess
import sys
import zipfile
from urllib.request import urlopen

from hatchling.builders.wheel import WheelBuilder

from tests.browser.driver import free_port, wait_for
from tests.references import ROOT


def test_the_wheel_gives_the_api_and_the_command(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path))
    with zipfile.ZipFile(wheel) as files:
        assert {name.split("/")[0].split("-")[0] for name in files.namelist()} == {"leastwise"}
        assert "leastwise/.streamlit/config.toml" in files.namelist()
        files.extractall(tmp_path / "site")
    elsewhere = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}

    code = "import leastwise as lw; print(lw.fit([1, 2, 3], [3, 5, 7], 'line').equation())"
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True, **elsewhere)
        == "y = 1 + 2*x\n"
    )

    port = free_port()
    command = [
        sys.executable,
        "-c",
        "import leastwise; leastwise.main()",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **elsewhere) as server:
        try:
            wait_for(port)
            assert urlopen(f"http://localhost:{port}/_stcore/health").read() == b"ok"
        finally:
            server.terminate()
        assert "Network URL" not in server.stdout.read()
