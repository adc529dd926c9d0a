PYTHON ?= python3
SIZE ?= standard
BIN := .venv/bin

.PHONY: book test lab install

book: .venv/.book
	$(BIN)/routebook build --size $(SIZE) $(OPTIONS)

test: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist loadgroup

lab: .venv/.lab
	$(BIN)/jupyter lab book --LabApp.default_url=/lab/tree/contents.ipynb

install: .venv/.book

$(BIN)/python:
	$(PYTHON) -m venv .venv

# requirements.txt pins everything; each target installs only the part that it needs.
.venv/.book: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable .
	touch $@

.venv/.test .venv/.lab: .venv/.%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[$*]"
	touch $@
