"""Headless Chromium, driven by its DevTools protocol over a pair of pipes."""

import fcntl
import json
import os
import select
import signal

PATIENCE = 120  # seconds, after which a silent browser fails the test
OPTIONS = [
    "--headless",
    "--no-sandbox",  # It cannot start in a container otherwise, and opens only the tests' files.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
NO_BUS = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SYSTEM", "SESSION")}


class Browser:
    def __init__(self, program, profile):
        (commands, self._out), (self._in, answers) = os.pipe(), os.pipe()
        # Chromium reads descriptor 3 and writes 4, so the sources must be neither.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, answers)]
        actions = [(os.POSIX_SPAWN_DUP2, end, 3 + i) for i, end in enumerate(ends)]
        arguments = [program, *OPTIONS, f"--user-data-dir={profile}"]
        self._pid = os.posix_spawn(
            program, arguments, os.environ | NO_BUS, file_actions=actions, setpgroup=0
        )
        for end in commands, answers, *ends:
            os.close(end)
        self._unread, self._session, self.events = b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")
        self.call("Network.enable")

    def close(self):
        os.killpg(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        os.close(self._in)
        os.close(self._out)

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._in], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self._in, 1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, **parameters):
        command = {"id": 1, "method": method, "params": parameters} | self._session
        os.write(self._out, json.dumps(command).encode() + b"\0")
        while "id" not in (message := self._receive()):
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def wait_for(self, method, count=1):
        while len(self.heard(method)) < count:
            self.events.append(self._receive())

    def open(self, path, width=900, scheme="light"):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        self.wait_for("Page.loadEventFired")
        return self

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map(e => {expression})")

    def text(self, selector):
        (only,) = self.each(selector)
        return only

    def table(self, section):
        return self.each(f"{section} tbody tr", "[...e.cells].map(cell => cell.textContent)")
