"""`learn`: a Bayesian network from a table of measurements."""

from contextlib import closing, nullcontext
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.api.inputs import Inputs
from pathloom.api.knowledge import priors_in, read_knowledge
from pathloom.api.known.pairs import Known, marked, with_known_names
from pathloom.api.options import LearnOptions
from pathloom.api.progress import progress_bar
from pathloom.api.results import LearnedNetwork
from pathloom.api.study import study_of
from pathloom.api.verbs import recorded, takes
from pathloom.bayes import robustness
from pathloom.bayes.analysis import Analysis, Execution, analyse
from pathloom.bayes.cleaning.informative import informative
from pathloom.bayes.knowledge import Knowledge
from pathloom.bayes.memory import needed_bytes
from pathloom.bayes.settings import Settings
from pathloom.bayes.study import Study
from pathloom.bayes.tables import Tables
from pathloom.core.errors import InputError, listed
from pathloom.core.limits import MOST_VARIABLES, affordable_jobs
from pathloom.core.notes import Notes
from pathloom.core.parallel import Workers, core_count, one_blas_thread
from pathloom.core.run import LazyTables, Run
from pathloom.formats.files import is_path
from pathloom.formats.journal import FileJournal
from pathloom.formats.store import check_destination

FEWER = "Keep those that vary most with --top, or choose some with --variables."


@takes(LearnOptions)
def learn(table: Any, **keywords: Any) -> LearnedNetwork:
    """Learn which variables act on which, with a confidence for each edge.

    `table` is a file in any of the formats for measurements, a DataFrame with samples in rows, or an AnnData.

    >>> truth = pathloom.simulate(variables=10, samples=200)
    >>> pathloom.learn(truth.data).edges.columns[:4].tolist()
    ['source', 'target', 'kind', 'confidence']
    """
    options = LearnOptions.checked(keywords)
    settings = Settings(**{entry.name: getattr(options, entry.name) for entry in fields(Settings)})
    _check_combination(options)
    journal = None
    if options.output is not None:
        check_destination(options.output, "learn")
        journal = FileJournal(Path(options.output).resolve())
    notes = Notes()
    inputs = Inputs(table, options, notes)
    study = study_of(inputs)
    knowledge, known = read_knowledge(inputs, study.nodes)
    _check_study(study, knowledge)
    study, filtered = informative(study, settings, knowledge.named().union(study.perturbed), notes)
    if len(study.nodes) > MOST_VARIABLES:
        raise InputError(f"There are {len(study.nodes):,} variables, and the limit is {MOST_VARIABLES:,}. {FEWER}")
    jobs = affordable_jobs(partial(needed_bytes, study, settings), options.jobs or core_count(), options.memory, FEWER)
    execution = Execution(Workers(jobs, options.scheduler), journal, progress_bar)
    with one_blas_thread(), closing(journal) if journal else nullcontext():
        analysis = analyse(study, knowledge, settings, execution, notes)
        analysis.cleaning.set_aside |= filtered
        tables = _tables(analysis, knowledge, known, inputs) | _checks(analysis, knowledge, execution)
    facts = _facts(analysis, knowledge)
    if known:
        facts["priors"] = [
            {"name": part.name, "matched": len(part.matched), "pairs": len(part.links)} for part in known
        ]
        facts["prior_weights"] = [asdict(weight) for weight in analysis.weights]
    parameters = recorded(options) | {"prior": _recorded_prior(options.prior)}
    run = Run("learn", parameters, inputs.hashes, inputs.counts, facts, notes.entries)
    network = LearnedNetwork(run, LazyTables(tables))
    if journal:
        network.save(options.output)
        journal.discard()
    return network


def _recorded_prior(given: Any) -> str | list[str] | None:
    names = [str(source) if is_path(source) else f"<{type(source).__name__}>" for source in priors_in(given)]
    return names if len(names) > 1 else next(iter(names), None)


