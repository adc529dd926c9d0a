"""The inner steps of the market model. Airports and airlines are numbered from the largest.

Points are (x, y, z) in units of the reach, and ``size`` holds logarithms. A draw by weight without
replacement divides each weight by its *luck*, an exponential random number, and keeps the largest.
"""

import numpy as np

from lib.airlines.models.market_rule import RULE
from lib.core.compiling import helper, kernel
from lib.core.queues import highest, offer, shortlist
from lib.core.sampling import pick


@helper
def nearness(points: np.ndarray, i: int, j: int) -> float:
    """1 at no distance, and falling as its inverse square beyond the reach."""
    squared = 0.0
    for axis in range(3):
        squared += (points[i, axis] - points[j, axis]) ** 2
    return 1 / (1 + squared)


@helper
def _sum(values: np.ndarray) -> float:
    whole = 0.0
    for value in values:
        whole += value
    return whole


@kernel
def _luck(count: int, rng: np.random.Generator) -> np.ndarray:
    luck = np.empty(count)
    for k in range(count):
        luck[k] = rng.standard_exponential()
    return luck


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
        taken = min(places[airline] - 1, len(waiting))  # one place is for its home
        first[waiting[highest(_nearness_of(points, heart[airline], waiting), taken)]] = airline
        regional[airline] = taken / (places[airline] - 1)
        waiting = waiting[first[waiting] < 0]
    return first, regional, heart


@kernel
def _nearness_of(points: np.ndarray, i: int, others: np.ndarray) -> np.ndarray:
    near = np.empty(len(others))
    for k in range(len(others)):
        near[k] = nearness(points, i, others[k])
    return near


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
    appeal, weights = np.empty(len(size)), np.empty(len(size))
    for i in range(len(size)):
        appeal[i] = np.exp(RULE.size_power * size[i])
    for airline in range(len(shares)):
        if partner[airline]:
            home[airline] = home[airline - 1]
        else:
            local = regional[airline]
            for i in range(len(size)):
                weights[i] = appeal[i]
                if based[i]:
                    weights[i] *= np.exp((1 - local) * centralization * based[i])
                if local:
                    gateway = nearness(points, heart[airline], i) ** RULE.local_power
                    weights[i] *= gateway if local == 1 else gateway**local
            home[airline] = pick(weights, luck[airline] * _sum(weights))
        based[home[airline]] += shares[airline]
    return home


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
    free -= np.bincount(first[~waiting], minlength=len(free))
    waiting[home] = False
    appeal = places * RULE.last_resort**regional
    _deal(points, first, home, free, appeal, waiting.nonzero()[0][: free.sum()], luck)


@kernel
def _deal(
    points: np.ndarray,
    first: np.ndarray,
    home: np.ndarray,
    free: np.ndarray,
    appeal: np.ndarray,
    waiting: np.ndarray,
    luck: np.ndarray,
) -> None:
    weights = np.empty(len(free))
    for turn in range(len(waiting) - 1, -1, -1):
        airport = waiting[turn]
        for airline in range(len(free)):
            weights[airline] = 0.0
            if free[airline]:
                near = nearness(points, home[airline], airport)
                weights[airline] = appeal[airline] * near**RULE.local_power
        first[airport] = pick(weights, luck[airport] * _sum(weights))
        free[first[airport]] -= 1


