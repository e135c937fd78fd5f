"""Each command and option through Python, the command line and the web; and how work grows."""

import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pathloom
from benchmarks.harness import Row, benchmark, command, real_data, seconds, wall
from benchmarks.web import serving, started
from pathloom.api.call import Call
from pathloom.linkage.simulate import Organism

SEED = 7100
SECTION = "Every interface"
LEARN_OPTIONS = {
    "`--method pc`": {"method": "pc"},
    "`--method hill-climb`": {"method": "hill-climb"},
    "`--method sparse-candidate`": {"method": "sparse-candidate"},
    "`--method fci`": {"method": "fci"},
    "`--resamples 0`": {"resamples": 0},
    "`--resampling bootstrap`": {"resampling": "bootstrap"},
    "`--score bge`": {"score": "bge"},
    "`--restarts 3`": {"restarts": 3},
    "`--discretize quantiles`": {"discretize": "quantiles"},
    "`--modules 0.8`": {"modules": 0.8},
    "`--top 50`": {"top": 50},
    "`--shuffle-check`": {"shuffle_check": True},
    "`--show-samples`": {"show_samples": True},
    "`--adjust`, `--group`": {"samples": Path("sheet.csv"), "adjust": ["day"], "group": "mouse"},
    "`--time`, `--series`": {"samples": Path("sheet.csv"), "time": "day", "series": "mouse"},
    "`--target`": {"samples": Path("sheet.csv"), "target": "knocked"},
    "`--prior`, an edge list": {"prior": Path("truth.csv")},
    "`--regulators`": {"regulators": [f"V{number}" for number in range(1, 11)]},
}


