"""The market model as its definition reads, in plain weights and lists, with the same luck."""

import math
from collections import Counter
from itertools import accumulate, combinations, pairwise
from statistics import pstdev

import numpy as np

from lib.airlines.models.sizes import confined


def near(here, there):
    return 1 / (1 + (math.dist(here, there) / 0.15) ** 2)


def whole_shares(total, weights_at, base, sd, least, offset):
    """Share ``total`` out at the slope that gives ``base`` plus the shares this ``sd``."""
    low, high = least, 16
    for _ in range(20):
        slope = (low + high) / 2
        weights = weights_at(slope)
        shares = [total * weight / sum(weights) for weight in weights]
        too_even = pstdev([float(a + b) for a, b in zip(base, shares, strict=True)]) < sd
        low, high = (slope, high) if too_even else (low, slope)
    marks = [0] + [math.floor(so_far + offset) for so_far in accumulate(shares)]
    return np.array([after - before for before, after in pairwise(marks)])


def numbers_of_airports(n, m, layers, coverage, spread, offset):
    def falling(slope):
        return [math.exp(-slope * k / layers) for k in range(layers)]

    most = min(m + layers, n * layers)
    total = min(max(round(coverage * m), n + layers, 2 * layers), most)
    while True:
        places = whole_shares(total, falling, [0] * layers, spread * total / layers, 0, offset)
        places = confined(places, total, np.full(layers, 2), np.full(layers, n))
        if sum(math.comb(k, 2) for k in places) >= m:
            return np.array(sorted(places, reverse=True))
        total = min(math.ceil(1.1 * total), most)


def numbers_of_routes(m, places, spread, noise, offset):
    def rising(slope):
        return places.astype(float) ** slope * np.exp(noise)

    tree = places - 1
    extra = whole_shares(m - sum(tree), rising, tree, spread * m / len(places), 0.5, offset)
    room = np.array([math.comb(k, 2) for k in places]) - tree
    if sum(2 * room // 3) >= m - sum(tree):
        room = 2 * room // 3
    return confined(tree + extra, m, tree, tree + room)


def deal(xy, center, places, leader, takers, n_remote, luck):
    """The airports that each airline must serve, and how regional it is."""
    dealt, waiting = [[] for _ in places], list(range(len(xy)))
    for airline in takers:
        while len(dealt[airline]) < places[airline] - 1 and len(waiting) > len(xy) - n_remote:
            dealt[airline].append(waiting.pop())
    regional = [len(dealt[k]) / (places[k] - 1) for k in leader]
    for airport in reversed(waiting):
        weights = {
            k: float(size) ** 8 * near(xy[airport], center[k]) ** 2 * 1e-9 ** (regional[k] > 0.5)
            for k, size in enumerate(places)
            if len(dealt[k]) < size - 1
        }
        mark = (1 - luck[airport]) * sum(weights.values())
        for airline, so_far in zip(weights, accumulate(weights.values()), strict=True):
            if so_far >= mark:
                dealt[airline].append(airport)
                break
    return dealt, regional


def fly(listed, budget, xy, size, breadth, regional, favored, rng):
    """One airline's routes, as (base, spoke)."""
    hubs = breadth * ((budget - (len(listed) - 1)) / len(listed) + 0.12) ** 1.36
    score = {}
    for (place, base), (_, spoke) in combinations(enumerate(listed, start=1), 2):
        log_pull = -(((place - 0.5) / hubs) ** 1.2)  # the pull itself can be too small to hold
        weight = (size[spoke] ** 0.6) ** (1 - regional) * (place**-0.8) ** regional
        weight *= near(xy[base], xy[spoke]) ** (1.4 * (1 + regional))
        weight *= math.exp(8) if (base, spoke) in favored else 1
        score[base, spoke] = (1 - regional) * log_pull + math.log(weight / rng.exponential())
    ranked = sorted(score, key=score.get, reverse=True)
    tree = [next(route for route in ranked if route[1] == spoke) for spoke in listed[1:]]
    return (tree + [route for route in ranked if route not in tree])[:budget]


def market(n, m, layers, *, seed, **given):
    """The rows (layer, u, v) and the airports' positions, for airlines of up to 200 airports."""
    rng = np.random.default_rng(seed)
    xy, center = rng.random((n, 2)), rng.random((layers, 2))
    size = [math.exp(-given["steepness"] * math.sqrt((i + 1) / n)) for i in range(1, n + 1)]

    leader, offset, share = [0], rng.random(), given["partner_share"]
    for k in range(1, layers):
        follows = math.floor(offset + share * k) > math.floor(offset + share * (k - 1))
        leader.append(leader[-1] if follows else k)
    style = ((rng.permutation(layers) + rng.random(layers)) / layers - 0.5) * math.sqrt(12)
    center, noise = center[leader], given["variety"] * style[leader]
    places = numbers_of_airports(
        n, m, layers, given["coverage"], given["airport_spread"], rng.random()
    )
    budgets = numbers_of_routes(m, places, given["route_spread"], noise, rng.random())
    takers = [k for k in 1 + rng.permutation(layers - 1) if leader[k] == k]
    n_remote = int(n * given["remote_share"])
    dealt, regional = deal(xy, center, places, leader, takers, n_remote, rng.random(n))

    rows, listed, routes = [], [], []
    for k in range(layers):
        luck, more_luck = rng.exponential(size=n), rng.exponential(size=n)
        if leader[k] == k:
            wish = [size[i] * near(xy[i], center[k]) ** 2 / luck[i] for i in range(n)]
            wished = sorted(range(n), key=wish.__getitem__, reverse=True)
        else:
            wished = listed + [i for i in range(n) if i not in listed]
        chosen = (dealt[k] + [i for i in wished if i not in dealt[k]])[: places[k]]
        if leader[k] == k:
            busy = Counter(end for _, *ends in rows for end in ends)
            standing = {
                i: size[i] ** (0.4 * (1 - regional[k])) * math.exp(-14 * busy[i] / m) / more_luck[i]
                for i in chosen
            }
            listed, routes = sorted(chosen, key=standing.get, reverse=True), []
        else:
            listed = sorted(chosen, key=wished.index)
        routes = fly(listed, budgets[k], xy, size, given["hub_breadth"], regional[k], routes, rng)
        rows += [(k, base, spoke) for base, spoke in routes]

    layer, airport = rng.permutation(layers), rng.permutation(n)
    return [(layer[k], airport[u], airport[v]) for k, u, v in rows], xy[np.argsort(airport)]
