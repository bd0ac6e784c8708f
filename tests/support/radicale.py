"""A real Radicale on loopback, and what another of its clients would do."""

import base64
import http.client
import logging
import uuid
from pathlib import Path
from urllib.parse import quote

import radicale
import radicale.config

from tests.support.loopback import Loopback
from tests.support.sources import calendar

USER, PASSWORD = "ann@example.org", "open sesame"


class Radicale(Loopback):
    def __init__(self, folder):
        self.folder = Path(folder)
        (users := self.folder / "users").write_text(f"{USER}:{PASSWORD}\n")
        settings = radicale.config.load()
        auth = {
            "type": "htpasswd",
            "htpasswd_filename": str(users),
            "htpasswd_encryption": "plain",
            "delay": "0",
        }
        storage = {"filesystem_folder": str(self.folder / "data"), "filesystem_fsync": "False"}
        settings.update({"auth": auth, "storage": storage}, "tests")
        logging.getLogger("radicale").setLevel(logging.CRITICAL)
        super().__init__(radicale.Application(settings))
        self.environ = {"DAYDRAFT_CALDAV_PASSWORD": PASSWORD}

    def new_calendar(self):
        return Calendar(self, f"/{USER}/{uuid.uuid4().hex[:8]}/")


class Calendar:
    def __init__(self, server, path):
        self.server, self.path, self.environ = server, path, server.environ
        self.target = f"caldav+http://{USER}@{server.host}{path}"
        self.folder = server.folder / "data/collection-root" / path.strip("/")
        self._request("MKCALENDAR", "")

    def put(self, name, *components):
        """A component is its lines joined by |, as `calendar` takes them."""
        self.put_text(name, calendar(*components))

    def put_text(self, name, text):
        self._request("PUT", f"{name}.ics", text)

    def todo(self, name, more="", uid=None):
        self.put(name, vtodo(name, more, uid))

    def delete(self, name):
        self._request("DELETE", f"{name}.ics" if name else "")

    def index(self):
        """Let the server read files that were put into its folder, which takes it long."""
        self._request("PROPFIND", "")

    def texts(self):
        """By name, each item as the server has stored it, unfolded."""
        return {path.stem: path.read_text().replace("\n ", "") for path in self.folder.glob("*.ics")}

    def _request(self, method, name, body=""):
        credentials = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        connection = http.client.HTTPConnection(self.server.host)
        fault, self.server.fault = self.server.fault, None
        try:
            connection.request(
                method,
                quote(self.path + name, "/@"),
                body.encode(),
                {"Authorization": f"Basic {credentials}"},
            )
            assert connection.getresponse().status < 300
        finally:
            self.server.fault = fault
            connection.close()


def vtodo(title, more="", uid=None):
    return "|".join(filter(None, ["BEGIN:VTODO", f"UID:{uid or title}|SUMMARY:{title}", more, "END:VTODO"]))
