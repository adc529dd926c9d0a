"""Figures as text that a page can hold."""

import base64
import io

import matplotlib.pyplot as plt
from matplotlib.figure import Figure


def embedded(figure: Figure, kind: str = "webp", dpi: int = 130) -> str:
    """Close a figure, and return its picture as the source of an ``img``."""
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=dpi, facecolor="white")
    plt.close(figure)
    return f"data:image/{kind};base64,{base64.b64encode(image.getvalue()).decode()}"
