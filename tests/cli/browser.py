"""Headless Chromium, driven over its debugging pipe with the standard library alone."""
import base64
import json
import os
import shutil
import subprocess
import tempfile

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe"]


class Browser:
    """`events` collects all that the page reports: requests, console messages, exceptions."""

    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium reads commands on descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", PROGRAM, *flags,
             f"--user-data-dir={self.profile.name}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.events, self.pending, self.calls, self.session = [], b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        return self

    def __exit__(self, *_):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate(timeout=60)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.pending:
            more = self.process.stdout.read1()
            if not more:
                raise RuntimeError("Chromium ended")
            self.pending += more
        message, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(message)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.calls:
            pass
        return answer["result"]

    def open(self, path, width=1200, dark=False, media="screen", scripts=True):
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media=media, features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression,
                         returnByValue=True)["result"].get("value")

    def pass_frame(self):
        """Scrolling and the wheel take effect only with the next frame."""
        self.call("Runtime.evaluate", awaitPromise=True, expression="""new Promise(done =>
            requestAnimationFrame(() => requestAnimationFrame(done)))""")

    def mouse(self, selector, *actions):
        """Moves the real pointer to the middle of an element, then presses or releases."""
        x, y = self.evaluate(f"""(e => {{ e.scrollIntoView({{block: "center"}});
            const r = e.getBoundingClientRect(); return [r.x + r.width / 2, r.y + r.height / 2];
        }})(document.querySelector({json.dumps(selector)}))""")
        self.pass_frame()
        for action in ("mouseMoved", *actions):
            self.call("Input.dispatchMouseEvent", type=action, x=x, y=y, clickCount=1,
                      button="none" if action == "mouseMoved" else "left")
        return x, y

    def press(self, key, modifiers=0):
        for action in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=action, key=key, modifiers=modifiers)

    def download(self, selector, folder):
        """Clicks an element, and gives the file that the browser then saves."""
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder),
                  eventsEnabled=True)
        self.events.clear()
        self.mouse(selector, "mousePressed", "mouseReleased")
        while all(e["state"] == "inProgress" for e in self.seen("Browser.downloadProgress")):
            self.receive()
        return folder / self.seen("Browser.downloadWillBegin")[0]["suggestedFilename"]

    def screenshot(self, path):
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        shot = self.call("Page.captureScreenshot", captureBeyondViewport=True,
                         clip={**size, "scale": 1})
        path.write_bytes(base64.b64decode(shot["data"]))
