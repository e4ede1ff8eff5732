"""Any other URL."""

import re
from urllib.parse import urlsplit

from readinglist import limits
from readinglist.linkcheck.results import unknown
from readinglist.model.links import link_key
from readinglist.model.verdicts import Result
from readinglist.web import Client, Reply

_SIGN_IN = re.compile(r"(?i)/(?:log-?in|sign[-_]?in|sso|auth|challenge|ServiceLogin)\b")
_RESOLVERS = ("doi.org", "hdl.handle.net", "purl.org", "w3id.org")  # a redirect is what they are for


def fetch(client: Client, url: str, follow: bool = True) -> Reply:
    """GET and never HEAD: many servers refuse HEAD, and only a body shows a challenge that comes as 200."""
    return client.get(
        url.partition("#")[0], accept="text/html,*/*", follow=follow, limit=limits.PAGE_BYTES, partial=True
    )


def check(client: Client, url: str) -> Result:
    return judge(url, fetch(client, url))


def judge(url: str, reply: Reply) -> Result:
    if reply.is_challenge or not (reply.status in (404, 410) or 200 <= reply.status < 300):
        return unknown(reply.trouble)
    if reply.status >= 400:
        return Result("dead", f"not found ({reply.status})")
    asked, reached = urlsplit(url), urlsplit(reply.url)
    if link_key(reply.url.partition("#")[0]) == link_key(url.partition("#")[0]):
        return Result("ok", "live")
    if _SIGN_IN.search(reached.path) and not _SIGN_IN.search(asked.path):
        return unknown("it redirects to a sign-in page")
    if _is_home(reached.path) and not reached.query and not _is_home(asked.path) and not _has_own_site(url, reply.url):
        return Result("dead", "it redirects to the site's home page")
    if set(reply.redirects) <= {301, 308} and not (asked.hostname or "").endswith(_RESOLVERS):
        return Result(
            "moved",
            "moved permanently",
            reply.url + (f"#{asked.fragment}" if asked.fragment and not reached.fragment else ""),
        )
    return Result("ok", "live, through a redirect")


def _is_home(path: str) -> bool:
    return bool(re.fullmatch(r"/?(?:index\.\w+|home/?|en/?)?", path))


def _has_own_site(asked: str, reached: str) -> bool:
    """Whether a project's page moved to a domain of its own, where the home page is the project."""
    old, new = urlsplit(asked), urlsplit(reached)
    old_host, new_host = ((parts.hostname or "").removeprefix("www.") for parts in (old, new))
    project = re.sub(r"[^a-z0-9]", "", old.path.strip("/").rpartition("/")[2].lower())
    is_forwarder = old_host.endswith((".github.io", "bit.ly", "tinyurl.com", "t.co", "goo.gl", *_RESOLVERS))
    return old_host != new_host and (is_forwarder or (len(project) > 2 and project in new_host.replace("-", "")))
