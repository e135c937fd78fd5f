"""`evaluate`: how well a method recovers what is known."""

from typing import Any

from pathloom.core.errors import InputError


def evaluate(verb: str, *subjects: Any, **keywords: Any) -> Any:
    """Run `pathloom evaluate VERB`, with the same arguments and options.

    evaluate("expand", linkage, groups) measures how well a map's searches recover known groups of genes.
    evaluate("predict", genomes, labels=...) scores a pathway model on labels that it has not seen.
    """
    if verb == "expand":
        from pathloom.api.evaluate_search import evaluate_search

        return evaluate_search(*subjects, **keywords)
    if verb == "predict":
        from pathloom.api.evaluate_pathways import evaluate_pathways

        return evaluate_pathways(*subjects, **keywords)
    raise InputError("evaluate: first name what to evaluate, as in evaluate('expand', linkage, groups).")
