"""Each test of the slides, on the smallest catalog that shows it."""

import pytest
from support.genomes import evidence_of

from pathloom.metabolism.rules import TESTS, WITH_TAXONOMY, apply_rules

COVER = list("abcdefg")  # a complete rival, so that no step is unique


def verdict(found, rules=TESTS, taxon="", **pathways):
    verdicts = apply_rules(evidence_of(found, taxon, **pathways), rules)
    return bool(verdicts.present[0]), verdicts.rule[0]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["x", "y"], (False, "no step found")),
        (["h", "x", "y"], (True, "unique step found")),
        (["a", "b", "x"], (True, "mostly present")),
        (["a", "x", "y"], (False, "mostly absent")),
        (["class: Biosynthesis", "a", "b", "x", "y"], (False, "biosynthesis lacks final steps")),
        (["class: Degradation", "x", "y", "a", "b"], (False, "degradation lacks initial steps")),
        (["a", "*x", "y", "b"], (False, "all key steps missing")),
        (["class: Biosynthesis", "x", "y", "a", "b"], (True, "no test applied")),
    ],
)
def test_the_deciding_rule(steps, expected):
    assert verdict("abcdefgh", tested=steps, cover=COVER) == expected


def test_evidence_that_no_single_rival_covers_keeps_a_pathway():
    assert verdict("ab", tested=list("abxy"), one=["a"], other=["b"]) == (True, "evidence of its own")


def test_a_variant_with_more_evidence_wins():
    variant = "variant of: v"
    assert verdict("abc", tested=[variant, *"abx"], better=[variant, *"abc"]) == (False, "a variant has more evidence")


def test_a_deletion_makes_shared_evidence_unique_in_the_next_round():
    assert verdict("a", tested=list("ax"), doomed=list("ayz")) == (True, "unique step found")


@pytest.mark.parametrize(
    ("taxon", "present"),
    [("yeast", True), ("human", False), ("Eukaryota", True), ("Eukaryota;Novelia", False), ("", True)],
)
def test_pruning_needs_a_taxon_that_is_surely_outside(taxon, present):
    assert verdict("a", WITH_TAXONOMY, taxon, tested=["range: Fungi", "a"])[0] == present
    assert verdict("a", TESTS, taxon, tested=["range: Fungi", "a"])[0]
