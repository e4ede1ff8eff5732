"""A loopback stand-in for the services that readinglist talks to, reached through READINGLIST_MIRROR.

A repository's state is the last word of its name: `quill/tides-gone` is missing, and any other name is live.
"""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

CHALLENGE = "<!DOCTYPE html><html><head><title>Just a moment...</title></head></html>"
PLACEHOLDER = ["README.md", "LICENSE", ".gitignore", "teaser.png"]


@dataclass
class Request:
    method: str
    host: str
    path: str
    query: dict
    headers: object
    body: bytes
    time: float


@dataclass
class Answer:
    status: int = 200
    body: object = "<html>A page.</html>"
    headers: dict = field(default_factory=dict)
    stall: float = 0  # seconds before answering
    drip: float = 0  # seconds between the body's bytes
    cut: bool = False  # promise more bytes than are sent


def redirect(location, status=301):
    return Answer(status, "", {"Location": location})


class StandIn:
    def __init__(self, delay=0.0, states=None):
        self.delay = delay
        self.states = states or {}  # for names that do not say their state
        self.routes = {}  # "host/path" -> an Answer, a list of them to give in turn, or a function of the request
        self.requests = []
        self.guest_quota, self.token = 60, "good-token"
        self.bytes_sent = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, host):
        return [request for request in self.requests if request.host == host]

    def state(self, name):
        return self.states.get(name, name.rpartition("-")[2])

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            route = self.routes.get(request.host + request.path, self.routes.get(request.host))
            if isinstance(route, list):
                return route.pop(0) if len(route) > 1 else route[0]
            if route is None:
                name = "_" + request.host.replace(".", "_")
                return getattr(self, name, lambda request: Answer(404, "Not found"))(request)
        return route(request) if callable(route) else route

    def _api_github_com(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if (token and token != self.token) or (request.path == "/graphql" and not token):
            return Answer(401, {"message": "Bad credentials"})
        if request.path == "/graphql":
            return self._graphql(json.loads(request.body)["query"])
        headers = {"x-ratelimit-reset": "1900000000"}
        if not token:
            self.guest_quota -= 1
            headers["x-ratelimit-remaining"] = str(max(self.guest_quota, 0))
            if self.guest_quota < 0:
                return Answer(403, {"message": "API rate limit exceeded"}, headers)
        answer = self._rest(request.path)
        answer.headers |= headers
        return answer

    def _rest(self, path):
        kind, owner, name, *rest = path.strip("/").split("/")
        state = self.state(name)
        if state == "renamed" and kind == "repos":
            return redirect(f"https://api.github.com/repositories/{owner}/{name}")
        if state == "gone" or (rest and state == "nocommits"):
            return Answer(404, {"message": "Not Found"})
        if state == "dmca":
            return Answer(451, {"message": "Repository access blocked", "block": {"reason": "dmca"}})
        if rest:
            return Answer(200, [{"name": file, "type": "file"} for file in self._files(state)])
        language = None if state in ("nocommits", "placeholder", "dataonly") else "Python"
        return Answer(200, {"full_name": self._now(owner, name), "archived": state == "archived", "language": language})

    def _now(self, owner, name):
        return f"{owner}/{name.removesuffix('-renamed')}-new" if self.state(name) == "renamed" else f"{owner}/{name}"

    def _files(self, state):
        return {"placeholder": PLACEHOLDER, "dataonly": ["README.md", "data.csv"]}.get(state, ["README.md", "train.py"])

    def _graphql(self, query):
        data, errors = {}, []
        for alias, owner, name in re.findall(r'(\w+): repository\(owner: "(.*?)", name: "(.*?)"\)', query):
            state = self.state(name)
            if state in ("gone", "dmca"):
                data[alias] = None
                errors.append({"type": "NOT_FOUND", "path": [alias], "message": "Could not resolve"})
                continue
            data[alias] = {
                "nameWithOwner": self._now(owner, name),
                "isArchived": state == "archived",
                "isEmpty": state == "nocommits",
                "object": None if state == "nocommits" else {"entries": [{"name": n} for n in self._files(state)]},
            }
        return Answer(200, {"data": data} | ({"errors": errors} if errors else {}))

    def _github_com(self, request):
        owner, name, *rest = [*request.path.strip("/").split("/"), ""]
        state = self.state(name or owner)
        if state == "renamed":
            return redirect(f"https://github.com/{self._now(owner, name)}/{'/'.join(rest)}".rstrip("/"))
        return Answer(404 if "missing" in rest else {"gone": 404, "dmca": 451, "limited": 429}.get(state, 200))

    def _anonymous_4open_science(self, request):
        found = re.fullmatch(r"/api/(repo|pr|gist)/([^/]+)/(options|files|file/.*)", request.path)
        if not found:  # the pages say the same whatever the repository's state
            return (
                Answer()
                if "text/html" in request.headers.get("Accept", "")
                else Answer(401, {"error": "not_connected"})
            )
        kind, state = found[1], self.state(found[2])
        failures = {
            "expired": (410, "repository_expired"),
            "gone": (404, "repo_not_found" if kind == "repo" else "pull_request_not_found"),
            "preparing": (425, "repository_not_ready") if kind == "repo" else (404, "pull_request_not_ready"),
            "unreadable": (404, "branch_not_found"),
        }
        if state in failures:
            return Answer(failures[state][0], {"error": failures[state][1]})
        if state == "limited":
            return Answer(429, "Too many requests", {"RateLimit-Reset": "900"})
        if found[3] == "options":
            target = {"redirects": "https://github.com/quill/tides", "dangles": "https://github.com/quill/tides-gone"}
            return Answer(200, {"url": target.get(state), "hasWebsite": state != "nosite"})
        if found[3] == "files":
            return Answer(200, [{"name": "README.md", "path": "", "size": 5}, {"name": "src", "path": ""}])
        return Answer(200, "# Hi") if found[3] == "file/README.md" else Answer(404, {"error": "file_not_found"})

    def _huggingface_co(self, request):
        _, _, kind, owner, name = request.path.split("/")
        state = self.state(name)
        if state == "renamed":
            return redirect(f"/api/{kind}/{self._now(owner, name)}", 307)
        if state in ("gone", "locked"):
            return Answer(
                401, {"error": "Invalid"}, {"X-Error-Code": "RepoNotFound" if state == "gone" else "GatedRepo"}
            )
        files = [{"rfilename": file} for file in self._files(state)]
        stage = "RUNTIME_ERROR" if state == "broken" else "RUNNING"
        gated = "manual" if state == "gated" else False
        return Answer(200, {"id": f"{owner}/{name}", "gated": gated, "siblings": files, "runtime": {"stage": stage}})

    def _gitlab_com(self, request):
        path = unquote(request.path)
        if not path.startswith("/api/"):
            if path == "/users/sign_in":
                return Answer(503, CHALLENGE)
            return redirect("https://gitlab.com/users/sign_in", 302) if "-gone" in path else Answer()
        owner, _, name = path.removeprefix("/api/v4/projects/").rpartition("/")
        state = self.state(name)
        if state == "renamed":
            return redirect(f"https://gitlab.com/api/v4/projects/{self._now(owner, name)}")
        if state == "gone":
            return Answer(404, {"message": "404 Project Not Found"})
        return Answer(200, {"path_with_namespace": f"{owner}/{name}", "empty_repo": state == "nocommits"})

    def _archive_org(self, request):
        return Answer(200, {"archived_snapshots": {}})

    def _example_org(self, request):
        return Answer()

    def _api2_openreview_net(self, request):
        if request.path == "/notes/search":
            return Answer(200, {"notes": [], "count": 0})
        return Answer(403, {"name": "ChallengeRequiredError", "status": 403})

    def _api_openalex_org(self, request):
        if len(request.query.get("search.semantic", "")) > 1500:
            return Answer(400, {"error": "Search query too long"})
        return Answer(200, {"meta": {}, "results": []})

    def _export_arxiv_org(self, request):
        return Answer(200, '<feed xmlns="http://www.w3.org/2005/Atom"></feed>')


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):  # clients hang up on large and slow bodies
            super().handle_error(request, address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        standin, parts = self.server.standin, urlsplit(self.path)
        host, _, path = parts.path[1:].partition("/")
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(parts.query))
        answer = standin.answer(Request(self.command, host, f"/{path}", query, self.headers, sent, time.monotonic()))
        time.sleep(standin.delay + answer.stall)
        body = json.dumps(answer.body) if isinstance(answer.body, dict | list) else answer.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body) + 100 * answer.cut))
        self.end_headers()
        self.close_connection |= answer.cut
        step = 1 if answer.drip else 2**16
        for start in range(0, len(body) if self.command != "HEAD" else 0, step):
            self.wfile.write(body[start : start + step])
            standin.bytes_sent += step
            time.sleep(answer.drip)

    do_HEAD = do_POST = do_GET

    def log_message(self, *arguments):
        pass
