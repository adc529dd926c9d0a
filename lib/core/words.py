"""What a network's places and links are called in sentences."""

import re
from typing import NamedTuple

import inflection

_PLAIN = re.compile(r"[A-Za-z\xa1-\U0010ffff][A-Za-z0-9\xa1-\U0010ffff' -]{0,29}")


class Noun(NamedTuple):
    """A word for one and for several.

    >>> Noun.of("cities").counted(1), Noun.of("bus stop").counted(1200)
    ('1 city', '1,200 bus stops')
    """

    one: str
    many: str

    @classmethod
    def of(cls, text: str) -> "Noun":
        """From an English word in either form, or from both forms, as in ``"halte,haltes"``.

        It has no punctuation that a page or a figure could take for markup.
        """
        forms = [form.strip() for form in text.split(",")]
        if len(forms) > 2 or not all(_PLAIN.fullmatch(f) and f.isprintable() for f in forms):
            raise ValueError(
                f"{text!r} cannot stand in a sentence. Give a word of up to 30 letters, such as "
                "stations, or its forms for one and for several, such as quay,quays."
            )
        if len(forms) == 2:
            return cls(*forms)
        one = inflection.singularize(forms[0])
        return cls(one, inflection.pluralize(one) if one == forms[0] else forms[0])

    @property
    def heading(self) -> str:
        """The word for several, to open a sentence or head a column."""
        return self.many[0].upper() + self.many[1:]

    def counted(self, number: int) -> str:
        """A number, and the form that goes with it."""
        return f"{number:,} {self.one if number == 1 else self.many}"


class Words(NamedTuple):
    """The nouns for a network's places, its links and its layers."""

    place: Noun
    link: Noun
    layer: Noun = Noun("layer", "layers")

    def headings(self) -> dict[str, str]:
        """The headings of those of the package's keys that speak of places or links."""
        place, link = self.place, self.link
        counts = {"airports": place.heading, "routes": link.heading}
        return {
            **counts,
            **{f"n_{key}": word for key, word in counts.items()},
            **{
                f"{key}_{part}": f"{word}: {part}"
                for key, word in self.per_layer().items()
                for part in ("shift", "scale")
            },
            "repeated_route_share": f"Share of repeated {link.many}",
            "layers_per_airport": f"Layers per {place.one}",
            "layer_airports_sd": f"Spread of layers' {place.many}",
            "layer_routes_sd": f"Spread of layers' {link.many}",
            "hub_route_share": f"Share of {link.many} between hubs",
        }

    def per_layer(self) -> dict[str, str]:
        """The headings of the three counts to which the airline paper fits distributions."""
        return {
            "airports": f"{self.place.heading} per layer",
            "routes": f"{self.link.heading} per layer",
            "layers": f"Layers per {self.place.one}",
        }


ROADS = Words(Noun("city", "cities"), Noun("road", "roads"))
FLIGHTS = Words(Noun("airport", "airports"), Noun("route", "routes"), Noun("airline", "airlines"))
