"""A stand-in for a JATOS server, on loopback. It has only the calls that our pages make.

It speaks JATOS's own protocol, and keeps these of its rules, as in the source of 3.8.1 and 3.10:
- A study that another lab has imported is refused.
- A General Single link opens once in a browser. With `allowPreview`, it opens until the run ends.
- Each load of the page starts a component result, and each upload replaces that result's data.
- A run that has ended is refused its start, its uploads and its batch channel.
- A change to the batch session is refused unless it follows the latest version.
- jatos.js calls `onLoad` even if the start or the channel was refused. The session is then empty.
- `endStudyWithoutRedirect` exists from 3.9.7 on. Requests are sent in turn.

To use JATOS's own scripts in place of CLIENT, set JATOS_SCRIPTS to the folder
modules/publix/public/javascripts of its source.
"""

import base64
import hashlib
import json
import os
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

MAX_DATA = 5_000_000
CLIENT = """
const jatos = (() => {
  const run = location.pathname.split("/")[2], waiting = new Map();
  let session = {}, version, channel, requests = Promise.resolve(), patches = 0;
  function send(path, options) {
    const sent = requests.then(() => fetch(path, options));
    requests = sent.catch(() => {});
    return sent.then((answer) => (answer.ok ? answer : Promise.reject(answer.statusText)));
  }
  const open = () => new Promise((opened, refused) => {
    channel = new WebSocket(`ws://${location.host}/publix/${run}/batch/open`);
    channel.onclose = () => ((session = {}), refused());
    channel.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      session = message.data ?? session;
      for (const { path, value } of message.patches ?? []) session[path.slice(1)] = value;
      version = message.version ?? version;
      waiting.get(message.id)?.(message.action === "SESSION_ACK");
      opened();
    };
  });
  const add = (path, value) => new Promise((accepted, refused) => {
    if (channel?.readyState !== WebSocket.OPEN || waiting.size) return refused();
    const id = patches++;
    waiting.set(id, (ok) => (waiting.clear(), (ok ? accepted : refused)()));
    const changes = { patches: [{ op: "add", path, value }], version, versioning: true };
    channel.send(JSON.stringify({ action: "SESSION", id, ...changes }));
  });
  const loaded = send("initData").then((answer) => answer.json())
    .then((data) => ((jatos.urlQueryParameters = data.urlQueryParameters), open())).catch(() => {});
  const cookie = document.cookie.split("; ").find((each) => each.includes(`Uuid=${run}`));
  const end = (successful) => send(`../end?successful=${successful}`);
  return {
    ...Object.fromEntries(new URLSearchParams(cookie?.slice(cookie.indexOf("=") + 1))),
    onLoad: (start) => loaded.then(start),
    batchSession: { getAll: () => structuredClone(session), add },
    submitResultData: (body) => send("resultData", { method: "PUT", body }),
    endStudy: () => requests.then(() => (location.href = "../end")),
    endStudyAjax: end,
    ...(IS_RECENT && { endStudyWithoutRedirect: end }),
  };
})();
"""


