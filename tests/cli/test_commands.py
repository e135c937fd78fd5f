import os
import shlex
import subprocess
import sys

import pytest

import pathloom
from pathloom.cli.main import main


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_imports_nothing_heavy():
    code = "import sys; from pathloom.cli.main import main; main([]); print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.endswith(
        "set()\n"
    )


def test_the_demos_suggestions_work(capsys, tmp_path):
    assert main(["demo"]) == main(["demo"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert all((tmp_path / line.split()[0]).is_file() for line in lines if "report.html" in line)
    suggested = {line: None for line in lines if line.startswith("  pathloom ") and "YOUR_" not in line}
    assert [main(shlex.split(line)[1:]) for line in suggested] == [0] * len(suggested) != []
    measures = pathloom.load("pathloom-demo/comparison").measures
    assert min(measures["true_positive_rate"], measures["precision"]) > 0.8


def test_messages_go_to_standard_error_and_start_with_what_was_read(capsys):
    main(["simulate", "--variables", "8", "--samples", "50", "-o", "truth"])
    capsys.readouterr()
    assert main(shlex.split("learn truth/data.tsv --exclude V1,V2 --exclude V3 --structure-prior uniform")) == 0
    printed = capsys.readouterr()
    assert (printed.out, printed.err.splitlines()[0]) == ("", "Read 50 samples x 8 variables, 0% missing.")
    assert len(pathloom.load("data-network").nodes) == 5


def test_bad_input_ends_with_status_2_and_no_traceback(capsys, tmp_path):
    assert main(["learn", "absent.csv"]) == 2
    assert capsys.readouterr().err == "pathloom: absent.csv: cannot be read (No such file or directory).\n"
    assert not list(tmp_path.iterdir())


def test_the_hash_seed_changes_nothing(demo, tmp_path):
    study = demo / "study"
    for seed in "12":
        command = [
            "learn",
            study / "simulated_volatiles.tsv",
            "--samples",
            study / "simulated_samples.tsv",
            "--roots",
            "fruit",
            "-o",
            seed,
        ]
        subprocess.run(
            [sys.executable, "-m", "pathloom", *command],
            env=os.environ | {"PYTHONHASHSEED": seed},
            check=True,
            capture_output=True,
        )
    for name in ("edges.tsv", "pairs.tsv", "report.html"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()
