"""The API calls behind `sixtyfive bot submit`."""

import time
from typing import Any

import click
import requests

WAIT_SECONDS = 600
ANSWER_SECONDS = 120


class Site:
    def __init__(self, address: str, token: str) -> None:
        if not address.startswith(("http://", "https://")):
            raise click.UsageError(f"--site must start with http:// or https://, not {address!r}.")
        self.address = address.rstrip("/").removesuffix("/api/v1")
        self._token = token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise click.UsageError("--token is not an API token. Copy it again.")

    def upload(self, name: str, filename: str, data: bytes) -> dict[str, Any]:
        """Send a bot, and return its new version, which the site has yet to check."""
        return self._call("POST", "bots/", data={"name": name}, files={"file": (filename, data)})

    def submit(self, contest: int, name: str | None, filename: str, data: bytes) -> dict[str, Any]:
        """Send a bot to a contest, and return its new version, which the site has yet to check."""
        route, fields = f"tournaments/{contest}/submissions/", {"name": name} if name else {}
        return self._call("POST", route, data=fields, files={"file": (filename, data)})

    def await_verdict(self, version: dict[str, Any]) -> dict[str, Any]:
        """Read the version again until the site has checked it, or for ten minutes."""
        deadline = time.monotonic() + WAIT_SECONDS
        while version["status"] == "checking" and time.monotonic() < deadline:
            time.sleep(0.5)
            version = self._call("GET", f"bots/{version['id']}/")
        return version

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Add the token. As a plain header, it would lose to a password in the user's .netrc."""
        request.headers["Authorization"] = f"Token {self._token}"
        return request

    def _call(self, method: str, route: str, **body: Any) -> dict[str, Any]:
        url = f"{self.address}/api/v1/{route}"
        try:
            response = requests.request(
                method, url, auth=self._sign, timeout=ANSWER_SECONDS, **body
            )
        except (OSError, ValueError) as error:
            raise click.ClickException(
                f"Could not reach {self.address}: {_first_cause(error)}"
            ) from None
        answer = _json_object(response)
        if not response.ok:
            reasons = _reasons(answer) or response.reason
            if response.status_code == 404 and route.startswith("tournaments/"):
                reasons = "it has no contest with that number. Check --contest and --site."
            elif response.status_code == 404 and method == "POST":
                reasons = "it takes no uploads. Give --site the address of the site's home page."
            raise click.ClickException(
                f"{self.address} refused ({response.status_code}): {reasons}"
            )
        if not {"id", "name", "version", "status", "message"} <= answer.keys():
            raise click.ClickException(
                f"{response.url} did not answer with a bot. Is --site right?"
            )
        return answer


def _first_cause(error: BaseException) -> BaseException:
    """The error at the bottom of the chain, such as "Connection refused"."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error


def _json_object(response: requests.Response) -> dict[str, Any]:
    """The response's JSON object, or an empty one if it holds anything else."""
    try:
        value = response.json()
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _reasons(errors: dict[str, Any]) -> str:
    """The API's errors as one line, each after the name of its field."""
    parts = []
    for field, messages in errors.items():
        text = " ".join(map(str, messages)) if isinstance(messages, list) else str(messages)
        parts.append(text if field == "detail" else f"{field}: {text}")
    return " ".join(parts)
