"""Inference, perturbations, time courses and FCI."""

import timeit
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import pathloom
from benchmarks import peers
from benchmarks.accuracy import read
from benchmarks.harness import Row, benchmark, real_data, seconds, timed


def race_on(name, queries):
    """Return the mean seconds of a query for Pathloom and pyAgrum, and the largest difference in any marginal."""
    import pyagrum

    path = real_data("measurements", "networks", f"{name}.bif")
    model, peer = pathloom.read_model(path), pyagrum.loadBN(str(path))
    pyagrum.initRandom(1)
    engine, names = pyagrum.LazyPropagation(peer), list(model.nodes.name)
    engine.setNumberOfThreads(1)
    rows = pyagrum.generateSample(peer, queries, with_labels=True)[0][names]
    findings = [row.sample(5, random_state=number).to_dict() for number, row in rows.iterrows()]

    def ask_peer(given):
        engine.setEvidence(given)
        engine.makeInference()
        return [engine.posterior(variable) for variable in names]

    found, expected = pathloom.infer(model, findings[0]), ask_peer(findings[0])
    gap = max(np.abs(found[variable] - table.toarray()).max() for variable, table in zip(names, expected, strict=True))
    ours, _ = timed(lambda: [pathloom.infer(model, given) for given in findings])
    theirs, _ = timed(lambda: [len(ask_peer(given)) for given in findings])
    return ours / queries, theirs / queries, gap


@benchmark
def inference():
    for name in ("alarm", "hepar2", "andes", "pigs"):
        ours, theirs, gap = race_on(name, 20)
        measured = f"{seconds(ours)}; pyAgrum {seconds(theirs)} ({theirs / ours:.1f}x); differ by {gap:.0e}"
        yield Row(f"All marginals given 5 findings, {name}", measured, "5x, 1e-6", theirs >= 5 * ours and gap < 1e-6)


@benchmark
def large_networks():
    for name in ("link", "munin1"):
        ours, theirs, gap = race_on(name, 1)
        measured = f"{seconds(ours)}; pyAgrum {seconds(theirs)}; differ by {gap:.0e}"
        yield Row(f"All marginals given 5 findings, {name}", measured, "1e-6", gap < 1e-6)


@benchmark
def sachs():
    known = read("measurements", "sachs", "consensus_edges.tsv").query("bnlearn_17 == 1")
    table = real_data("measurements", "sachs", "discrete_interventional.tsv")
    edges = pathloom.learn(table, target="target", exclude="INT").edges
    right = len(edges[edges.kind == "directed"].merge(known, on=["source", "target"]))
    extra = len(edges) - right
    yield Row(
        "Sachs: arcs right with direction; extra", f"{right}; {extra}", "17; at most 8", right == 17 and extra <= 8
    )


def time_courses(number):
    table, gold = (read("measurements", "dream4", f"net{number}_{part}.tsv") for part in ("timeseries", "gold"))
    learn = partial(pathloom.learn, table, time="time", series="series", jobs=1)
    learn(resamples=2)  # compile
    ours, found = timed(learn)
    theirs, importances = timed(partial(peers.dyngenie3, table))
    pairs = pd.MultiIndex.from_frame(found.pairs[["source", "target"]])
    labels = pairs.isin(pd.MultiIndex.from_frame(gold.iloc[:, :2]))
    scores = (average_precision_score(labels, ranks) for ranks in (found.pairs.score, importances.stack().loc[pairs]))
    return *scores, ours, theirs


@benchmark
def dream4():
    our_ap, their_ap, ours, theirs = np.mean([time_courses(number) for number in (1, 2, 3)], axis=0)
    measured = f"{our_ap:.3f} in {seconds(ours)}; dynGENIE3's method {their_ap:.3f} in {seconds(theirs)}"
    yield Row("DREAM4 time series: mean AP", measured, "0.22, 10x", our_ap >= 0.22 and theirs >= 10 * ours)


@benchmark
def fci():
    learn = partial(pathloom.learn, real_data("oracles", "gauss69", "data.tsv"), method="fci")
    learn(resamples=2)  # compile
    wall, (processor, _) = min(timeit.repeat(learn, number=1, repeat=3)), timed(learn)
    yield Row("FCI with defaults, 69 x 94", f"{seconds(wall)} ({seconds(processor)} of CPU)", "1 s", wall <= 1)
