"""The compiled steps of the market model. Airports and airlines are numbered from the largest.

Points are (x, y, z) in units of the reach, and ``size`` holds logarithms. A draw by weight without
replacement divides each weight by its *luck*, an exponential random number, and keeps the largest.
"""

import numpy as np

from lib.airlines.models.market_rule import RULE
from lib.core.compiling import helper, kernel
from lib.core.sampling import pick


@helper
def nearness(points: np.ndarray, i: int, j: int) -> float:
    """1 at no distance, and falling as its inverse square beyond the reach."""
    squared = 0.0
    for axis in range(3):
        squared += (points[i, axis] - points[j, axis]) ** 2
    return 1 / (1 + squared)


@kernel
def best(scores: np.ndarray, k: int) -> np.ndarray:
    """The positions of the ``k`` highest scores."""
    return np.argpartition(-scores, k - 1)[:k]


@kernel
def outback(
    points: np.ndarray, places: np.ndarray, takers: np.ndarray, n_remote: int, luck: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each of the ``takers`` in turn fills up with the remote airports nearest to one of them.

    Gives each airport's airline or -1, how regional each airline is, and its block's heart.
    """
    first, waiting = np.full(len(points), -1), np.arange(len(points) - n_remote, len(points))
    regional, heart = np.zeros(len(places)), np.zeros(len(places), np.int64)
    for airline in takers:
        if not len(waiting):
            break
        heart[airline] = waiting[int(luck[airline] * len(waiting))]
        near = np.array([nearness(points, heart[airline], i) for i in waiting])
        taken = min(places[airline] - 1, len(waiting))  # one place is for its home
        for k in best(near, taken):
            first[waiting[k]] = airline
        regional[airline] = taken / (places[airline] - 1)
        waiting = waiting[first[waiting] < 0]
    return first, regional, heart


@kernel
def homes(
    points: np.ndarray,
    size: np.ndarray,
    shares: np.ndarray,
    regional: np.ndarray,
    heart: np.ndarray,
    partner: np.ndarray,
    centralization: float,
    luck: np.ndarray,
) -> np.ndarray:
    """Each airline's home, among the airports that ``size`` lists. ``shares`` are of all routes."""
    home, based = np.zeros(len(shares), np.int64), np.zeros(len(size))
    appeal = np.exp(RULE.size_power * size)
    for airline in range(len(shares)):
        if partner[airline]:
            home[airline] = home[airline - 1]
        else:
            local, weights = regional[airline], appeal.copy()
            for i in range(len(size)):
                if based[i]:
                    weights[i] *= np.exp((1 - local) * centralization * based[i])
                if local:
                    gateway = nearness(points, heart[airline], i) ** RULE.local_power
                    weights[i] *= gateway if local == 1 else gateway**local
            home[airline] = pick(weights, luck[airline] * weights.sum())
        based[home[airline]] += shares[airline]
    return home


@kernel
def deal(
    points: np.ndarray,
    first: np.ndarray,
    home: np.ndarray,
    places: np.ndarray,
    regional: np.ndarray,
    luck: np.ndarray,
) -> None:
    """Enter in ``first`` an airline for each airport that has none and is nobody's home.

    The smallest go first, most likely to a large trunk airline nearby, while there is room.
    """
    free, waiting = places - 1, first < 0
    for airline in first[first >= 0]:
        free[airline] -= 1
    for airport in home:
        waiting[airport] = False
    appeal, weights = places * RULE.last_resort**regional, np.empty(len(places))
    for airport in np.flatnonzero(waiting)[: free.sum()][::-1]:
        for airline in range(len(places)):
            weights[airline] = 0.0
            if free[airline]:
                near = nearness(points, home[airline], airport)
                weights[airline] = appeal[airline] * near**RULE.local_power
        first[airport] = pick(weights, luck[airport] * weights.sum())
        free[first[airport]] -= 1


@kernel
def choose_routes(
    points: np.ndarray,
    appeal: np.ndarray,
    n_routes: int,
    breadth: float,
    regional: float,
    favored: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """One airline's routes, as pairs (base, spoke) of places in its list of airports.

    ``appeal`` holds logarithms, as do the scores; ``favored`` holds the routes of a partner's
    senior, with -1 for an airport that is not on this list.
    """
    n, trunk = len(points), 1 - regional
    rank = np.arange(1.0, n + 1)
    hubs = breadth * (RULE.hub_floor + RULE.hub_slope * (n_routes - n + 1) / n)
    pull = -trunk * ((rank - 1 / 2) / hubs) ** 2 - regional * np.log(rank)
    power = trunk * RULE.trunk_power + regional * RULE.regional_power

    needed = RULE.base_margin * n_routes // n
    most = min(n - 1, max(needed, RULE.most_bases))
    bases = min(most, max(needed, np.sum(pull > pull[0] - RULE.hopeless)))
    above = np.arange(n)
    starts = above * (2 * n - above - 1) // 2  # pair (u, v) is at starts[u] + v - u - 1
    # As many draws whatever the parameters, so that a search sees one seed change smoothly.
    score = rng.standard_exponential(starts[most])[: starts[bases]]
    for one, other in favored:
        u, v = min(one, other), max(one, other)
        if 0 <= u < bases:
            score[starts[u] + v - u - 1] *= np.exp(-RULE.loyalty)

    lifeline = np.arange(-1, n - 1)  # each airport's best route up the list
    for u in range(bases):
        for v in range(u + 1, n):
            pair = starts[u] + v - u - 1
            worth = pull[u] + trunk * appeal[v] + power * np.log(nearness(points, u, v))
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
    points: np.ndarray,
    size: np.ndarray,
    home: np.ndarray,
    first: np.ndarray,
    places: np.ndarray,
    budgets: np.ndarray,
    regional: np.ndarray,
    partner: np.ndarray,
    breadth: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Let each airline in turn choose its airports, list them and fly. Gives (layer, u, v)."""
    n, weight = len(points), np.exp(size)
    for airport in home:
        weight[airport] = RULE.home_bonus * np.exp(size[airport])
    edges, done = np.empty((budgets.sum(), 3), np.int64), 0
    load, wish = np.zeros(n), np.zeros(n)
    place, listed = np.full(n, -1), np.arange(0)  # of the airline before
    for airline in range(len(places)):
        luck, more_luck = rng.standard_exponential(n), rng.standard_exponential(n)
        for i in range(n):
            wish[i] = weight[i] * nearness(points, home[airline], i) / luck[i]
            if partner[airline] and place[i] >= 0:
                wish[i] *= np.exp(RULE.loyalty)
            if first[i] == airline or i == home[airline]:
                wish[i] = np.inf
        chosen = best(wish, places[airline])

        standing, appeal = np.empty(len(chosen)), np.empty(len(chosen))
        for k, i in enumerate(chosen):
            crowd = np.log(1 + load[i])
            appeal[k] = RULE.size_power * size[i] - crowd
            standing[k] = (1 - regional[airline]) * RULE.size_power * size[i] - np.log(more_luck[i])
            if i == home[airline]:
                standing[k] = np.inf
            elif partner[airline]:
                standing[k] -= RULE.loyalty * np.log(
                    1 + (place[i] if place[i] >= 0 else len(listed))
                )
            else:
                standing[k] -= crowd
        order = np.argsort(-standing)
        listed, appeal = chosen[order], appeal[order]
        place[:] = -1
        for rank, airport in enumerate(listed):
            place[airport] = rank

        favored = np.empty((budgets[airline - 1] if partner[airline] else 0, 2), np.int64)
        for k, (_, u, v) in enumerate(edges[done - len(favored) : done]):
            favored[k, 0], favored[k, 1] = place[u], place[v]
        routes = choose_routes(
            points[listed], appeal, budgets[airline], breadth, regional[airline], favored, rng
        )
        for base, spoke in routes:
            u, v = listed[base], listed[spoke]
            edges[done, 0], edges[done, 1], edges[done, 2] = airline, u, v
            load[u] += n / len(edges)
            load[v] += n / len(edges)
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
