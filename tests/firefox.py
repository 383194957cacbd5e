"""The system's Firefox, driven through its own Marionette protocol on loopback.

Playwright can drive only a Firefox of its own making.
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from projects import require, unavailable
from runs import wait_for


class Firefox:
    def __init__(self, port):
        self.stream = socket.create_connection(("127.0.0.1", port), 320).makefile("rwb")
        self.receive()
        self.send("NewSession")
        self.send("SetTimeouts", script=310_000)

    def receive(self):
        size = b""
        while not size.endswith(b":"):
            size += self.stream.read(1) or b"the connection ended:"
        return json.loads(self.stream.read(int(size[:-1])))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self.receive()
        assert not error, error
        return result

    def evaluate(self, function, argument=None):
        script = "return window.eval(arguments[0])"
        return self.send(
            "ExecuteScript", script=script, args=[f"({function})({json.dumps(argument)})"]
        )["value"]

    def goto(self, address):
        self.send("Navigate", url=address)

    def reload(self):
        self.send("Refresh")

    def press(self, name):
        find = """(name) => [...document.querySelectorAll("button")]
          .find((button) => button.textContent === name && button.checkVisibility())"""
        wait_for(lambda: self.evaluate(f"(name) => !!({find})(name)", name), 30)
        self.evaluate(f"(name) => ({find})(name).click()", name)


@contextmanager
def sound_device():
    """Firefox plays nothing without one. Gives the environment that leads to a silent one."""
    require("pulseaudio")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        path = Path(folder, "socket")
        modules = ["module-null-sink", f"module-native-protocol-unix socket={path}"]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        own = {"PULSE_RUNTIME_PATH": folder, "PULSE_STATE_PATH": folder}
        own |= {"PULSE_COOKIE": f"{folder}/cookie", "PULSE_SERVER": f"unix:{path}"}
        modules[1] += f" auth-cookie={folder}/cookie"
        command += [f"--load={module}" for module in modules]
        with subprocess.Popen(command, env=os.environ | own, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for(path.exists, 60)
                yield os.environ | own
            finally:
                server.kill()


@contextmanager
def firefox(profile, downloads):
    """It is killed at the end of the block, as in a crash."""
    program = (
        shutil.which("firefox-esr")
        or shutil.which("firefox")
        or unavailable("Firefox is not installed")
    )
    profile.mkdir(exist_ok=True)
    settings = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.sessionstore.resume_from_crash": False,
        "toolkit.startup.max_resumed_crashes": -1,
        "media.autoplay.default": 0,  # a script's click is no gesture
        "network.dns.disabled": True,
    }
    lines = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()
    )
    (profile / "user.js").write_text("\n".join(lines))
    (port := profile / "MarionetteActivePort").unlink(missing_ok=True)
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with sound_device() as env, subprocess.Popen(command, env=env, **quiet) as process:
        try:
            yield Firefox(int(wait_for(lambda: port.exists() and port.read_text(), 120)))
        finally:
            with suppress(ProcessLookupError):
                process.kill()
