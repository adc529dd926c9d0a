"""A figure that moves: frames behind a slider, which needs no kernel and no network."""

import html
from collections.abc import Mapping

from IPython.display import HTML, display
from matplotlib.figure import Figure

from lib.publish.pictures import embedded

_ON_INPUT = (
    "const frames = this.closest('figure').querySelectorAll('img');"
    "frames.forEach((frame, k) => frame.hidden = k != this.value);"
    "this.nextElementSibling.textContent = frames[this.value].title;"
    "this.setAttribute('aria-valuetext', frames[this.value].title)"
)


def slider(frames: Mapping[str, Figure], caption: str, *, alt: str, still: int = -1) -> None:
    """Print figures of one size as the frames of a slider, each under its label.

    Frame number ``still`` shows first, and is the one that is printed.
    """
    labels = [html.escape(label) for label in frames]
    still %= len(labels)
    images = []
    for place, (label, figure) in enumerate(zip(labels, frames.values(), strict=True)):
        source = embedded(figure)
        images.append(
            f'<img src="{source}" title="{label}" alt="{html.escape(alt)} ({label})" '
            f'style="width:100%;max-width:50rem"{"" if place == still else " hidden"}>'
        )
    display(
        HTML(
            f'<figure class="plate moving tex2jax_ignore mathjax_ignore">{"".join(images)}'
            f'<label><input type="range" min="0" max="{len(labels) - 1}" value="{still}" '
            f'aria-valuetext="{labels[still]}" autocomplete="off" oninput="{_ON_INPUT}" '
            'data-lm-suppress-shortcuts="true"> '  # or JupyterLab takes the arrow keys
            f"<span>{labels[still]}</span></label>"
            f"<figcaption>{html.escape(caption)}</figcaption></figure>"
        )
    )