@dataclass
class Run:
    worker_type: str
    query: dict
    results: list = field(default_factory=list)
    """The data of each load of the page."""
    successful: bool | None = None
    """None until it has ended."""
    channel: object = None


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.owners, self.runs, self.session, self.version = {}, [], {}, 1
        self.lock, self.release = threading.RLock(), (3, 8, 1)
        self.refuses, self.seconds_ahead = set(), 0
        """The last parts of the addresses that fail, such as `resultData` or `open`."""
        self.uploads_pass = threading.Event()
        self.uploads_pass.set()

    def import_study(self, archive, lab="ours"):
        with zipfile.ZipFile(archive) as opened:
            (properties,) = [name for name in opened.namelist() if name.endswith(".jas")]
            study = json.loads(opened.read(properties))["data"]
            for part in (study, *study["componentList"]):
                if self.owners.setdefault(part["uuid"], lab) != lab:
                    raise PermissionError("The study already exists, and you are not a member.")
            folder = f"{study['dirName']}/"
            self.assets = {n.removeprefix(folder): opened.read(n) for n in opened.namelist()}
        self.study = study

    def link(self, worker_type="GeneralSingle", **query):
        return f"{self.address}/publix/{worker_type}?{urlencode(query)}"

    def script(self, name):
        if folder := os.environ.get("JATOS_SCRIPTS"):
            return Path(folder, name).read_bytes()
        return CLIENT.replace("IS_RECENT", json.dumps(self.release >= (3, 9, 7))).encode()

    def patch(self, message, sender):
        if message["version"] != self.version:
            sender.push(action="SESSION_FAIL", id=message["id"], version=self.version)
            return
        self.version += 1
        self.session |= {each["path"][1:]: each["value"] for each in message["patches"]}
        for run in self.runs:
            if run.channel:
                run.channel.push(action="SESSION", patches=message["patches"], version=self.version)
        sender.push(action="SESSION_ACK", id=message["id"], version=self.version)

    @property
    def people(self):
        """The batch session's entries for participants."""
        with self.lock:
            return [each for each in self.session.values() if isinstance(each, dict)]

    @property
    def results(self):
        return [data for run in self.runs for data in run.results]

    def export(self, path):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("metadata.json", '{"data": []}')
            for number, run in enumerate(self.runs, start=1):
                for load, data in enumerate(run.results, start=100 * number):
                    archive.writestr(f"study_result_{number}/comp-result_{load}/data.txt", data)
        return path

    def handle_error(self, *_):
        """A page that is closed breaks off its requests."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        query, parts = dict(parse_qsl(address.query)), address.path.split("/")[2:]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not parts:
            return self.reply(b"Done")
        if len(parts) == 1:
            return self.open_link(parts[0], query)
        number, call = int(parts[0].removeprefix("run-")), parts[-1]
        run = server.runs[number]
        if call == "jatos.js" or "jatos-publix" in parts:
            return self.reply(server.script(call), "text/javascript")
        if asset := server.assets.get("/".join(parts[2:])):
            return self.reply(asset, guess_type(call)[0])
        if call in server.refuses or run.successful is not None:
            return self.reply(b"Refused", status=403)
        if call == "start":
            return self.start_component(number, run)
        if call == "open":
            return self.serve_channel(run)
        if call == "initData":
            empty = {f"{part}Properties": {} for part in ("batch", "study")}
            data = {"componentProperties": {"reloadable": True}, "componentList": [], **empty}
            data |= {"studySessionData": "{}", "urlQueryParameters": run.query}
            return self.reply(json.dumps(data).encode(), "application/json")
        if call == "resultData":
            server.uploads_pass.wait()
            if len(body) > MAX_DATA:
                return self.reply(b"Too large", status=413)
            run.results[-1] = body.decode()
        if call == "end":
            run.successful = query.get("successful") != "false"
        return self.reply(b"")

    do_PUT = do_POST = do_GET

    def open_link(self, worker_type, query):
        server, cookie = self.server, SimpleCookie(self.headers.get("Cookie", ""))
        with server.lock:
            if worker_type == "GeneralSingle" and "single" in cookie:
                number = int(cookie["single"].value)
                if server.runs[number].successful is not None or not server.study["allowPreview"]:
                    return self.reply(b"Study can be done only once.", status=403)
                server.runs[number].query = query
            else:
                number = len(server.runs)
                server.runs.append(Run(worker_type, query))
        # JATOS gives the page no query. This one only spares the tests from waiting.
        headers = {"Location": f"/publix/run-{number}/component/start?speed=1000"}
        if worker_type == "GeneralSingle":
            headers["Set-Cookie"] = f"single={number}; Path=/"
        return self.reply(b"", status=303, headers=headers)

    def start_component(self, number, run):
        run.results.append("")
        ids = {"studyResultUuid": f"run-{number}", "workerType": run.worker_type, "batchId": 1}
        ids |= {"workerId": number, "studyResultId": number, "urlBasePath": "/"}
        page = self.server.assets[self.server.study["componentList"][0]["htmlFilePath"]]
        self.reply(page, headers={"Set-Cookie": f"JATOS_IDS_{number}={urlencode(ids)}; Path=/"})

    def serve_channel(self, run):
        """A WebSocket (RFC 6455), for short text messages."""
        server = self.server
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept}
        self.reply(b"", status=101, headers=upgrade)
        with server.lock:
            if run.channel:
                run.channel.push(action="CLOSED")
            run.channel, self.close_connection = self, True
            self.push(action="OPENED", data=server.session, version=server.version)
        while (head := self.rfile.read(2))[:1] == b"\x81":
            size = head[1] - 128 if head[1] < 254 else int.from_bytes(self.rfile.read(2))
            mask, masked = self.rfile.read(4), self.rfile.read(size)
            message = json.loads(bytes(byte ^ mask[n % 4] for n, byte in enumerate(masked)))
            with server.lock:
                if "heartbeat" in message:
                    self.push(heartbeat="pong")
                else:
                    server.patch(message, self)

    def push(self, **message):
        text = json.dumps(message).encode()
        size = bytes([len(text)]) if len(text) < 126 else b"\x7e" + len(text).to_bytes(2)
        with suppress(OSError, ValueError):  # its page has gone
            self.wfile.write(b"\x81" + size + text)

    def reply(self, content, kind="text/html", status=200, headers=None):
        self.send_response(status)
        usual = {"Content-Type": kind, "Content-Length": len(content)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def date_time_string(self, timestamp=None):
        return super().date_time_string(time.time() + self.server.seconds_ahead)

    def log_message(self, *_):
        pass


@contextmanager
def serving(archive):
    with StandIn() as server:
        server.import_study(archive)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.uploads_pass.set()
            server.shutdown()
