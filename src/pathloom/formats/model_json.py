"""Models in JSON: Pathloom's own, in full, and linear Gaussian networks as pgmpy lays them out."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from pathloom.core.errors import InputError
from pathloom.core.models import DiscreteModel, GaussianModel, Model, Scale

FORMAT_VERSION = 1


def write_json(model: Model) -> str:
    kind = "discrete" if isinstance(model, DiscreteModel) else "gaussian"
    return (
        json.dumps({"format_version": FORMAT_VERSION, "kind": kind, **asdict(model)}, default=np.ndarray.tolist) + "\n"
    )


def read_json(text: str, source: str) -> Model:
    try:
        content = json.loads(text)
        if "cpds" in content:
            return _from_cpds(content["cpds"])
        if content.pop("format_version") > FORMAT_VERSION:
            raise InputError(f"{source}: was written by a newer Pathloom. Upgrade to open it.")
        if content.pop("kind") == "discrete":
            return DiscreteModel(**content | {"tables": [np.array(table, float) for table in content["tables"]]})
        return GaussianModel(**content | {"scales": [Scale(**scale) for scale in content["scales"]]})
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"{source}: is not a model, or is damaged ({error!r}).") from None


def _from_cpds(cpds: dict[str, Any]) -> GaussianModel:
    places, parts = {name: place for place, name in enumerate(cpds)}, cpds.values()
    return GaussianModel(
        list(cpds),
        [[places[parent] for parent in part["parents"]] for part in parts],
        [],
        [[float(part["coefficients"][parent][0]) for parent in part["parents"]] for part in parts],
        [float(part["coefficients"]["(Intercept)"][0]) for part in parts],
        [float(part["variance"][0]) for part in parts],
        [Scale()] * len(cpds),
    )