def _check_combination(settings: LearnOptions) -> None:
    if settings.series and not settings.time:
        raise InputError("series: time courses also need --time.")
    if settings.time and (settings.method == "fci" or settings.show_samples):
        raise InputError("time: neither --method fci nor --show-samples works with time courses.")
    if not settings.resamples and (settings.shuffle_check or settings.subset_check or settings.threshold_check):
        raise InputError("The robustness checks compare confidences, so they need --resamples above 0.")
    if settings.discretize != "fold-change" and (settings.threshold_check or settings.control):
        raise InputError(
            "--threshold-check and --control belong to the fold-change rule. Add --discretize fold-change."
        )
    if settings.alpha is not None and not settings.by_tests:
        raise InputError(f"alpha: '{settings.method}' makes no tests. Add --method pc, or use --penalty.")


def _check_study(study: Study, knowledge: Knowledge) -> None:
    if outside := sorted({name for pair in knowledge.required for name in pair} - set(study.nodes)):
        raise InputError(
            f"The prior requires an edge at {listed(outside)}, which is not among the variables. Remove the rule."
        )


def _annotated(table: pd.DataFrame, key: str, annotations: pd.DataFrame | None) -> pd.DataFrame:
    return table if annotations is None else table.join(annotations.astype("str").where(annotations.notna()), on=key)


def _nodes(made: Tables, annotations: pd.DataFrame | None, known: list[Known]) -> pd.DataFrame:
    nodes, analysis = _annotated(made.nodes(), "name", annotations), made.analysis
    if analysis.settings.modules is not None:
        nodes["members"] = [len(analysis.cleaning.members.get(name, [name])) for name in nodes["name"]]
    return with_known_names(nodes, known) if known else nodes


def _tables(analysis: Analysis, knowledge: Knowledge, known: list[Known], inputs: Inputs) -> dict[str, Any]:
    """A table given as a function is made when it is first asked for."""
    made, members = Tables(analysis, analysis.network()), analysis.cleaning.members
    known = [source.between_modules(members) for source in known]
    ranks_all = knowledge.regulators is not None or analysis.cleaning.study.time is not None
    tables: dict[str, Any] = {
        "nodes": partial(_nodes, made, inputs.annotations, known),
        "edges": marked(made.edges(), known) if known else made.edges(),
        "pairs": made.scored_pairs() if ranks_all else made.pairs,
    }
    tables |= {"markov": made.markov, "order": made.order, "dominance": made.dominance, "bins": made.bins}
    if analysis.cleaning.set_aside:
        tables["set_aside"] = pd.DataFrame(sorted(analysis.cleaning.set_aside.items()), columns=["name", "reason"])
    if analysis.settings.modules is not None:
        rows = pd.DataFrame(
            [(hub, name) for hub in sorted(members) for name in members[hub]], columns=["module", "member"], dtype="str"
        )
        tables["members"] = _annotated(rows, "member", inputs.annotations)
    if inputs.options.show_samples:
        tables["values"] = made.values
    return tables


def _checks(analysis: Analysis, knowledge: Knowledge, execution: Execution) -> dict[str, pd.DataFrame]:
    def rerun(study: Study, settings: Settings) -> Analysis:
        quiet = Notes(aloud=False)
        return analyse(study, knowledge, settings, execution, quiet, analysis.learner.density, analysis.weights)

    tables, settings = {}, analysis.settings
    if settings.shuffle_check:
        tables["shuffled"] = robustness.against_shuffled(analysis, rerun)
    if settings.subset_check or settings.threshold_check:
        tables["agreement"], tables["agreement_bins"] = robustness.agreement(analysis, rerun)
    return tables


def _facts(analysis: Analysis, knowledge: Knowledge) -> dict[str, Any]:
    learner, data = analysis.learner, analysis.data
    facts = {
        "samples": analysis.cleaning.study.table.sample_count,
        "effective_samples": round(data.efficiency * data.sample_count, 1),
        "discrete": learner.discrete,
        "cleaning": analysis.cleaning.steps,
        "group": analysis.cleaning.study.group,
        "adjusted": analysis.cleaning.study.adjust,
        "time": analysis.cleaning.study.time,
        "target": analysis.cleaning.study.target,
        "has_prior": bool(knowledge.named()),
    }
    if analysis.settings.by_tests:
        return facts | {"alpha": learner.alpha}
    return (
        facts
        | {"score": learner.score, "edge_cost": round(learner.edge_cost, 4)}
        | ({"ess": analysis.settings.ess} if learner.score == "bdeu" else {})
    )
