"""Finding tasks by their words, in a whole context or in a snapshot alike."""

import datetime as dt
import heapq
from collections.abc import Iterable

from daydraft.domain.models.lookups import SearchTasks
from daydraft.domain.models.tasks import Task
from daydraft.domain.text.topics import is_about, stem, synonyms, topic_named, words

MOST_FOUND = 15
_MOST_TERMS = 20


def search(tasks: Iterable[tuple[str, Task]], query: SearchTasks) -> list[str]:
    """Return the keys of the best matches. Open tasks come before closed ones that match as well."""
    text = query.query.casefold()
    pieces = text.replace(",", " ").split()[:_MOST_TERMS]
    terms = {*(stem(piece) for piece in pieces if words(piece) or len(pieces) == 1 or not piece.isascii())}
    terms |= set(sorted(words(text))[:_MOST_TERMS])
    topics = {*filter(topic_named, pieces), *(word for word, _ in synonyms(text))}

    def score(task: Task) -> float:
        own = " ".join([task.title, *task.tags, task.project or ""]).casefold()
        hits = sum(term in own for term in terms) + 3 * (text in own or text == task.id.casefold())
        return hits or 0.5 * any(is_about(topic, own) for topic in topics)

    def order(entry: tuple[float, str, Task]) -> tuple[object, ...]:
        points, key, task = entry
        first = {
            "match": -points,
            "due": (task.due or dt.date.max).toordinal(),
            "postponed": -task.postponed,
            "oldest": (task.created_on or dt.date.max).toordinal(),
        }[query.sort]
        return first, not task.is_open, len(task.title), key

    wanted = ((key, task) for key, task in tasks if task.is_open or (text and query.sort == "match"))
    found = ((points, key, task) for key, task in wanted if (points := score(task) if text else 1))
    return [key for _, key, _ in heapq.nsmallest(MOST_FOUND, found, key=order)]
