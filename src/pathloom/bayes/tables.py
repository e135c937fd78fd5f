"""An analysis as tidy tables. Rows are sorted by strength and then by name, never by the input's order."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pathloom.bayes import features, models
from pathloom.bayes.analysis import Analysis
from pathloom.bayes.kernels.gaussian import partial_correlations
from pathloom.bayes.pattern import ONE_WAY, Pattern, places_within
from pathloom.bayes.shrinkage import regulator_weights, shrunken_partials
from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.network import KINDS

MOST_ORDER_ROWS = 500_000
VOTE_WEIGHT, VOTE_WEIGHT_OVER_TIME = 0.2, 0.5  # of the confidence in a pair's score
MOST_GIVEN = 30  # variables that a partial correlation is conditioned on


@dataclass
class Tables:
    analysis: Analysis
    network: Pattern

    @cached_property
    def _names(self) -> np.ndarray:
        return np.array(self.analysis.design.shown, object)

    @cached_property
    def _visible(self) -> Flags:
        return self._names != ""

    @cached_property
    def _variables(self) -> Ints:
        """One node for each of the user's variables, by name. Over time, that is its earlier copy."""
        first = np.unique(self._names, return_index=True)[1]
        return first[self._visible[first]]

    def _shown(self, source: Ints, target: Ints) -> Flags:
        """Leave out the marks of experiments, and a variable's link to its own past."""
        return self._visible[source] & self._visible[target] & (self._names[source] != self._names[target])

    @cached_property
    def _text(self) -> Any:
        """The names in pandas' own form, so that each column need not convert them again."""
        return pd.Index(self._names).array

    @cached_property
    def _alphabetical(self) -> Ints:
        return np.argsort(np.argsort(self._names))

    @cached_property
    def _columns(self) -> Ints:
        """Each node's first column of data."""
        return np.searchsorted(self.analysis.data.owners, np.arange(self.analysis.count))

    @cached_property
    def _matrix(self) -> Floats:
        data, matrix = self.analysis.data, self.analysis.matrix
        if matrix is not None:
            return matrix
        return models.correlations(data.values) if data.ordered.any() else np.eye(data.column_count)

    def correlation(self, source: Ints, target: Ints) -> Floats:
        """Empty where a variable's levels have no order."""
        first, second, ordered = self._columns[source], self._columns[target], self.analysis.data.ordered
        return np.where(ordered[first] & ordered[second], self._matrix[first, second], np.nan)

    def nodes(self) -> pd.DataFrame:
        data, order, (source, target, _) = self.analysis.data, self._variables, self._edges
        degree = np.bincount(
            np.searchsorted(self._names[order], self._names[np.r_[source, target]]), minlength=len(order)
        )
        missing = 1 - data.observed_share()[self._columns]
        return pd.DataFrame(
            {"name": self._text.take(order), "degree": degree, "missing": missing[order].round(6)}, copy=False
        )

    @cached_property
    def _tie_breaks(self) -> Floats:
        """For each pair with votes. Many share a confidence of 1, and the more direct links should lead."""
        votes, data = self.analysis.votes, self.analysis.data
        if not self.analysis.settings.resamples:
            return self.correlation(votes.low, votes.high)
        return shrunken_partials(models.standardized(data.values), self._columns[votes.low], self._columns[votes.high])

    @cached_property
    def _edges(self) -> Pattern:
        """The network in the order of its table. An edge without one arrow starts at its likelier source."""
        source, target, heads = (part[self._shown(*self.network[:2])] for part in self.network)
        votes = self.analysis.votes
        lean = votes.direction(source, target) - votes.direction(target, source)
        flip = ~np.isin(heads, ONE_WAY) & np.where(
            lean == 0, self._alphabetical[source] > self._alphabetical[target], lean < 0
        )
        source, target = np.where(flip, target, source), np.where(flip, source, target)
        pair = votes.find(source, target)
        order = self._ranking(source, target, votes.confidence[pair], self._tie_breaks[pair])
        return Pattern(source[order], target[order], heads[order])

    def edges(self) -> pd.DataFrame:
        (source, target, heads), votes = self._edges, self.analysis.votes
        return self._table(
            source,
            target,
            kind=np.array(KINDS, object)[heads],
            confidence=self._if_resampled(votes.confidence[votes.find(source, target)]),
            direction_confidence=self._if_resampled(votes.direction(source, target)),
            partial_correlation=self._partial_correlations(source, target).round(6),
            correlation=self.correlation(source, target).round(6),
            **({"lag": np.ones(len(source), int)} if self.analysis.cleaning.study.time else {}),
        )

    def pairs(self) -> pd.DataFrame:
        if not self.analysis.settings.resamples:
            return self._table(*self._edges[:2], confidence=np.full(len(self._edges.source), np.nan))
        votes = self.analysis.votes
        lean = votes.upward - votes.downward
        flip = np.where(lean == 0, self._alphabetical[votes.low] > self._alphabetical[votes.high], lean < 0)
        source, target = np.where(flip, votes.high, votes.low), np.where(flip, votes.low, votes.high)
        order = self._ranking(source, target, votes.confidence, self._tie_breaks)
        return self._table(source[order], target[order], confidence=votes.confidence[order].round(6))

    def scored_pairs(self) -> pd.DataFrame:
        """Every possible parent with every possible child, by a score that adds the confidence to a ridge weight."""
        analysis, votes, design = self.analysis, self.analysis.votes, self.analysis.design
        chosen = np.flatnonzero([name in (design.knowledge.regulators or ()) for name in analysis.data.names])
        values = analysis.data.pooled() if design.for_ranking is None else design.for_ranking
        weights = regulator_weights(models.standardized(values), self._columns[chosen])[:, self._columns]
        row, held = np.full(analysis.count, -1), np.zeros((len(chosen) + 1, analysis.count))
        row[chosen] = np.arange(len(chosen))
        held[row[votes.low], votes.high] = held[row[votes.high], votes.low] = votes.confidence
        place, target = np.nonzero((chosen[:, None] != np.arange(analysis.count)) & design.targets)
        source, confidence = chosen[place], held[place, target]
        vote = VOTE_WEIGHT_OVER_TIME if analysis.cleaning.study.time else VOTE_WEIGHT
        score = ((1 - vote) * weights[place, target] + vote * confidence).round(6)
        order = np.lexsort((self._alphabetical[target], self._alphabetical[source], -score))
        return self._table(
            source[order], target[order], confidence=self._if_resampled(confidence[order]), score=score[order]
        )

    def markov(self) -> pd.DataFrame:
        found = self.analysis.markov
        flip = self._alphabetical[found.source] > self._alphabetical[found.target]
        source, target = np.where(flip, found.target, found.source), np.where(flip, found.source, found.target)
        order = self._ranking(source, target, found.confidence)
        source, target, confidence = source[order], target[order], self._if_resampled(found.confidence[order])
        table = self._table(
            source, target, confidence=confidence, correlation=self.correlation(source, target).round(6)
        )
        return (
            table.drop_duplicates(["source", "target"], ignore_index=True)
            if self.analysis.cleaning.study.time
            else table
        )

    def order(self) -> pd.DataFrame:
        found = self.analysis.order
        kept = np.arange(len(found.source))
        if len(kept) > MOST_ORDER_ROWS:
            kept = kept[found.confidence >= np.partition(found.confidence, -MOST_ORDER_ROWS)[-MOST_ORDER_ROWS]]
        kept = kept[self._ranking(found.source[kept], found.target[kept], found.confidence[kept])][:MOST_ORDER_ROWS]
        return self._table(
            found.source[kept], found.target[kept], confidence=self._if_resampled(found.confidence[kept])
        )

    def dominance(self) -> pd.DataFrame:
        analysis, settings = self.analysis, self.analysis.settings
        shown = self._shown(analysis.order.source, analysis.order.target)
        relations = features.Relations(*(part[shown] for part in vars(analysis.order).values()))
        scores = features.dominance(relations, analysis.count, settings.dominance_k, settings.dominance_t).round(6)
        descendants = features.dominance(relations, analysis.count, 0, settings.dominance_t).astype(int)
        order = self._variables[np.argsort(-scores[self._variables], kind="stable")]
        return pd.DataFrame({"name": self._names[order], "dominance": scores[order], "descendants": descendants[order]})

    def bins(self) -> pd.DataFrame:
        """For each edge, sample counts on a coarse grid: a picture of the pair without any sample's record."""
        codes, sizes = self._binned()
        source, target, _ = self._edges
        grids = []
        for first, second in zip(source, target, strict=True):
            seen = (codes[first] >= 0) & (codes[second] >= 0)
            cells = codes[first, seen] * sizes[second] + codes[second, seen]
            grids.append(" ".join(map(str, np.bincount(cells, minlength=sizes[first] * sizes[second]).tolist())))
        return self._table(source, target, source_bins=sizes[source], target_bins=sizes[target], counts=grids)

    def values(self) -> pd.DataFrame:
        """The data as analysed, samples in rows."""
        data, samples = self.analysis.data, self.analysis.cleaning.study.table.samples
        values = self._observed()[self._columns]
        for node in np.flatnonzero(np.bincount(data.owners) > 1).tolist():
            values[node] = self._level_of(node)
        order = self._variables
        ids = np.array(samples or [str(number + 1) for number in range(data.sample_count)], object)
        return pd.DataFrame(
            {
                "sample": np.tile(ids, len(order)),
                "name": np.repeat(self._names[order], len(ids)),
                "value": values[order].ravel().round(4),
            }
        ).dropna(ignore_index=True)

    def _observed(self) -> Floats:
        values = self.analysis.data.values.astype(float)
        values.flat[self.analysis.data.gaps] = np.nan
        return values

    def _level_of(self, node: int) -> Floats:
        """Read a discrete root's level off its indicators."""
        data = self.analysis.data
        indicators = data.values[data.owners == node]
        return (indicators[0] > indicators[0].mean() if len(indicators) == 1 else indicators.argmax(axis=0)).astype(
            float
        )

    def _binned(self) -> tuple[Ints, Ints]:
        data = self.analysis.data
        values, sizes = self._observed()[self._columns], data.arities
        if sizes is None:
            bins = int(np.clip(0.8 * np.sqrt(data.sample_count), 3, 12))
            scores = (values - np.nanmean(values, axis=1, keepdims=True)) / (
                np.nanstd(values, axis=1, keepdims=True) + 1e-300
            )
            values, sizes = np.clip(np.floor((scores / 5 + 0.5) * bins), 0, bins - 1), np.full(len(values), bins)
            for node in np.unique(data.owners[data.forced_roots]).tolist():
                values[node] = self._level_of(node)
                sizes[node] = np.nanmax(values[node]) + 1
        return np.nan_to_num(values, nan=-1).astype(np.int64), sizes

    def _partial_correlations(self, source: Ints, target: Ints) -> Floats:
        """Correlate each edge's ends given the neighbours of both, except children, which would distort it."""
        data, (tails, tips, heads) = self.analysis.data, self.network
        result = self.correlation(source, target)
        if np.isnan(result).all():
            return result
        both_ways = ~np.isin(heads, ONE_WAY)
        givers, takers = np.r_[tails, tips[both_ways]], np.r_[tips, tails[both_ways]]
        # A discrete root stands for all its indicators.
        widths = np.bincount(data.owners)[givers]
        givers, takers = np.repeat(self._columns[givers], widths) + places_within(widths), np.repeat(takers, widths)
        givers, sizes = givers[np.argsort(takers, kind="stable")], np.bincount(takers, minlength=self.analysis.count)
        ends = np.r_[source, target]
        edge = np.repeat(np.tile(np.arange(len(source)), 2), sizes[ends])
        given = givers[np.repeat((np.cumsum(sizes) - sizes)[ends], sizes[ends]) + places_within(sizes[ends])]
        first, second = self._columns[source], self._columns[target]
        outside = (given != first[edge]) & (given != second[edge])
        edge, given = edge[outside], given[outside]
        # Strongest first, as few samples cannot bear many. A repeat adds nothing to the factorisation.
        order = np.lexsort((given, -np.abs(self._matrix[given, second[edge]]), edge))
        edge, given = edge[order], given[order]
        most, place = min(MOST_GIVEN, data.sample_count // 3), places_within(np.bincount(edge))
        members, rows = np.zeros((len(source), most + 2), np.int32), np.arange(len(source))
        members[edge[place < most], place[place < most]] = given[place < most]
        sizes = np.minimum(np.bincount(edge, minlength=len(source)), most)
        members[rows, sizes], members[rows, sizes + 1] = first, second
        partial = np.empty(len(source))
        partial_correlations(models.gaussian_bic(self._matrix, 2, most + 1, 0), members, sizes + 2, partial)
        return np.where(np.isnan(result), np.nan, partial)

    def _ranking(self, source: Ints, target: Ints, confidence: Floats, strength: Floats | None = None) -> Ints:
        strength = np.fmax(np.abs(self.correlation(source, target) if strength is None else strength), 0).round(9)
        return np.lexsort((self._alphabetical[target], self._alphabetical[source], -strength, -confidence))

    def _if_resampled(self, shares: Floats) -> Floats:
        return shares.round(6) if self.analysis.settings.resamples else np.full(len(shares), np.nan)

    def _table(self, source: Ints, target: Ints, **columns: Any) -> pd.DataFrame:
        if len(self._variables) < len(self._names):
            shown = self._shown(source, target)
            source, target, columns = (
                source[shown],
                target[shown],
                {name: np.asarray(part)[shown] for name, part in columns.items()},
            )
        return pd.DataFrame(
            {"source": self._text.take(source), "target": self._text.take(target), **columns}, copy=False
        )
