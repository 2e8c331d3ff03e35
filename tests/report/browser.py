"""Headless Chromium, for the checks of the pages."""

import json
import subprocess
import time


class Browser:
    """One tab, driven over the DevTools protocol on a pair of pipes."""

    def __init__(self, folder):
        # Without --allow-pre-commit-input, Chromium drops keys and clicks until it has drawn a new page.
        command = (
            "exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
            f'--window-size=1250,900 --remote-debugging-pipe --user-data-dir="{folder}/profile" '
            "--allow-pre-commit-input 3<&0 4>&1 >/dev/null 2>&1"
        )
        self.process = subprocess.Popen(
            command, shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.unread, self.session, self.count, self.faults, self.asked = b"", {}, 0, [], 0
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=f"{folder}/saved")
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Runtime.enable")
        self.call("Page.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def send(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        return self.count

    def call(self, method, **params):
        number = self.send(method, **params)
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read(1 << 16)
                assert more, "Chromium has ended"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("id") == number:
                return message["result"]
            if message.get("method") == "Runtime.exceptionThrown":
                self.faults.append(message["params"])
            if message.get("method") == "Page.javascriptDialogOpening":
                self.asked += 1
                self.send("Page.handleJavaScriptDialog", accept=True)

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def text(self, selector):
        return self.value(f"document.querySelector('{selector}').textContent")

    def open(self, page):
        self.value("document.body.removeAttribute('data-ready')")
        self.call("Page.navigate", url=page.as_uri())
        wait_until(lambda: self.faults or self.value("document.body?.hasAttribute('data-ready')"))
        assert not self.faults, self.faults

    def press(self, *keys, shift=False):
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, modifiers=8 * shift)

    def drag(self, selector, start, end):
        """Between two places given as shares of the element's box."""
        box = self.value(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            x, y = box["x"] + x * box["width"], box["y"] + y * box["height"]
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=1, clickCount=1)


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
