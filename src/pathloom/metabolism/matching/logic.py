"""The completeness of and/or logic over KO ids."""

from collections.abc import Container, Iterator

from pathloom.core.catalog import Logic


def members(logic: Logic | str) -> Iterator[str]:
    if isinstance(logic, str):
        yield logic
    else:
        for part in logic.parts:
            yield from members(part)


def completeness(logic: Logic | str, present: Container[str]) -> float:
    """Return the share found on the best route. Parts that are all needed split their weight evenly."""
    return max((found / needed for needed, found in _routes(logic, present).items() if needed), default=0.0)


def _routes(logic: Logic | str, present: Container[str]) -> dict[float, float]:
    """Return the most weight found for each weight that a route needs. Optional parts make those differ."""
    if isinstance(logic, str):
        return {1.0: float(logic in present)}
    if logic.operator == "optional":
        return {0.0: 0.0}
    parts = [_routes(part, present) for part in logic.parts]
    if logic.operator == "any":
        return _best([route for part in parts for route in part.items()])
    routes, share = {0.0: 0.0}, 1 / len(parts)
    for part in parts:
        routes = _best(
            [(needed + share * more, found + share * part[more]) for needed, found in routes.items() for more in part]
        )
    return routes


def _best(routes: list[tuple[float, float]]) -> dict[float, float]:
    return dict(sorted(routes))
