"""The script behind every explorer: Leaflet, our outlines, and the files in this folder."""

import base64
import gzip
import hashlib
import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from lib.maps import coasts

TAG = re.compile(r"<script data-network-map>.*?</script>", re.DOTALL)
"""Finds the script in a notebook's outputs, so that a page can load it once instead."""

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src {permit}">
<title>{title}</title>
<body style="margin: 0">
{element}
{tag}
</html>
"""


@cache
def script() -> str:
    """JavaScript that brings every ``<network-map>`` to life. A second copy does nothing."""
    leaflet, ours = files("xstatic.pkg.leaflet") / "data", files(__name__)
    library = re.sub(r"//# sourceMappingURL.*", "", (leaflet / "leaflet.js").read_text("utf-8"))
    look = (leaflet / "leaflet.css").read_text("utf-8") + (ours / "map.css").read_text("utf-8")
    names, starts, degrees = coasts()
    steps = [
        np.diff(ring, axis=0, prepend=0).ravel().tolist()
        for ring in np.split(np.round(100 * degrees).astype(int), starts[1:])
    ]
    parts = [
        "if (!customElements.get('network-map')) {",
        "const L = {}, theirs = window.L;",  # another copy of Leaflet may be on the page
        f"(function (exports, module) {{\n{library}\n}})(L, {{}});",
        "window.L = theirs;",
        f"const LOOK = {json.dumps(look)}, COASTS = '{packed([names, steps])}';",
        *(
            (ours / f"{name}.js").read_text("utf-8")
            for name in ("globe", "tiles", "pane", "element")
        ),
        "}",
    ]
    return "\n".join(parts)


def tag() -> str:
    """The script as an HTML element."""
    return f"<script data-network-map>{script()}</script>"


def permit() -> str:
    """What a Content-Security-Policy must list for this script, and no other, to run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script().encode()).digest()).decode()}'"


def page(title: str, element: str) -> str:
    """A page that holds one map. Both arguments are HTML."""
    return _PAGE.format(title=title, element=element, permit=permit(), tag=tag())


def packed(data: Any) -> str:
    """Compressed JSON in base 64, which nothing on a page can take for markup."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
