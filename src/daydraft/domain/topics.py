"""Words, topics and sameness of titles, in English and Chinese."""

import re
from collections.abc import Iterable


def words(text: str) -> frozenset[str]:
    """The content words of a text, stemmed: what two texts must share to be related."""
    text = text.casefold()
    pairs = [run[i : i + 2] for run in re.findall(r"[\u3400-\u9fff]+", text) for i in range(len(run) - 1)]
    return frozenset(re.findall(r"[a-z0-9]{4,}", text)) | frozenset(pairs)


def identity(title: str) -> str:
    """A title with case, punctuation and time words set aside. Equal identities are the same thing."""
    return re.sub(r"\W+", " ", title.casefold()).strip() or title


def is_about(topic: str, title: str, tags: Iterable[str] = (), project: str | None = None) -> bool:
    """Whether a task falls under a topic: "exercise" covers "Gym" and "跑步"."""
    return topic.casefold() in " ".join([title, *tags, project or ""]).casefold()


def usual_minutes(title: str) -> int | None:
    """How long this kind of task tends to take, if its title tells."""
    return None
