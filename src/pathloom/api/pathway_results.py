"""What `predict`, `train` and `evaluate("predict")` return."""

import json

import pandas as pd

from pathloom.api.results import Result
from pathloom.core.errors import counted
from pathloom.formats import store
from pathloom.formats.files import PathName
from pathloom.metabolism.learning.model import Model

MODEL_FILE = "model.json"


class Prediction(Result, command="predict"):
    @property
    def pathways(self) -> pd.DataFrame:
        """Every pathway in every genome, likeliest first: genome, pathway, name, probability, present."""
        return self.tables["pathways"]

    @property
    def steps(self) -> pd.DataFrame:
        """Each step's status, its genes, how they matched, and whether other pathways share that evidence."""
        return self.tables["steps"]

    @property
    def holes(self) -> pd.DataFrame:
        """The steps of present pathways that no gene was found for, with any weak candidates."""
        return self.tables["holes"]

    @property
    def contributions(self) -> pd.DataFrame:
        """What each feature adds to a pathway's log-odds. Empty for rules, and without full details."""
        return self.tables.get(
            "contributions", pd.DataFrame(columns=["genome", "pathway", "feature", "value", "log_odds"])
        )

    @property
    def matrix(self) -> pd.DataFrame:
        """Genomes by pathways: the probability or, from rules, 1 and 0."""
        return self.tables["matrix"].set_index("genome")

    @property
    def genomes(self) -> pd.DataFrame:
        return self.tables["genomes"]

    @property
    def failures(self) -> dict[str, str]:
        """Why each genome that could not be used was not."""
        failed = self.genomes[self.genomes["error"].fillna("") != ""]
        return dict(zip(failed["genome"], failed["error"], strict=True))

    def report(self) -> str:
        from pathloom.report.pathway_page import pathway_page

        return pathway_page(self.run, self.tables)

    def __repr__(self) -> str:
        return f"<Prediction: {counted(len(self.matrix), 'genome')} x {counted(self.matrix.shape[1], 'pathway')}>"


class Training(Result, command="train"):
    """A trained model, which `predict` takes as `model`."""

    @property
    def model(self) -> Model:
        return Model.from_plain(dict(self.run.facts["model"]), "model")

    @property
    def features(self) -> pd.DataFrame:
        """The model's features, with the mean size of each one's contribution."""
        return self.tables["features"]

    def save(self, folder: PathName) -> None:
        files = {
            "report.html": self.report(),
            MODEL_FILE: json.dumps(self.run.facts["model"], separators=(",", ":")) + "\n",
        }
        store.write_result(folder, self.run, self.tables, {name: text.encode() for name, text in files.items()})

    def report(self) -> str:
        from pathloom.report.pathway_models import training_page

        return training_page(self.run, self.tables)


class PathwayEvaluation(Result, command="evaluate predict"):
    @property
    def measures(self) -> pd.DataFrame:
        """The mean of each measure, by check and predictor."""
        return self.tables["measures"]

    def report(self) -> str:
        from pathloom.report.pathway_models import evaluation_page

        return evaluation_page(self.run, self.tables)

    def __repr__(self) -> str:
        return self.measures.to_string(index=False, na_rep="-", float_format="{:.3f}".format)
