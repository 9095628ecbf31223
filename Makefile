# Each target sets up what it needs. `make bench ONLY="lloyd vat"` runs some of the benchmarks.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
APT_INSTALL = $(SUDO) apt-get update -qq; $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends

.PHONY: run test lint bench soak lessons pictures qt-libraries

run: $(VENV)/.run qt-libraries
	$(BIN)/python main.py $(if $(FILE),"$(FILE)")

test: $(VENV)/.test qt-libraries
	$(BIN)/python -m pytest

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench qt-libraries
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: $(VENV)/.test qt-libraries
	HYPOTHESIS_PROFILE=long $(BIN)/python -m pytest -k hard_use

pictures: $(VENV)/.test qt-libraries
	$(BIN)/python -m docs.images

lessons: $(VENV)/.run
	$(BIN)/python -m docs.lessons

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "K-Means Lab needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	@if ! $(PYTHON) -c 'import ensurepip' 2>/dev/null && command -v apt-get >/dev/null; then \
		package=$$($(PYTHON) -c 'import sys; print("python3.%d-venv" % sys.version_info.minor)'); \
		echo "Python cannot make a virtual environment yet. Installing with apt-get: $$package"; \
		$(APT_INSTALL) $$package; \
	fi
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.run: pyproject.toml $(VENV)/.created
	$(INSTALL) -e .
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml $(VENV)/.created
	$(INSTALL) -e ".[$*]"
	@touch $@

# pyclustertend's own pins would downgrade pandas and pytest.
$(VENV)/.bench: pyproject.toml $(VENV)/.created
	$(INSTALL) -e ".[bench]"
	$(INSTALL) --no-deps pyclustertend
	@touch $@

qt-libraries: $(VENV)/.created
	@missing=$$($(BIN)/python -m kmeans_gui.system_libraries); \
	if [ -n "$$missing" ] && command -v apt-get >/dev/null; then \
		echo "Qt needs system libraries that are missing. Installing with apt-get: $$missing"; \
		$(APT_INSTALL) $$missing; \
	fi
