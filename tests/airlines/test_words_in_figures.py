import re

import matplotlib.pyplot as plt
from matplotlib.text import Text

from lib import airlines
from lib.airlines import topology
from lib.airlines.plots import layer_plots, multiplex_plots, percolation_plots
from lib.core.words import Noun, Words


def test_figures_are_labelled_in_the_users_words_and_keep_their_names():
    grown = airlines.stargen(n_airports=60, n_routes=200, n_layers=3, seed=1)
    air = airlines.Multiplex(grown.edges, 60, ["Airport", "B", "C"])
    real, words = topology.profile(air), Words(Noun.of("quays"), Noun.of("crossings"))
    profiles, found = {"real": [real]}, real.statistics
    runs = {"real": [airlines.resilience(air, seed=1)]}
    figures = [
        *(draw(real, words=words) for draw in (layer_plots.overview, layer_plots.fitted)),
        *(
            draw(profiles, words=words)
            for draw in (layer_plots.overlaps, layer_plots.sizes, layer_plots.memberships)
        ),
        *(
            draw(profiles, words=words)
            for draw in (multiplex_plots.degrees, multiplex_plots.mixing)
        ),
        multiplex_plots.gaps(found, {"angel": found.to_frame().T}, found.abs(), words=words),
        *(percolation_plots.curve_grid(runs, kind, words=words) for kind in ("site", "bond")),
    ]
    texts = [{text.get_text() for text in figure.findobj(Text)} for figure in figures]
    plt.close("all")
    assert all(re.search("(?i)quay", " ".join(each)) for each in texts)
    old = {text for each in texts for text in each if re.search("(?i)airport|route|fl[yo]", text)}
    assert old == {"Airport"}
