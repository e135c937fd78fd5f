"""A trained model, and its form as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.core.errors import InputError
from pathloom.metabolism.learning.scorers import SCORERS, Scorer, logistic

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    method: str
    features: list[str]
    scorers: list[Scorer]  # several if bagged
    slope: float = 1.0  # with `shift`, the calibration of the mean log-odds
    shift: float = 0.0
    threshold: float = 0.5
    catalog: str = ""  # the kind that it was trained on
    borrowed_labels: bool = False  # they came through the pathways' `same as` ids

    def log_odds(self, rows: Floats) -> Floats:
        return self.slope * np.mean([scorer.score(rows) for scorer in self.scorers], axis=0) + self.shift

    def probability(self, rows: Floats) -> Floats:
        return logistic(self.log_odds(rows))

    def contributions(self, rows: Floats) -> Floats:
        """Return (rows, features). Each row adds up to its log-odds, less a baseline that all rows share."""
        return self.slope * np.mean([scorer.contributions(rows) for scorer in self.scorers], axis=0)

    def plain(self) -> dict[str, Any]:
        scorers = [
            {"kind": type(scorer).__name__}
            | {name: np.asarray(getattr(scorer, name)).tolist() for name in scorer.__dataclass_fields__}
            for scorer in self.scorers
        ]
        return {"format_version": FORMAT_VERSION, **vars(self), "scorers": scorers}

    @classmethod
    def from_plain(cls, record: Any, place: str) -> "Model":
        try:
            if record.pop("format_version") > FORMAT_VERSION:
                raise InputError(f"{place}: was written by a later Pathloom. Upgrade to use it.")
            model = cls(**record | {"scorers": [_scorer(**entry) for entry in record["scorers"]]})
            model.log_odds(np.zeros((1, len(model.features))))
        except InputError:
            raise
        except (KeyError, TypeError, AttributeError, IndexError, ValueError) as error:
            raise InputError(
                f"{place}: is not a pathway model ({error!r}). Give the folder that train wrote."
            ) from None
        return model


def _scorer(kind: str, **values: Any) -> Scorer:
    arrays: dict[str, Any] = {
        name: np.array(value) if isinstance(value, list) else value for name, value in values.items()
    }
    return SCORERS[kind](**arrays)
