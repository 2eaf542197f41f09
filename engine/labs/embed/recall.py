"""Recommendations, and how many of a user's later items they find."""

import numpy as np

from engine.labs.embed.vectors import Flags, Floats, Places


def is_later(users: Places, times: Floats, share: float = 0.2) -> Flags:
    """The latest share of each user's interactions: at least one, unless it is the only one."""
    order, lengths = np.lexsort((times, users)), np.bincount(users)
    held = np.where(lengths > 1, np.maximum(np.round(lengths * share), 1), 0)
    later = np.empty(len(users), bool)
    later[order] = np.arange(len(users)) >= (np.cumsum(lengths) - held)[users[order]]
    return later


def top_items(scores: Floats, seen: Flags, count: int) -> Places:
    """For each row the unseen items of highest score, the best first; -1 when they run out."""
    costs, count = np.where(seen, np.inf, -scores), min(count, seen.shape[1])
    best = np.sort(np.argpartition(costs, count - 1)[:, :count])
    best = np.take_along_axis(best, np.take_along_axis(costs, best, 1).argsort(kind="stable"), 1)
    return np.where(np.take_along_axis(seen, best, 1), -1, best)


def recall(recommended: Places, later: Flags) -> Floats:
    """For each user, the share of the later items that are recommended. 0 without any."""
    found = np.take_along_axis(later, recommended, 1) & (recommended >= 0)
    return np.asarray(found.sum(axis=1) / np.maximum(later.sum(axis=1), 1))
