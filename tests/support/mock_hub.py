"""As much of the Hub as the real client needs to push and to load, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_madeUpForTheTests"
_REPO = r"(?P<repo>[\w.-]+/[\w.-]+)"


@contextmanager
def serving(handler, **state):
    """A server on a free port of loopback, with its `url` and `state` as attributes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(state, url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Responder(BaseHTTPRequestHandler):
    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reply(self, content, status=200, **headers):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content_Length": len(content), "Content_Type": "application/json"} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class Repository:
    def __init__(self, private):
        self.private, self.commits, self.branches = private, {"0" * 40: {}}, {"main": "0" * 40}

    def commit_id(self, revision):
        return self.branches.get(revision, revision)

    def files(self, revision="main"):
        return self.commits[self.commit_id(revision)]


def mock_hub():
    """`faults` maps a pattern of "METHOD path" to the status to answer with, to "page" or to "cut"."""
    return serving(_Hub, repositories={}, large_files={}, requests=[], faults={})


class _Hub(Responder):
    def handle_request(self):
        request = f"{self.command} {unquote(urlsplit(self.path).path)}"
        self.server.requests.append(request)
        fault = next((fault for pattern, fault in self.server.faults.items() if re.search(pattern, request)), None)
        if fault == "cut":
            return self.rfile.read(10) if self.command in ("POST", "PUT") else None
        body = self.body()
        if fault == "page":
            return self.reply(b"<html>Bad gateway</html>", 502, Content_Type="text/html")
        if fault:
            # A careless server repeats what it was sent.
            return self.reply({"error": f"Not with {self.headers['Authorization']}"}, fault)
        if self.command == "POST" and self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials"}, 401)
        for pattern, answer in {
            "POST /api/repos/create": self.create,
            "POST /api/validate-yaml": lambda _: self.reply({}),
            rf"POST /api/\w+/{_REPO}/branch/(?P<revision>.+)": self.branch,
            r"GET /api/.+/auth-check/write": lambda _: self.reply({}),
            r"POST /api/.+/preupload/.+": self.sort_files,
            r"POST /.+/info/lfs/objects/batch": self.ask_for_large_files,
            r"PUT /large/(?P<oid>\w+)": self.store,
            rf"POST /api/\w+/{_REPO}/commit/(?P<revision>.+)": self.commit,
            rf"GET /api/\w+/{_REPO}(/revision/(?P<revision>.+))?": self.describe,
            rf"(GET|HEAD) /{_REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)": self.download,
        }.items():
            if found := re.fullmatch(pattern, request):
                parts = found.groupdict()
                if "repo" in parts and parts["repo"] not in self.server.repositories:
                    return self.reply({}, 404, X_Error_Code="RepoNotFound")
                return answer(body, **parts)
        return self.reply({}, 404, X_Error_Code="EntryNotFound")

    do_GET = do_HEAD = do_POST = do_PUT = handle_request

    def create(self, body):
        asked = json.loads(body)
        repo = f"{asked.get('organization') or 'me'}/{asked['name']}"
        status = 409 if repo in self.server.repositories else 200
        self.server.repositories.setdefault(repo, Repository(bool(asked.get("private") or asked.get("visibility"))))
        self.reply({"url": f"{self.server.url}/{'spaces/' * (asked.get('type') == 'space')}{repo}"}, status)

    def branch(self, _, repo, revision):
        branches = self.server.repositories[repo].branches
        branches.setdefault(revision, branches["main"])
        self.reply({})

    def sort_files(self, body):
        modes = {False: "regular", True: "lfs"}
        files = [{"uploadMode": modes[file["size"] > 50_000], **file} for file in json.loads(body)["files"]]
        self.reply({"files": [file | {"shouldIgnore": False} for file in files]})

    def ask_for_large_files(self, body):
        objects = json.loads(body)["objects"]
        for large in objects:
            large["actions"] = {"upload": {"href": f"{self.server.url}/large/{large['oid']}"}}
        self.reply({"transfer": "basic", "objects": objects})

    def store(self, body, oid):
        self.server.large_files[oid] = body
        self.reply({})

    def commit(self, body, repo, revision):
        repository = self.server.repositories[repo]
        files = dict(repository.files(revision))
        for kind, file in ((line["key"], line["value"]) for line in map(json.loads, body.splitlines())):
            if kind == "file":
                files[file["path"]] = base64.b64decode(file["content"])
            elif kind == "deletedFile":
                del files[file["path"]]
            elif kind == "lfsFile":
                files[file["path"]] = self.server.large_files[file["oid"]]
        commit = repository.branches[revision] = hashlib.sha1(
            body + repository.commit_id(revision).encode()
        ).hexdigest()
        repository.commits[commit] = files
        self.reply({"commitUrl": f"{self.server.url}/{repo}/commit/{commit}", "commitOid": commit})

    def describe(self, _, repo, revision):
        repository, revision = self.server.repositories[repo], revision or "main"
        siblings = [{"rfilename": name} for name in repository.files(revision)]
        self.reply(
            {"id": repo, "sha": repository.commit_id(revision), "private": repository.private, "siblings": siblings}
        )

    def download(self, _, repo, revision, path):
        repository = self.server.repositories[repo]
        content, commit = repository.files(revision).get(path), repository.commit_id(revision)
        if content is None:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)
        return self.reply(content, ETag=f'"{hashlib.sha256(content).hexdigest()}"', X_Repo_Commit=commit)
