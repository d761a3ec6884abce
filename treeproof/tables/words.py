"""When two pieces of typed text are the same word."""

import unicodedata
from collections.abc import Iterable

INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))


def tidy(text: str) -> str:
    """Drop what nobody can see: padding, kinds of space, and how an accent is stored."""
    return unicodedata.normalize("NFC", " ".join(text.translate(INVISIBLE).split()))


def loose(text: str) -> str:
    """Also drop what people vary without meaning to: case, width and a final period."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().rstrip(".")


class Vocabulary:
    """Finds a word among known ones: as it is written, or else loosely."""

    def __init__(self, words: Iterable[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for position, word in enumerate(words):
            self._exact.setdefault(word, []).append(position)
            self._loose.setdefault(loose(word), []).append(position)

    def positions(self, word: str) -> list[int]:
        return self._exact.get(tidy(word)) or self._loose.get(loose(word), [])
