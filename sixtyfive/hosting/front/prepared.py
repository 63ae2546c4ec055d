"""Gives the players of an online table the answers that Django made when the last card came."""

from cachetools import TTLCache

from games.online.prepared import PlayResponse, Question
from sixtyfive.hosting.front.bridge import Reply
from sixtyfive.hosting.front.messages import Headers, Scope

_MOST_ANSWERS = 5000
# An answer says how many seconds are left for the next card, so it must not grow old.
_KEPT_SECONDS = 0.5
_OF_ONE_ANSWER = (b"content-length", b"content-encoding", b"content-language", b"set-cookie")


class Prepared:
    def __init__(self) -> None:
        self._answers: TTLCache[Question, tuple[Headers, bytes]]
        self._answers = TTLCache(_MOST_ANSWERS, _KEPT_SECONDS)

    def keep(self, reply: Reply) -> None:
        if not isinstance(reply.response, PlayResponse):
            return
        headers = [header for header in reply.headers if header[0] not in _OF_ONE_ANSWER]
        headers.append((b"cache-control", b"no-store"))
        for question, body in reply.response.prepared.items():
            self._answers[question] = [*headers, (b"content-length", b"%d" % len(body))], body

    def find(self, scope: Scope, headers: dict[bytes, bytes]) -> tuple[Headers, bytes] | None:
        """The headers and body of the answer to this request, if one was prepared."""
        if scope["method"] != "GET" or b"seat-token" not in headers:
            return None
        query, token = scope["query_string"], headers[b"seat-token"]
        return self._answers.get(
            Question(scope["path"], query.decode("latin-1"), token.decode("latin-1"))
        )
