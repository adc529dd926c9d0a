"""Edge betweenness: how many shortest paths use each road.

Brandes' algorithm runs Dijkstra's from every city. Road networks allow better. Cities are taken
out one at a time, least degree first, and shortcuts keep the distances between the rest (a
contraction hierarchy). Every shortest path then climbs to cities taken out later and descends
again, in an order that is the same for all sources. So no priority queue is needed, and many
sources are followed at once, side by side in the processor's vector lanes.
"""

import numpy as np

from lib.core.compiling import kernel

LANES = 32

# Until it has freed one large block, glibc returns our scratch arrays to the system after every
# call, and getting them back doubles the time. This block is never touched.
np.empty(2**24, np.uint8)


def edge_betweenness(n: int, edges: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each edge, the number of pairs of cities whose shortest path uses it.

    A pair with several equally short paths gives each an equal share.
    """
    # With this many arcs, a hierarchy saves nothing over Dijkstra's algorithm.
    most_arcs = min(n * n, 40 * (len(edges) + n), 4_000_000) + len(edges)
    done, rank, first, upward, ends, length, ways, arc_of = _contract(n, edges, lengths, most_arcs)
    if not done:
        return _by_dijkstra(n, edges, lengths)
    useful = _useful(first, upward, ends, length, arc_of)
    flow = _climb_and_descend(first, upward // 2, rank[ends[upward]], useful, length, ways)
    return _unpack(first, upward, ends, length, ways, arc_of, flow, lengths)


@kernel(inline="always")
def _no_longer(a: float, b: float) -> bool:
    """Whether a <= b within rounding. The slack stays below the shortest possible road."""
    return a <= b + min(2e-10 * b, 1e-7)


@kernel
def _contract(n: int, edges: np.ndarray, lengths: np.ndarray, most_arcs: int) -> tuple:
    """Take the cities out in turn, joining each one's neighbours by arcs.

    Arc a runs between ``ends[2a]`` and ``ends[2a + 1]``, and stands for ``ways[a]`` paths of
    ``length[a]``. The first arcs are the roads. ``upward[first[r]:first[r + 1]]`` holds the far
    ends, as places in ``ends``, of the arcs that the city of rank r had when it was taken out.
    """
    ends, following = np.empty(2 * most_arcs, np.int32), np.empty(2 * most_arcs, np.int32)
    length, ways = np.empty(most_arcs), np.empty(most_arcs)
    arc_of = np.full((n, n), -1, np.int32)
    latest, degree, rank = np.full(n, -1), np.full(n, 0), np.full(n, -1)
    first, upward = np.full(n + 1, 0), np.empty(most_arcs, np.int32)

    def join(arc: int, u: int, v: int, km: float, paths: float) -> None:
        arc_of[u, v] = arc_of[v, u] = arc
        length[arc], ways[arc] = km, paths
        ends[2 * arc], following[2 * arc], latest[u] = v, latest[u], 2 * arc
        ends[2 * arc + 1], following[2 * arc + 1], latest[v] = u, latest[v], 2 * arc + 1
        degree[u] += 1
        degree[v] += 1

    n_arcs = len(edges)
    for arc in range(n_arcs):
        join(arc, edges[arc, 0], edges[arc, 1], lengths[arc], 1.0)
    taken, least, remaining = 0, 0, np.arange(n)
    while taken < n and n_arcs + least * (least - 1) // 2 <= most_arcs:
        waiting, next_least = 0, n
        for place in range(n - taken):
            city = remaining[place]
            if degree[city] > least or n_arcs + least * (least - 1) // 2 > most_arcs:
                remaining[waiting] = city
                waiting += 1
                continue
            start = stop = first[taken]
            end = latest[city]
            while end >= 0:
                if rank[ends[end]] < 0:
                    upward[stop] = end
                    stop += 1
                    degree[ends[end]] -= 1
                end = following[end]
            rank[city] = taken
            taken += 1
            first[taken] = stop
            for i in range(start, stop):
                for j in range(start, i):
                    a, b = upward[i] // 2, upward[j] // 2
                    u, v = ends[upward[i]], ends[upward[j]]
                    km, paths, arc = length[a] + length[b], ways[a] * ways[b], arc_of[u, v]
                    if arc < 0:
                        join(n_arcs, u, v, km, paths)
                        n_arcs += 1
                    elif _no_longer(km, length[arc]):
                        ways[arc] = paths + ways[arc] * _no_longer(length[arc], km)
                        length[arc] = min(km, length[arc])
        for place in range(waiting):
            next_least = min(next_least, degree[remaining[place]])
        least = next_least
    return taken == n, rank, first, upward[:n_arcs], ends, length[:n_arcs], ways, arc_of


@kernel
def _useful(
    first: np.ndarray, upward: np.ndarray, ends: np.ndarray, length: np.ndarray, arc_of: np.ndarray
) -> np.ndarray:
    """Which arcs are shortest paths themselves, and not beaten by a way through higher cities."""
    best = length.copy()
    for city in range(len(first) - 2, -1, -1):
        for i in range(first[city], first[city + 1]):
            for j in range(first[city], i):
                a, b = upward[i] // 2, upward[j] // 2
                across = best[arc_of[ends[upward[i]], ends[upward[j]]]]
                best[a], best[b] = min(best[a], best[b] + across), min(best[b], best[a] + across)
    useful = np.empty(len(length), np.bool_)
    for arc in range(len(length)):
        useful[arc] = _no_longer(length[arc], best[arc])
    return useful


@kernel
def _climb_and_descend(
    first: np.ndarray,
    arcs: np.ndarray,
    top: np.ndarray,
    useful: np.ndarray,
    length: np.ndarray,
    ways: np.ndarray,
) -> np.ndarray:
    """The traffic on each path of each upward arc, with one unit between every two cities.

    Cities go by rank. Row r stands for city r on the way up, and row n + r on the way down.
    """
    n, n_arcs = len(first) - 1, len(top)
    row_of = _postorder(first, top)
    begin, end = np.empty(n, np.int64), np.empty(n, np.int64)
    arc, above, kept = np.empty(n_arcs, np.int64), np.empty(n_arcs, np.int64), 0
    for city in range(n):
        begin[row_of[city]] = kept
        for place in range(first[city], first[city + 1]):
            arc[kept], above[kept] = arcs[place], row_of[top[place]]
            kept += useful[arcs[place]]
        end[row_of[city]] = kept
    steps = np.empty((2 * n_arcs + n, 3), np.int64)
    state = np.empty((3, 2 * n, LANES))
    flow = np.zeros(n_arcs)
    reached = np.full(2 * n, -1)
    for start in range(0, n, LANES):
        n_steps = 0
        reached[start : min(n, start + LANES)] = start
        for city in range(start, n):
            if reached[city] == start:
                for k in range(begin[city], end[city]):
                    n_steps = _add_step(steps, n_steps, city, above[k], arc[k])
                    reached[above[k]] = start
        # Each pair is counted from its lower city, so nothing below the sources matters.
        for city in range(n - 1, start - 1, -1):
            before = n_steps
            if reached[city] == start:
                n_steps = _add_step(steps, n_steps, city, n + city, -1)
            for k in range(begin[city], end[city]):
                if reached[n + above[k]] == start:
                    n_steps = _add_step(steps, n_steps, n + above[k], n + city, arc[k])
            if n_steps > before:
                reached[n + city] = start
        rows = np.flatnonzero(reached == start)
        _follow(start, n, rows, steps[:n_steps], length, ways, state, flow)
    return flow


@kernel
def _postorder(first: np.ndarray, top: np.ndarray) -> np.ndarray:
    """New ranks in which every arc still climbs, and cities that climb alike are together."""
    n = len(first) - 1
    parent, size = np.full(n, n), np.full(n + 1, 1)
    for city in range(n):
        for arc in range(first[city], first[city + 1]):
            parent[city] = min(parent[city], top[arc])
        size[parent[city]] += size[city]
    rank, free = np.full(n, 0), np.full(n + 1, n)
    for city in range(n - 1, -1, -1):
        rank[city] = free[city] = free[parent[city]] - 1
        free[parent[city]] -= size[city]
    return rank


@kernel(inline="always")
def _add_step(steps: np.ndarray, place: int, tail: int, head: int, arc: int) -> int:
    steps[place, 0], steps[place, 1], steps[place, 2] = tail, head, arc
    return place + 1


@kernel(fastmath={"reassoc", "nsz"}, error_model="numpy")
def _follow(
    source: int,
    arrival: int,
    rows: np.ndarray,
    steps: np.ndarray,
    length: np.ndarray,
    ways: np.ndarray,
    state: np.ndarray,
    flow: np.ndarray,
) -> None:
    """Brandes' two passes over ordered steps (tail, head, arc), with one source per lane.

    Lane k starts at row ``source + k`` and sends one unit to each row ``arrival + c`` with c
    above its own city. An arc of -1 is a step of no length. The traffic is added to ``flow``.
    """
    distance, paths, onward = state[0], state[1], state[2]
    lanes = state.shape[2]
    for row in rows:
        for k in range(lanes):
            distance[row, k], paths[row, k] = np.inf, 0.0
    for k in range(min(lanes, len(distance) - arrival - source)):
        distance[source + k, k], paths[source + k, k] = 0.0, 1.0
    for step in range(len(steps)):
        tail, head, arc = steps[step, 0], steps[step, 1], steps[step, 2]
        km, many = (length[arc], ways[arc]) if arc >= 0 else (0.0, 1.0)
        for k in range(lanes):
            new, old = distance[tail, k] + km, distance[head, k]
            arriving, there = many * paths[tail, k], paths[head, k]
            arriving = arriving if _no_longer(new, old) else 0.0
            paths[head, k] = arriving + (there if _no_longer(old, new) else 0.0)
            distance[head, k] = min(new, old)
    for row in rows:
        for k in range(lanes):
            wanted = (row - arrival > source + k) & (paths[row, k] > 0)
            onward[row, k] = 1 / paths[row, k] if wanted else 0.0
    for step in range(len(steps) - 1, -1, -1):
        tail, head, arc = steps[step, 0], steps[step, 1], steps[step, 2]
        km, many = (length[arc], ways[arc]) if arc >= 0 else (0.0, 1.0)
        traffic = 0.0
        for k in range(lanes):
            beyond = onward[head, k]
            share = beyond if _no_longer(distance[tail, k] + km, distance[head, k]) else 0.0
            onward[tail, k] += many * share
            traffic += paths[tail, k] * share
        if arc >= 0:
            flow[arc] += traffic


@kernel
def _unpack(
    first: np.ndarray,
    upward: np.ndarray,
    ends: np.ndarray,
    length: np.ndarray,
    ways: np.ndarray,
    arc_of: np.ndarray,
    flow: np.ndarray,
    roads: np.ndarray,
) -> np.ndarray:
    """Hand each shortcut's traffic down to the arcs that it stands for, and so to the roads."""
    for city in range(len(first) - 2, -1, -1):
        for i in range(first[city], first[city + 1]):
            for j in range(first[city], i):
                a, b = upward[i] // 2, upward[j] // 2
                arc = arc_of[ends[upward[i]], ends[upward[j]]]
                if _no_longer(length[a] + length[b], length[arc]):
                    flow[a] += flow[arc] * ways[b]
                    flow[b] += flow[arc] * ways[a]
    for road in range(len(roads)):
        flow[road] *= _no_longer(roads[road], length[road])
    return flow[: len(roads)]


def _by_dijkstra(n: int, edges: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The same for tangled networks, one source at a time, in the order of SciPy's distances."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    tail, head = np.concatenate([edges, edges[:, ::-1]]).T
    arcs = np.column_stack([tail, head, np.tile(np.arange(len(edges)), 2)])
    both_ways = np.tile(lengths, 2)
    graph = csr_array((both_ways, (tail, head)), shape=(n, n))
    flow, ways, state = np.zeros(len(edges)), np.ones(len(edges)), np.empty((3, n, 1))
    for start in range(0, n, LANES):
        sources = range(start, min(n, start + LANES))
        for source, km in zip(sources, dijkstra(graph, indices=sources), strict=True):
            near, far = km[tail], km[head]
            tight = np.flatnonzero((near < far) & (near + both_ways <= far + 1e-7))
            steps = arcs[tight[np.argsort(near[tight])]]
            _follow(source, 0, np.arange(n), steps, lengths, ways, state, flow)
    return flow
