"""The folder that keeps analyses. Each has its record, its inputs and its result, and names no file outside."""

import os
import re
import secrets
import shutil
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException

from pathloom.core.errors import InputError, counted, listed
from pathloom.core.version import __version__
from pathloom.formats.store import command_of

ANALYSIS, INPUTS, RESULT = "analysis.json", "inputs", "result"
ID = re.compile(r"[0-9a-f]{12}")
Verb = Literal["learn", "predict", "integrate", "compare", "fit"]
State = Literal["draft", "waiting", "running", "done", "failed", "cancelled"]


class Rule(BaseModel):
    source: str
    target: str
    rule: Literal["require", "forbid-arrow", "forbid-edge"]


class Analysis(BaseModel):
    format_version: Literal[1] = 1
    pathloom_version: str = __version__
    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    verb: Verb
    title: str = Field(default="", max_length=300)
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    state: State = "draft"
    error: str = ""
    files: dict[str, list[str]] = Field(default={}, description="By role, the names of what was uploaded")
    uses: dict[str, str] = Field(default={}, description="By role, a catalog's name, or the id of an analysis or a map")
    options: dict[str, Any] = {}
    rules: list[Rule] = []
    example: bool = False
    query: list[str] = Field(default=[], description="For an example map, the genes to search it with")

    def particulars(self) -> str:
        """What tells this analysis from others of the same file."""
        parts = [f"{name.replace('_', ' ')} {_short(value)}" for name, value in self.options.items()]
        parts += [f"{role} {_short(names)}" for role, names in self.files.items() if role in ("prior", "reference")]
        parts += [
            f"{role} {'from earlier' if ID.fullmatch(used) else used}"
            for role, used in self.uses.items()
            if role not in ("result", "network")
        ]
        return "; ".join(parts + [counted(len(self.rules), "rule")] * bool(self.rules))


def _short(value: Any) -> str:
    return listed(value, 2) if isinstance(value, list) else "" if value is True else str(value)


def leads_elsewhere(text: str) -> bool:
    path = PureWindowsPath(text)  # it splits at both kinds of slash
    return bool(path.root or ".." in path.parts or "\0" in text or (os.name == "nt" and path.drive))


def refuse_escape(text: str) -> None:
    if leads_elsewhere(text):
        raise InputError(f"'{text}' could name a file outside the workspace. Upload the file instead.")


def upload_name(name: str) -> str:
    """Keep a name as it is, but for what a file system or a shell would take amiss."""
    refuse_escape(name)
    parts = [re.sub(r'^[-.~ ]|[\x00-\x1f<>:"|?*]', "_", part) for part in PureWindowsPath(name).parts]
    if not 0 < len(parts) <= 8 or any(len(part.encode()) > 200 for part in parts):
        raise InputError("The file's name is empty or too long. Rename it.")
    return "/".join(parts)


class Workspace:
    def __init__(self, folder: Path, maps: list[Path] | None = None) -> None:
        self.folder, self._given_maps = folder.resolve(), [path.resolve() for path in maps or ()]
        for path in self._given_maps:
            if command_of(path) != "integrate":
                raise InputError(f"map: {path} is not a folder that integrate made.")
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            (self.folder / "analyses").mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"workspace: cannot write in {folder} ({error.strerror}). Choose another.") from None

    def claimed(self) -> AbstractContextManager[Any]:
        """A second server would run the first one's analyses again."""
        try:
            return FileLock(self.folder / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"workspace: another workbench is using {self.folder}. Open that one, or choose another --workspace."
            ) from None

    def path(self, id: str) -> Path:
        if not ID.fullmatch(id):
            raise HTTPException(404, "There is no such analysis.")
        return self.folder / "analyses" / id

    def get(self, id: str) -> Analysis:
        try:
            return Analysis.model_validate_json((self.path(id) / ANALYSIS).read_bytes())
        except OSError:
            raise HTTPException(404, "There is no such analysis. It may have been deleted.") from None
        except ValidationError:
            raise HTTPException(409, "This analysis is damaged, or comes from a newer Pathloom.") from None

    def all(self) -> list[Analysis]:
        """The newest first."""
        found = []
        for folder in (self.folder / "analyses").iterdir():
            with suppress(HTTPException):
                found.append(self.get(folder.name))
        return sorted(found, key=lambda analysis: analysis.created, reverse=True)

    def save(self, analysis: Analysis) -> Analysis:
        folder = self.path(analysis.id)
        try:
            (folder / INPUTS).mkdir(parents=True, exist_ok=True)
            partial = folder / f".{ANALYSIS}.{secrets.token_hex(4)}"
            partial.write_text(analysis.model_dump_json(indent=1), "utf-8")
            partial.replace(folder / ANALYSIS)
        except OSError as error:
            raise HTTPException(507, f"The workspace cannot be written ({error.strerror}).") from None
        return analysis

    def delete(self, id: str) -> None:
        shutil.rmtree(self.path(id))

    def maps(self) -> dict[str, tuple[str, Path]]:
        """Each map's title and folder by its id: those given at the start, put in the workspace, or made here."""
        placed = [path for path in sorted(self.folder.iterdir()) if command_of(path) == "integrate"]
        named = {path.name: (path.name, path) for path in self._given_maps + placed}
        made = [analysis for analysis in self.all() if (analysis.verb, analysis.state) == ("integrate", "done")]
        return named | {analysis.id: (analysis.title, self.path(analysis.id) / RESULT) for analysis in made}

    def map_titles(self) -> dict[str, str]:
        return {id: title for id, (title, _) in self.maps().items()}

    def shown(self, path: Path) -> str:
        """A map's folder, as seen from the workspace."""
        return str(path.relative_to(self.folder) if path.is_relative_to(self.folder) else path)

    def map(self, id: str) -> Path:
        """As `maps`, without reading every analysis, since each query asks."""
        for path in (self.folder / "analyses" / id / RESULT,) if ID.fullmatch(id) else ():
            if command_of(path) == "integrate":
                return path
        for path in [*self._given_maps, *self.folder.iterdir()]:
            if path.name == id and command_of(path) == "integrate":
                return path
        raise HTTPException(404, "There is no such map in this workspace.")
