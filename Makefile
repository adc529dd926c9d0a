ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
SIZE ?= standard
PINS ?= --constraint requirements.txt

PYTHONS := 3.11 3.12 3.13 3.14
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc

.PHONY: book test lab install pins wheels

book: .venv/.book
	$(BIN)/routebook build --size $(SIZE) $(OPTIONS)

test: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist loadgroup

# In an environment that is someone else's, Jupyter would prefer the user's own "python3" kernel.
lab: export JUPYTER_PREFER_ENV_PATH = 1
lab: .venv/.lab
	$(BIN)/jupyter lab book --LabApp.default_url=/lab/tree/contents.ipynb

install: .venv/.book

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# requirements.txt pins everything; each target installs only the part that it needs.
.venv/.book: pyproject.toml requirements.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet $(PINS) --editable .
	touch $@

.venv/.test .venv/.lab: .venv/.%: pyproject.toml requirements.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet $(PINS) --editable ".[$*]"
	touch $@

# These two need uv. The first writes the pins; the second checks that they need no compiler.
pins:
	uv pip compile pyproject.toml --quiet --all-extras --group benchmarks --universal \
	  --python-version $(firstword $(PYTHONS)) --no-header --no-annotate -o requirements.txt

wheels: export MACOSX_DEPLOYMENT_TARGET = 14.0
wheels:
	@for platform in $(PLATFORMS); do for python in $(PYTHONS); do \
	  echo "$$platform, Python $$python"; \
	  uv pip compile pyproject.toml --quiet --all-extras $(PINS) --only-binary :all: \
	    --python-platform $$platform --python-version $$python >/dev/null || exit 1; \
	done; done
