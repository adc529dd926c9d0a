"""The compiled steps of the market model. Airports and airlines are numbered from the largest.

Every choice is a draw by weight, without replacement: divide each weight by its *luck*, an
exponential random number, and keep the largest.
"""

import numpy as np

from lib.airlines.models.market_rule import RULE
from lib.core.compiling import kernel


@kernel
def nearness(here: np.ndarray, i: int, there: np.ndarray, j: int) -> float:
    """1 at no distance, and falling as its inverse square beyond the reach."""
    squared = 0.0
    for axis in range(here.shape[1]):
        squared += (here[i, axis] - there[j, axis]) ** 2
    return 1 / (1 + squared / RULE.reach**2)


@kernel
def best(scores: np.ndarray, k: int) -> np.ndarray:
    """The positions of the ``k`` highest scores."""
    return np.argpartition(-scores, k - 1)[:k]


@kernel
def first_airlines(
    xy: np.ndarray,
    centers: np.ndarray,
    places: np.ndarray,
    leader: np.ndarray,
    takers: np.ndarray,
    n_remote: int,
    luck: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each airport's first airline (-1 if all are full), and how regional each airline is.

    The ``takers`` in turn fill up with the remote airports. The other airports, the smallest
    first, go to large trunk airlines nearby. Every airline keeps one place free for a gateway.
    """
    first, free = np.full(len(xy), -1), places - 1
    regional, left = np.zeros(len(places)), len(xy)
    for airline in takers:
        taken = min(free[airline], left - (len(xy) - n_remote))
        first[left - taken : left] = airline
        regional[airline] = taken / free[airline]
        free[airline] -= taken
        left -= taken
    regional = regional[leader]
    appeal = (places / places[0]) ** RULE.first_power
    appeal *= RULE.last_resort ** (regional > RULE.regional_above)
    running_total = np.zeros(len(places))
    for airport in range(left - 1, max(left - free.sum(), 0) - 1, -1):
        total = 0.0
        for airline in range(len(places)):
            if free[airline]:
                near = nearness(xy, airport, centers, airline)
                total += appeal[airline] * near**RULE.home_power
            running_total[airline] = total
        first[airport] = np.searchsorted(running_total, (1 - luck[airport]) * total)
        free[first[airport]] -= 1
    return first, regional


@kernel
def choose_routes(
    xy: np.ndarray,
    size: np.ndarray,
    n_routes: int,
    breadth: float,
    regional: float,
    favored: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """One airline's routes, as pairs (base, spoke) of places in its list of airports.

    ``size`` holds logarithms, as do the scores; ``favored`` holds the routes of a partner's
    senior, with -1 for an airport that is not on this list.
    """
    n, trunk = len(xy), 1 - regional
    rank = np.arange(1.0, n + 1)
    hubs = breadth * ((n_routes - n + 1) / n + RULE.hub_floor) ** RULE.hub_power
    pull = -trunk * ((rank - RULE.rank_offset) / hubs) ** RULE.pull_power
    pull -= regional * RULE.regional_power * np.log(rank)

    needed = RULE.base_margin * n_routes // n
    most = min(n - 1, max(needed, RULE.most_bases))
    bases = min(most, max(needed, np.sum(pull > pull[0] - RULE.hopeless)))
    above = np.arange(n)
    starts = above * (2 * n - above - 1) // 2  # pair (u, v) is at starts[u] + v - u - 1
    # As many draws whatever the parameters, so that a search sees one seed change smoothly.
    score = rng.standard_exponential(starts[most])[: starts[bases]]
    for u, v in favored:
        if 0 <= u < min(v, bases):
            score[starts[u] + v - u - 1] *= np.exp(-RULE.loyalty)

    lifeline = np.arange(-1, n - 1)  # each airport's best route up the list
    for u in range(bases):
        for v in range(u + 1, n):
            pair = starts[u] + v - u - 1
            near = np.log(nearness(xy, u, xy, v))
            worth = pull[u] + trunk * RULE.spoke_power * size[v]
            worth += RULE.nearness_power * (1 + regional) * near
            score[pair] = worth - np.log(score[pair])
            if score[pair] > score[lifeline[v]]:
                lifeline[v] = pair
    for v in range(1, n):
        score[lifeline[v]] = np.inf

    routes = np.empty((n_routes, 2), np.int64)
    for row, pair in enumerate(best(score, n_routes)):
        u = np.searchsorted(starts, pair + 1) - 1
        routes[row, 0], routes[row, 1] = u, pair - starts[u] + u + 1
    return routes


@kernel
def grow(
    xy: np.ndarray,
    size: np.ndarray,
    centers: np.ndarray,
    first: np.ndarray,
    places: np.ndarray,
    budgets: np.ndarray,
    regional: np.ndarray,
    partner: np.ndarray,
    breadth: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Let each airline in turn choose its airports, list them and fly. Gives (layer, u, v)."""
    n, weight = len(xy), np.exp(size)
    edges, done = np.empty((budgets.sum(), 3), np.int64), 0
    busy, wish, place = np.zeros(n), np.zeros(n), np.zeros(n, np.int64)
    listed = np.arange(0)
    for airline in range(len(places)):
        luck, more_luck = rng.standard_exponential(n), rng.standard_exponential(n)
        for i in range(n):
            near = nearness(xy, i, centers, airline)
            wish[i] = -(n + i) if partner[airline] else weight[i] * near**RULE.home_power / luck[i]
        if partner[airline]:
            for rank, airport in enumerate(listed):  # the senior's list, in its order
                wish[airport] = -rank
        must = wish.copy()
        for i in range(n):
            if first[i] == airline:
                must[i] = np.inf
        chosen = best(must, places[airline])

        standing = np.empty(len(chosen))
        for k, i in enumerate(chosen):
            merit = (1 - regional[airline]) * RULE.list_power * size[i]
            merit -= RULE.crowding * busy[i] / len(edges)
            standing[k] = wish[i] if partner[airline] else merit - np.log(more_luck[i])
        listed = chosen[np.argsort(-standing)]
        place[:] = -1
        for rank, airport in enumerate(listed):
            place[airport] = rank

        favored = np.empty((budgets[airline - 1] if partner[airline] else 0, 2), np.int64)
        for k, (_, u, v) in enumerate(edges[done - len(favored) : done]):
            favored[k, 0], favored[k, 1] = place[u], place[v]
        routes = choose_routes(
            xy[listed], size[listed], budgets[airline], breadth, regional[airline], favored, rng
        )
        for base, spoke in routes:
            u, v = listed[base], listed[spoke]
            edges[done, 0], edges[done, 1], edges[done, 2] = airline, u, v
            busy[u] += 1
            busy[v] += 1
            done += 1
    return edges


@kernel
def unequal_shares(
    total: float, trend: np.ndarray, noise: np.ndarray, base: np.ndarray, sd: float, least: float
) -> np.ndarray:
    """Shares of ``total`` in proportion to exp(slope * trend + noise).

    The slope, ``least`` or more, is the one that gives ``base`` plus the shares this ``sd``.
    """
    low, high, shares = least, RULE.most_slope, np.zeros(len(trend))
    for _ in range(RULE.halvings):
        slope = (low + high) / 2
        shares = np.exp(slope * trend + noise)
        shares *= total / shares.sum()
        low, high = (slope, high) if np.std(base + shares) < sd else (low, slope)
    return shares
