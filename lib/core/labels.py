"""How figures and tables write each model's name. A model's record enters its own."""

LABELS = {"real": "Real"}
