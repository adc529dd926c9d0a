"""Figures as text that a page can hold."""

import base64
import io

import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

# Half the encoders' usual effort makes the files a few per cent larger.
_EFFORT = {"png": {"compress_level": 3}, "webp": {"method": 2}}


def embedded(figure: Figure, kind: str = "webp", dpi: int = 130) -> str:
    """Close a figure, and return its picture as the source of an ``img``."""
    plt.close(figure)
    figure.set(dpi=dpi, facecolor="white")
    canvas, image = FigureCanvasAgg(figure), io.BytesIO()
    canvas.draw()  # once, where savefig would draw twice
    picture = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    picture.convert("RGB").save(image, kind, **_EFFORT[kind])
    return f"data:image/{kind};base64,{base64.b64encode(image.getvalue()).decode()}"
