# Each target sets up what it needs. `make bench ONLY="lloyd vat"` runs some of the benchmarks.
# TESTS goes to pytest, as in `make test-windows TESTS="tests/model -x"`. WINDOWS_WORK moves build/windows.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
APT_INSTALL = $(SUDO) apt-get update -qq; $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends

# Installs those of the Debian packages that are missing, and says so first. Elsewhere the scripts name what they lack.
debian = @if command -v apt-get >/dev/null && [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(1) 2>/dev/null | grep -cx installed)" != $(words $(1)) ]; then \
	echo "Installing with apt-get: $(1)"; $(APT_INSTALL) $(1); fi
ON_ALL_CORES := -n auto --maxprocesses 8 --dist worksteal
OLDEST := build/oldest

.PHONY: run test test-oldest test-windows windows-suite windows-trial installer lint bench soak lessons pictures qt-libraries

run: $(VENV)/.run qt-libraries
	$(BIN)/python main.py $(if $(FILE),"$(FILE)")

test: $(VENV)/.test qt-libraries
	$(BIN)/python -m pytest $(ON_ALL_CORES) $(TESTS)

# Each dependency at its lower bound. The tools of the tests are as new as those allow.
test-oldest: $(VENV)/.package qt-libraries
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip compile --quiet --python $(OLDEST) --only-binary :all: --resolution lowest-direct pyproject.toml --output-file $(OLDEST)/bounds.txt
	$(BIN)/uv pip install --python $(OLDEST) --constraint $(OLDEST)/bounds.txt --editable ".[test]" pip
	$(OLDEST)/$(notdir $(BIN))/python -m pytest $(ON_ALL_CORES) $(TESTS)

installer: $(VENV)/.package qt-libraries
	$(call debian,nsis)
	$(BIN)/python .ci/windows/installer.py

test-windows: $(VENV)/.package qt-libraries
	$(call debian,wine wine64 binutils-mingw-w64-x86-64 nsis xvfb xdotool openbox fonts-dejavu-core)
	$(MAKE) --jobs 2 --keep-going --no-print-directory windows-suite windows-trial

# The two halves of test-windows. They run side by side, as packing and installing use one core.
windows-suite:
	$(BIN)/python .ci/windows/suite.py $(ON_ALL_CORES) $(TESTS)

windows-trial: installer
	$(BIN)/python .ci/windows/trial.py

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench qt-libraries
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: $(VENV)/.test qt-libraries
	HYPOTHESIS_PROFILE=long $(BIN)/python -m pytest -k "hard_use or under_5_mb"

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

$(VENV)/.test $(VENV)/.lint $(VENV)/.package: $(VENV)/.%: pyproject.toml $(VENV)/.created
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
