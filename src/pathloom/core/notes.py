"""What a run tells its user: what it read, what it assumed and what it set aside."""

import logging
from dataclasses import dataclass, field

logger = logging.getLogger("pathloom")


@dataclass(frozen=True)
class Note:
    text: str
    warning: bool = False
    private: str = ""  # names samples, so it stays out of reports, which get passed around

    def __str__(self) -> str:
        return f"{self.text} ({self.private})" if self.private else self.text


@dataclass
class Notes:
    """Collects notes, and logs each as it comes so that a long run speaks before it ends."""

    entries: list[Note] = field(default_factory=list)
    aloud: bool = True

    def say(self, text: str, private: str = "") -> None:
        self.add(Note(text, False, private))

    def warn(self, text: str, private: str = "") -> None:
        self.add(Note(text, True, private))

    def add(self, note: Note) -> None:
        self.entries.append(note)
        if self.aloud:
            logger.log(logging.WARNING if note.warning else logging.INFO, "%s", note)