@helper
def _pair(n: int, u: int, v: int) -> int:
    """How many pairs among ``n`` come before (u, v), where u < v."""
    return u * (2 * n - u - 1) // 2 + v - u - 1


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
    hubs = breadth * (RULE.hub_floor + RULE.hub_slope * (n_routes - n + 1) / n)
    power = trunk * RULE.trunk_power + regional * RULE.regional_power
    needed = RULE.base_margin * n_routes // n
    most = min(n - 1, max(needed, RULE.most_bases))
    # As many draws whatever the parameters, so that a search sees one seed change smoothly.
    luck = _luck(_pair(n, most, most + 1), rng)
    for k in range(len(favored)):
        u, v = min(favored[k, 0], favored[k, 1]), max(favored[k, 0], favored[k, 1])
        if 0 <= u < most:
            luck[_pair(n, u, v)] *= np.exp(-RULE.loyalty)

    # Each airport keeps its best route up the list, its lifeline. The others compete for the spare
    # places, in a heap whose front is the first that is left out.
    lifeline, held = np.empty(n, np.int64), np.empty(n)
    spare = shortlist(n_routes - (n - 1) + 1, -np.inf)
    for u in range(most):
        pull = -trunk * ((u + 1 / 2) / hubs) ** 2 - regional * np.log(u + 1)
        if u >= needed and pull <= -trunk * (1 / 2 / hubs) ** 2 - RULE.hopeless:
            break
        row = _pair(n, u, u + 1) - (u + 1)
        for v in range(u + 1, n):
            worth, chance = pull + trunk * appeal[v], luck[row + v]
            # Most pairs are too far behind for their luck, even at no distance: exp(x) > x³ / 2.
            if u and chance * (min(held[v], spare.keys[0]) - worth) ** 3 > 2:
                continue
            score, route = (
                worth + power * np.log(nearness(points, u, v)) - np.log(chance),
                u * n + v,
            )
            if u == 0 or score > held[v]:
                score, route, held[v], lifeline[v] = held[v], lifeline[v], score, route
            if u:
                offer(spare, score, route)

    routes = np.empty((n_routes, 2), np.int64)
    for k in range(n_routes):
        route = lifeline[k + 1] if k < n - 1 else spare.items[k - (n - 1) + 1]
        routes[k, 0], routes[k, 1] = route // n, route % n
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
    n, m, done = len(points), 0, 0
    weight, load, wish = np.empty(n), np.zeros(n), np.empty(n)
    place = np.empty(n, np.int64)  # in the list of the airline before
    for i in range(n):
        weight[i], place[i] = np.exp(size[i]), -1
    for airline in range(len(places)):
        weight[home[airline]] = RULE.home_bonus * np.exp(size[home[airline]])
        m += budgets[airline]
    edges = np.empty((m, 3), np.int64)
    for airline in range(len(places)):
        luck, more_luck = _luck(n, rng), _luck(n, rng)
        for i in range(n):
            wish[i] = weight[i] * nearness(points, home[airline], i) / luck[i]
            if partner[airline] and place[i] >= 0:
                wish[i] *= np.exp(RULE.loyalty)
            if first[i] == airline or i == home[airline]:
                wish[i] = np.inf
        chosen = highest(wish, places[airline])

        standing = np.empty(len(chosen))
        for k in range(len(chosen)):
            i = chosen[k]
            standing[k] = (1 - regional[airline]) * RULE.size_power * size[i] - np.log(more_luck[i])
            if i == home[airline]:
                standing[k] = np.inf
            elif partner[airline]:
                rank = place[i] if place[i] >= 0 else places[airline - 1]
                standing[k] -= RULE.loyalty * np.log(1 + rank)
            else:
                standing[k] -= np.log(1 + load[i])
        listed = highest(standing, len(chosen))
        for i in range(n):
            place[i] = -1
        where, appeal = np.empty((len(chosen), 3)), np.empty(len(chosen))
        for rank in range(len(chosen)):
            i = listed[rank] = chosen[listed[rank]]
            place[i], appeal[rank] = rank, RULE.size_power * size[i] - np.log(1 + load[i])
            for axis in range(3):
                where[rank, axis] = points[i, axis]

        favored = np.empty((budgets[airline - 1] if partner[airline] else 0, 2), np.int64)
        for k in range(len(favored)):
            favored[k, 0], favored[k, 1] = (
                place[edges[done - 1 - k, 1]],
                place[edges[done - 1 - k, 2]],
            )
        routes = choose_routes(
            where, appeal, budgets[airline], breadth, regional[airline], favored, rng
        )
        for k in range(len(routes)):
            u, v = listed[routes[k, 0]], listed[routes[k, 1]]
            edges[done, 0], edges[done, 1], edges[done, 2] = airline, u, v
            load[u] += n / m
            load[v] += n / m
            done += 1
    return edges


@kernel
def unequal_shares(
    total: float, trend: np.ndarray, noise: np.ndarray, base: np.ndarray, sd: float, least: float
) -> np.ndarray:
    """Shares of ``total`` in proportion to exp(slope * trend + noise).

    The slope, ``least`` or more, is the one that gives ``base`` plus the shares this ``sd``.
    """
    n, low, high, shares = len(trend), least, RULE.most_slope, np.empty(len(trend))
    for _ in range(RULE.halvings):
        slope = (low + high) / 2
        for k in range(n):
            shares[k] = np.exp(slope * trend[k] + noise[k])
        factor, whole, squares = total / _sum(shares), 0.0, 0.0
        for k in range(n):
            shares[k] *= factor
            whole += base[k] + shares[k]
        for k in range(n):
            squares += (base[k] + shares[k] - whole / n) ** 2
        low, high = (slope, high) if np.sqrt(squares / n) < sd else (low, slope)
    return shares
