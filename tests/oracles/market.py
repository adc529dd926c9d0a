"""The market model as its definition reads, in plain weights and lists, with the same luck."""

import math
from collections import Counter
from itertools import accumulate, combinations, pairwise
from statistics import pstdev

import numpy as np

from lib.airlines.models.sizes import confined


def near(here, there):
    return 1 / (1 + (math.dist(here, there) / 0.16) ** 2)


def lottery(weights, luck):
    mark = luck * sum(weights.values())
    return next(
        k for k, top in zip(weights, accumulate(weights.values()), strict=True) if top > mark
    )


def whole_shares(total, weights_at, base, sd, least, offset):
    """Share ``total`` out at the slope that gives ``base`` plus the shares this ``sd``."""
    low, high = least, 24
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
        return [math.exp(-slope * ((k + 0.5) / layers) ** 0.35) for k in range(layers)]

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


def blocks(xy, places, takers, remote, luck):
    """The remote airports of each airline, and the one around which they lie."""
    dealt, heart = [[] for _ in places], {}
    for k in takers:
        if remote:
            heart[k] = remote[int(luck[k] * len(remote))]
            dealt[k] = sorted(remote, key=lambda i: math.dist(xy[i], xy[heart[k]]))[: places[k] - 1]
            remote = [i for i in remote if i not in dealt[k]]
    return dealt, heart


def fly(listed, budget, xy, appeal, breadth, regional, favored, rng):
    """One airline's routes, as (base, spoke)."""
    hubs = breadth * (0.25 + 2.5 * (budget - (len(listed) - 1)) / len(listed))
    score, trunk = {}, 1 - regional
    for (place, base), (_, spoke) in combinations(enumerate(listed, start=1), 2):
        log_pull = -(((place - 0.5) / hubs) ** 2)  # the pull itself can be too small to hold
        nearness = near(xy[base], xy[spoke])
        weight = (appeal[spoke] * nearness**0.35) ** trunk * (nearness**7 / place) ** regional
        weight *= math.exp(7) if {(base, spoke), (spoke, base)} & set(favored) else 1
        score[base, spoke] = trunk * log_pull + math.log(weight / rng.exponential())
    ranked = sorted(score, key=score.get, reverse=True)
    tree = [next(route for route in ranked if route[1] == spoke) for spoke in listed[1:]]
    return (tree + [route for route in ranked if route not in tree])[:budget]


def market(n, m, layers, *, seed, **given):
    """The rows (layer, u, v) and the airports' positions, for airlines of up to 200 airports."""
    rng = np.random.default_rng(seed)
    xy = rng.random((n, 2))
    size = [math.exp(-given["steepness"] * math.sqrt((i + 1) / n)) for i in range(1, n + 1)]

    leader, offset, share = [0], rng.random(), given["partner_share"]
    for k in range(1, layers):
        follows = math.floor(offset + share * k) > math.floor(offset + share * (k - 1))
        leader.append(leader[-1] if follows else k)
    style = ((rng.permutation(layers) + rng.random(layers)) / layers - 0.5) * math.sqrt(12)
    places = numbers_of_airports(
        n, m, layers, given["coverage"], given["airport_spread"], rng.random()
    )
    noise = given["variety"] * style[leader]
    budgets = numbers_of_routes(m, places, given["route_spread"], noise, rng.random())

    takers = [k for k in 1 + rng.permutation(layers - 1) if leader[k] == k]
    towns = max(n - round(n * given["remote_share"]), 1)
    dealt, heart = blocks(xy, places, takers, list(range(towns, n)), rng.random(layers))
    regional = [len(dealt[k]) / (places[k] - 1) for k in leader]

    home = []
    for k, luck in enumerate(rng.random(layers)):
        weights = {}
        for i in range(towns):
            based = sum(budgets[j] for j in range(k) if home[j] == i) / m
            gateway = near(xy[i], xy[heart[k]]) ** 4 if k in heart else 1
            flock = math.exp(given["centralization"] * based)
            weights[i] = size[i] ** 0.45 * flock ** (1 - regional[k]) * gateway ** regional[k]
        home.append(lottery(weights, luck) if leader[k] == k else home[-1])

    waiting = [i for i in range(n) if i not in home and not any(i in some for some in dealt)]
    room, luck = sum(places) - layers - sum(map(len, dealt)), rng.random(n)
    for i in reversed(waiting[:room]):
        weights = {
            k: places[k] * near(xy[i], xy[home[k]]) ** 4 * 3e-7 ** regional[k]
            for k in range(layers)
            if len(dealt[k]) < places[k] - 1
        }
        dealt[lottery(weights, luck[i])].append(i)

    rows, listed, routes = [], [], []
    for k in range(layers):
        luck, more_luck = rng.exponential(size=n), rng.exponential(size=n)
        senior, favored = (listed, routes) if leader[k] != k else ([], [])
        wish = [size[i] * near(xy[i], xy[home[k]]) * 5 ** (i in home) / luck[i] for i in range(n)]
        wished = sorted(range(n), key=lambda i: -wish[i] * math.exp(7 * (i in senior)))
        others = [i for i in [*dealt[k], *wished] if i != home[k]]
        others = list(dict.fromkeys(others))[: places[k] - 1]

        busy = Counter(end for _, *ends in rows for end in ends)
        crowd = [1 + busy[i] * n / m for i in range(n)]
        standing = {}
        for i in others:
            place = 1 + (senior.index(i) if i in senior else len(senior))
            standing[i] = size[i] ** (0.45 * (1 - regional[k])) / more_luck[i]
            standing[i] /= place**7 if senior else crowd[i]
        listed = [home[k], *sorted(others, key=standing.get, reverse=True)]
        appeal = [size[i] ** 0.45 / crowd[i] for i in range(n)]
        routes = fly(
            listed, budgets[k], xy, appeal, given["hub_breadth"], regional[k], favored, rng
        )
        rows += [(k, base, spoke) for base, spoke in routes]

    layer, airport = rng.permutation(layers), rng.permutation(n)
    return [(layer[k], airport[u], airport[v]) for k, u, v in rows], xy[np.argsort(airport)]
