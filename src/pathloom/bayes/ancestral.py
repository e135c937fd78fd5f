"""The marks of a partial ancestral graph, by Zhang's rules 1 to 4 and 8 to 10 (those without selection bias)."""

import itertools
from collections import deque
from collections.abc import Callable

import numpy as np

from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import ARROW, CIRCLES, CONFOUNDED, HALF_ARROW, Pattern
from pathloom.core.arrays import Ints

CIRCLE, HEAD, TAIL = "o", ">", "-"
Verdict = Callable[[int, int, int], int]  # whether the middle is a collider (-1), is none (1), or is in doubt (0)


class Ancestral:
    """`marks[a][b]` is the mark at b's end. A head there says that b is no ancestor of a; a tail, that it is."""

    def __init__(self, count: int, first: Ints, second: Ints, verdicts: dict[tuple[int, int, int], int]) -> None:
        self.marks: list[dict[int, str]] = [{} for _ in range(count)]
        self.first, self.second = first, second
        for a, b in zip(first.tolist(), second.tolist(), strict=True):
            self.marks[a][b] = self.marks[b][a] = CIRCLE
        self.verdicts = verdicts | {triple[::-1]: verdict for triple, verdict in verdicts.items()}
        for (end, middle, _), verdict in self.verdicts.items():
            if verdict < 0:
                self.marks[end][middle] = HEAD

    def impose(self, constraints: Constraints) -> None:
        for source, target in ((self.first, self.second), (self.second, self.first)):
            one_way = ~constraints.allows(target, source)
            for a, b in zip(source[one_way].tolist(), target[one_way].tolist(), strict=True):
                self.marks[a][b] = HEAD
                # A root has no cause at all, hidden or not.
                if not constraints.may_be_child[a]:
                    self.marks[b][a] = TAIL
        for a, b in constraints.required.tolist():
            self._direct(a, b)

    def complete(self, verdict: Verdict) -> None:
        rules = (
            self._away_from_colliders,
            self._against_cycles,
            self._between_colliders,
            lambda a, b: self._discriminated(a, b, verdict),
            self._tail_by_paths,
        )
        changed = True
        while changed:
            changed = False
            for rule in rules:
                for a, ends in enumerate(self.marks):
                    for b in ends:
                        changed |= ends[b] == CIRCLE and rule(a, b)

    def pattern(self) -> Pattern:
        codes = {(TAIL, HEAD): ARROW, (CIRCLE, HEAD): HALF_ARROW, (HEAD, HEAD): CONFOUNDED}
        rows = []
        for a, b in zip(self.first.tolist(), self.second.tolist(), strict=True):
            a, b = (a, b) if self.marks[a][b] == HEAD else (b, a)
            rows.append((a, b, codes.get((self.marks[b][a], self.marks[a][b]), CIRCLES)))
        return Pattern(*np.array(rows, np.int64).reshape(-1, 3).T.copy())

    def _direct(self, source: int, target: int) -> bool:
        self.marks[source][target], self.marks[target][source] = HEAD, TAIL
        return True

    def _is_arrow(self, source: int, target: int) -> bool:
        return self.marks[source].get(target) == HEAD and self.marks[target][source] == TAIL

    def _through(self, first: int, middle: int, last: int) -> bool:
        """Whether the triple is unshielded and known to be no collider."""
        return self.verdicts.get((first, middle, last), 0) > 0

    # Each rule is given an edge with a circle at b, and says whether it replaced that circle.

    def _away_from_colliders(self, a: int, b: int) -> bool:
        return any(
            self.marks[other][b] == HEAD and self._through(other, b, a) for other in self.marks[b]
        ) and self._direct(b, a)

    def _against_cycles(self, a: int, b: int) -> bool:
        for middle in self.marks[a].keys() & self.marks[b].keys():
            if self.marks[a][middle] == self.marks[middle][b] == HEAD and (
                self._is_arrow(a, middle) or self._is_arrow(middle, b)
            ):
                self.marks[a][b] = HEAD
                return True
        return False

    def _between_colliders(self, a: int, b: int) -> bool:
        sides = [
            other
            for other in self.marks[a].keys() & self.marks[b].keys()
            if self.marks[other][b] == HEAD and self.marks[other][a] == CIRCLE
        ]
        if any(self._through(first, a, second) for first, second in itertools.combinations(sides, 2)):
            self.marks[a][b] = HEAD
        return self.marks[a][b] == HEAD

    def _discriminated(self, a: int, b: int, verdict: Verdict) -> bool:
        """Follow colliders that are parents of a, away from b, to a node that is not adjacent to a."""
        starts = [other for other in self.marks[b] if self.marks[b][other] == HEAD and self._is_arrow(other, a)]
        waiting, seen = deque((start, start) for start in starts), {a, b, *starts}
        while waiting:
            start, node = waiting.popleft()
            for further in (
                other for other in self.marks[node] if other not in seen and self.marks[other][node] == HEAD
            ):
                if further not in self.marks[a]:
                    if (found := verdict(further, b, a)) > 0:
                        return self._direct(b, a)
                    if found < 0:
                        self.marks[start][b] = self.marks[a][b] = self.marks[b][a] = HEAD
                        return True
                elif self.marks[node][further] == HEAD and self._is_arrow(further, a):
                    seen.add(further)
                    waiting.append((start, further))
        return False

    def _tail_by_paths(self, a: int, b: int) -> bool:
        """Turn b o-> a into b -> a where b must be an ancestor of a."""
        if self.marks[b][a] != HEAD:
            return False
        if any(self._is_arrow(b, middle) and self._is_arrow(middle, a) for middle in self.marks[b]):
            return self._direct(b, a)
        reach = {step: self._reach(b, step) for step in self.marks[b] if step != a and self._may_lead(b, step)}
        if any(a in found and self._through(step, b, a) for step, found in reach.items()):
            return self._direct(b, a)
        parents = {other for other in self.marks[a] if self._is_arrow(other, a)}
        for first, second in itertools.combinations(reach, 2):
            ends = reach[first] & parents, reach[second] & parents
            if all(ends) and len(ends[0] | ends[1]) > 1 and self._through(first, b, second):
                return self._direct(b, a)
        return False

    def _may_lead(self, source: int, target: int) -> bool:
        return self.marks[target][source] != HEAD and self.marks[source][target] != TAIL

    def _reach(self, start: int, step: int) -> set[int]:
        """The nodes on uncovered, possibly directed paths that leave `start` through `step`."""
        walked, waiting = {(start, step)}, [(start, step)]
        while waiting:
            behind, node = waiting.pop()
            for ahead in self.marks[node]:
                if (
                    ahead != start
                    and (node, ahead) not in walked
                    and self._may_lead(node, ahead)
                    and self._through(behind, node, ahead)
                ):
                    walked.add((node, ahead))
                    waiting.append((node, ahead))
        return {node for _, node in walked}
