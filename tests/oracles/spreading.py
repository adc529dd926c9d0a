"""Slow, plain versions of the spreading models, written from their definitions."""

import itertools
import math

import networkx as nx
import numpy as np
from scipy.integrate import solve_ivp


def graph_of(network):
    graph = nx.empty_graph(network.n_places)
    graph.add_edges_from(network.edges[:, -2:].tolist())
    return graph


def exact_sizes(network, transmission, sources):
    """The probability of each size of outbreak, over every set of links that could pass it on."""
    links, chances = list(graph_of(network).edges), np.zeros(network.n_places + 1)
    for passes in itertools.product([False, True], repeat=len(links)):
        graph = nx.empty_graph(network.n_places)
        graph.add_edges_from(itertools.compress(links, passes))
        chance = math.prod(transmission if one else 1 - transmission for one in passes)
        for source in sources:
            chances[len(nx.node_connected_component(graph, source))] += chance / len(sources)
    return chances


def stepped_sizes(graph, transmission, runs, seed):
    """Final sizes, a generation at a time: each new case tries each of its neighbours once."""
    rng, sizes = np.random.default_rng(seed), []
    for first in rng.integers(len(graph), size=runs).tolist():
        reached, ill = {first}, {first}
        while ill:
            tries = [v for u in ill for v in graph[u] if v not in reached]
            ill = set(itertools.compress(tries, rng.random(len(tries)) < transmission))
            reached |= ill
        sizes.append(len(reached))
    return np.array(sizes)


def whereabouts(network, traffic, people, travel):
    """The share of each place's people (row) who spend a day in each place (column)."""
    shares = np.zeros((len(people), len(people)))
    each_way = travel * sum(people) * traffic / (2 * sum(traffic))
    for (u, v), visitors in zip(network.edges[:, -2:], each_way, strict=True):
        shares[u, v] += visitors / people[u]
        shares[v, u] += visitors / people[v]
    return shares + np.diag(1 - shares.sum(axis=1))


def chain(shares, people, source, cases, r0, days, rng):
    """One run, person by person: arrival, peak and the share infected, by place."""
    home = np.repeat(np.arange(len(people)), people)
    state = np.full(len(home), "S")
    state[np.flatnonzero(home == source)[:cases]] = "I"
    history = [np.bincount(home[state == "I"], minlength=len(people))]
    while history[-1].any():
        escape = np.exp(-r0 / days * shares @ (history[-1] / people))[home]
        luck = rng.random(len(home))
        state[(state == "I") & (luck < 1 / days)] = "R"
        state[(state == "S") & (luck > escape)] = "I"
        history.append(np.bincount(home[state == "I"], minlength=len(people)))
    ill = np.array(history)
    times = np.where(ill.any(axis=0), [(ill > 0).argmax(axis=0), ill.argmax(axis=0)], np.inf)
    return np.vstack([times, np.bincount(home, state == "R") / people])


def ode(shares, people, source, cases, r0, days, until):
    """The peak's time and the share infected, by the differential equations."""

    def slope(_, state):
        susceptible, infectious = state.reshape(2, -1)
        caught = r0 / days * susceptible * (shares @ infectious)
        return np.concatenate([-caught, caught - infectious / days])

    ill = np.zeros(len(people))
    ill[source] = cases / people[source]
    times = np.arange(until + 1)
    found = solve_ivp(slope, (0, until), [*(1 - ill), *ill], t_eval=times, rtol=1e-6, atol=1e-14).y
    return found[len(people) :].argmax(axis=1), 1 - found[: len(people), -1]


def array_chain(shares, people, source, cases, r0, days, rng):
    """As ``chain``, for large populations: it counts people, and keeps every day's counts."""
    history = [np.where(np.arange(len(people)) == source, cases, 0)]
    well = people - history[0]
    while (ill := history[-1]).any():
        staying_well = rng.binomial(well, np.exp(-r0 / days * (shares @ (ill / people))))
        history.append(rng.binomial(ill, 1 - 1 / days) + well - staying_well)
        well = staying_well
    ill = np.array(history)
    times = np.where(ill.any(axis=0), [(ill > 0).argmax(axis=0), ill.argmax(axis=0)], np.inf)
    return np.vstack([times, 1 - well / people])