def write_inputs(scale):
    """Simulated but for the genomes, in the current folder."""
    random = np.random.default_rng(SEED)
    truth = pathloom.simulate(variables=69 * scale, samples=94, seed=SEED)
    short = {name: f"V{int(name[1:])}" for name in truth.data}
    table = truth.data.rename(columns=short)
    table.to_csv("table.csv")
    table.to_excel("table.xlsx")
    table.mask(random.random(table.shape) < 0.2).to_csv("gaps.csv")
    truth.edges[["source", "target"]].map(short.get).to_csv("truth.csv", index=False)
    knocked = random.choice(["", "", "V1", "V2", "V3"], 94)
    pd.DataFrame({"day": np.arange(94) % 8, "mouse": np.arange(94) // 8, "knocked": knocked}, table.index).to_csv(
        "sheet.csv"
    )
    organism = Organism(1500 * scale, random)
    organism.pairs(0.3, 2).to_csv("pairs.csv", index=False)
    organism.profiles(30, 0.7).to_csv("profiles.csv", index=False)
    Path("groups.gmt").write_text(organism.gmt(range(8, len(organism.processes))))
    Path("held_out.gmt").write_text(organism.gmt(range(8)))
    sources = '[[evidence]]\nfile = "pairs.csv"\n[[evidence]]\nfile = "profiles.csv"\nkind = "profiles"\n'
    Path("evidence.toml").write_text(f'standard = "groups.gmt"\n{sources}')
    for number in range(scale):
        Path(f"genome{number}.gbff.gz").symlink_to(
            real_data("genomes", "as-saved", "GCF_000005845.2_ASM584v2_genomic.gbff.gz")
        )
    return organism.names[organism.processes[0][:4]].tolist()


def plain(value):
    return list(map(plain, value)) if isinstance(value, list) else str(value) if isinstance(value, Path) else value


def by_python_and_command(call, output="out"):
    call = Call(call.verb, plain(call.arguments), {name: plain(value) for name, value in call.keywords.items()})
    return wall(partial(call.run, output)), command(*call.words(f"{output}-by-command"), folder=Path.cwd())[0]


def by_web(client, verb, files, **settings):
    """From the first upload to the result's page. Return the seconds and the analysis's id."""
    start, id = time.perf_counter(), started(client, verb, files, **settings)
    while (now := client.get(f"/api/analyses/{id}").json())["state"] != "done":
        if now["state"] == "failed":
            raise RuntimeError(now["error"])
        time.sleep(0.05)
    client.get(f"/analyses/{id}").raise_for_status()
    return time.perf_counter() - start, id


def learning(client, table, options, output="out"):
    files = [("table", Path(table)), *((role, path) for role, path in options.items() if isinstance(path, Path))]
    took, id = by_web(client, "learn", files, options={k: v for k, v in options.items() if not isinstance(v, Path)})
    return (*by_python_and_command(Call("learn", [table], options), output), took), id


def each_command(client, scale):
    query, ask = (
        write_inputs(scale),
        lambda *parts, **more: wall(lambda: client.request(*parts, **more).raise_for_status()),
    )
    times, network = learning(client, "table.csv", {}, "network")
    yield "`learn`", times
    yield "`learn`, 20% missing", learning(client, "gaps.csv", {})[0]
    yield "`learn`, a workbook", learning(client, "table.xlsx", {})[0]
    took, _ = by_web(client, "compare", [("reference", Path("truth.csv"))], uses={"result": network})
    yield "`compare`", (*by_python_and_command(Call("compare", ["network", "truth.csv"]), "comparison"), took)
    for kind in ("pdf", "cx2"):
        in_python = wall(partial(pathloom.export, "network", f"a.{kind}", overwrite=True))
        by_command = command("export", "network", f"b.{kind}", folder=Path.cwd())[0]
        yield f"`export`, {kind}", (in_python, by_command, ask("GET", f"/api/analyses/{network}/export/{kind}"))
    for kind, options, finding in (("Gaussian", {}, "1"), ("discrete", {"discretize": "quantiles"}, "high")):
        took, model = by_web(client, "fit", [("table", Path("table.csv"))], uses={"network": network}, options=options)
        yield f"`fit`, {kind}", (*by_python_and_command(Call("fit", ["network", "table.csv"], options), "model"), took)
        took = ask("POST", f"/api/analyses/{model}/infer", json={"findings": {"V1": finding}})
        yield f"`infer`, {kind}", (*by_python_and_command(Call("query", ["model", {"V1": finding}]), "answer"), took)
    parts = [("evidence", Path(name)) for name in ("evidence.toml", "pairs.csv", "profiles.csv", "groups.gmt")]
    took, linkage = by_web(client, "integrate", parts)
    yield "`integrate`", (*by_python_and_command(Call("integrate", ["evidence.toml"]), "map"), took)
    for label, options in (("", {}), (", one type", {"types": ["pairs"]}), (", `--size 400`", {"size": 400})):
        took = ask("GET", "/expand", params={"map": linkage, "genes": " ".join(query), **options})
        yield f"`expand`{label}", (*by_python_and_command(Call("expand", ["map", query], options), "process"), took)
    yield "`evaluate expand`", by_python_and_command(Call("evaluate", ["expand", "map", "held_out.gmt"]), "scores")
    genomes = sorted(Path().glob("genome*.gz"))
    took, _ = by_web(client, "predict", [("genomes", path) for path in genomes])
    yield "`predict`", (*by_python_and_command(Call("predict", [genomes]), "pathways"), took)
    yield "`train`", by_python_and_command(Call("train", [genomes], {"labels": "pathways"}), "trained")
    checks = {"labels": "pathways", "checks": ["splits"]}
    yield "`evaluate predict`", by_python_and_command(Call("evaluate", ["predict", genomes], checks), "checked")
    yield "`simulate`", by_python_and_command(Call("simulate", [], {"variables": 69 * scale}), "simulated")


def each_option(client, scale):
    write_inputs(scale)
    for label, options in LEARN_OPTIONS.items():
        if scale == 1:
            yield f"`learn` {label}", learning(client, "table.csv", options)[0]
        else:
            yield f"`learn` {label}", [wall(partial(pathloom.learn, "table.csv", output="out", **options))]


def at_two_sizes(cases):
    found = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, chdir(folder), serving("workspace") as client:
            for work, times in cases(client, scale):
                found.setdefault(work, []).append(" / ".join(f"{took:.2g}" for took in times))
    return [Row(work, f"{usual} s; at ten times the size {large} s") for work, (usual, large) in found.items()]


@benchmark(SECTION)
def commands():
    """Wall seconds on two cores through Python / the command line / the web, from the files to the written report.
    The usual sizes are 69 variables x 94 samples, 1,500 genes (both simulated), and one E. coli genome. The web has no
    `train`, `evaluate` or `simulate`, and keeps a map or a model open after its first use.
    """
    return at_two_sizes(each_command)


@benchmark(SECTION)
def options():
    """As `commands`. At ten times the size they run through Python alone, since the others add a constant. The
    bootstrap is slow because its repeated rows make many false edges.
    """
    return at_two_sizes(each_option)


@benchmark("Growth")
def cores():
    """Wall time of resampling alone (400 resamples less 100) through Python, on simulated data: the best of five
    rounds, with one and two cores in turn. Of a whole run, reading and imputing stay on one core. A fit of a few
    milliseconds gains least, since the Python around its kernels runs on one core at a time.
    """
    for label, shape, settings in (
        ("order search, 500 x 94", {"variables": 500}, {}),
        ("the same, 20% missing", {"variables": 500, "missing": 0.2}, {}),
        ("PC, 1,000 x 94", {"variables": 1000}, {"method": "pc"}),
        (
            "Sparse Candidate, 500 x 94 in levels",
            {"variables": 500},
            {"method": "sparse-candidate", "discretize": "quantiles"},
        ),
        ("order search, 69 x 94", {"variables": 69}, {}),
    ):
        table = pathloom.simulate(samples=94, seed=SEED, **shape).data
        learn = partial(pathloom.learn, table, **settings)
        runs = [partial(learn, jobs=jobs, resamples=resamples) for resamples in (400, 100) for jobs in (1, 2)]
        long, short = np.min([[wall(run) for run in runs] for _ in range(5)], axis=0).reshape(2, 2)
        one, two = long - short
        yield Row(
            f"Two cores against one, {label}", f"{one / two:.2f}x: {seconds(two / 3)} for 100", "1.8x", one / two >= 1.8
        )


@benchmark("Growth")
def growth():
    """Whole commands on simulated tables. Every pair of variables is looked at, so ten times the variables is up to a
    hundred times the work; ten times the samples, or the features that `--top` reads, is ten times.
    """
    for label, sizes, flags in (
        ("variables, 500 to 5,000 x 100, one fit", ((500, 100), (5000, 100)), ("--resamples", 0)),
        ("samples, 100 x 10,000 to 100,000", ((100, 10_000), (100, 100_000)), ()),
        (
            "features, 20,000 to 200,000 x 60, `--top 100`",
            ((20_000, 60), (200_000, 60)),
            ("--top", 100, "--samples-in", "columns"),
        ),
    ):
        measured = []
        for variables, samples in sizes:
            with tempfile.TemporaryDirectory() as folder:
                block = partial(pathloom.simulate, variables=min(variables, 5000), samples=samples)
                blocks = [block(seed=SEED + part).data for part in range(-(-variables // 5000))]
                table = pd.concat(blocks, axis=1, ignore_index=True).add_prefix("V")
                (table.T if "--top" in flags else table).to_csv(path := Path(folder) / "table.csv", float_format="%.5g")
                took, peak = command("learn", path, *flags)
                measured.append(f"{seconds(took)}, {peak:.2f} GB")
        yield Row(f"`learn`, ten times the {label}", " to ".join(measured))
