"""A Hugging Face Hub on loopback, for the real client to talk to."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ROUTES = {
    "tree": re.compile(r"/api/models/(?P<name>[^/]+/[^/]+)/tree/(?P<revision>[^/]+)"),
    "info": re.compile(r"/api/models/(?P<name>[^/]+/[^/]+)(/revision/(?P<revision>[^/]+))?"),
    "file": re.compile(r"/(?P<name>[^/]+/[^/]+)/resolve/(?P<revision>[^/]+)/(?P<path>.+)"),
}


class Hub:
    def __init__(self):
        self.address = None
        self.commits = {}
        self.main = {}
        self.main_only = False
        """As a mirror may, list a model only by its branch."""
        self.requests = []
        self.fault = lambda kind, path: None
        """Gives the status with which a request fails, if it does."""

    def upload(self, name, folder, commit):
        files = (path for path in folder.rglob("*") if path.is_file())
        self.commits[name, commit] = {
            path.relative_to(folder).as_posix(): path.read_bytes() for path in files
        }
        self.main[name] = commit

    def answer(self, url):
        """The status, headers and body."""
        matches = ((kind, route.fullmatch(url.partition("?")[0])) for kind, route in _ROUTES.items())
        kind, found = next(((kind, found.groupdict()) for kind, found in matches if found), (None, {}))
        name, revision, path = found.get("name"), found.get("revision") or "main", found.get("path")
        if kind:
            self.requests.append((kind, revision))
        if name not in self.main:
            return 404, {"X-Error-Code": "RepoNotFound"}, b""
        if status := self.fault(kind, path):
            return status, {}, b""
        commit = self.main[name] if revision == "main" else revision
        files = self.commits.get((name, commit))
        if files is None or (self.main_only and kind == "info" and revision != "main"):
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        if kind == "file":
            return 200, {"X-Repo-Commit": commit, "ETag": f'"{_digest(files[path])}"'}, files[path]
        if kind == "tree":
            listing = [
                {"type": "file", "path": p, "size": len(b), "oid": _digest(b)} for p, b in files.items()
            ]
        else:
            listing = {"id": name, "sha": commit, "siblings": [{"rfilename": path} for path in files]}
        return 200, {}, json.dumps(listing).encode()


def _digest(content):
    return hashlib.sha1(content).hexdigest()


@contextmanager
def running_hub(monkeypatch, cache):
    """A `Hub` that this process's client uses, with `cache` as the client's cache."""
    hub = Hub()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = hub.answer(self.path)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        hub.address = f"http://127.0.0.1:{server.server_port}"
        template = hub.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", hub.address)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            server.shutdown()
