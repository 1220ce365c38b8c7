PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: studio demo test lint bench docs constraints windows test-windows

demo: .venv/installed
	$(BIN)/pluto typeset examples/addresses.csv --ticket examples/job.toml -o out/demo

studio: .venv/installed-studio
	$(BIN)/pluto studio $(ARGS)

test: lint
	.ci/install-packages tests/debian-packages.txt
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

bench: .venv/installed-bench
	.ci/install-packages benchmarks/debian-packages.txt
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/typeset.py $(ARGS)

docs: .venv/installed
	$(BIN)/python docs/reference.py

windows: .venv/installed-windows
	.ci/install-packages windows/debian-packages.txt
	$(BIN)/python -m windows.build $(ARGS)

test-windows: windows .venv/installed-test
	.ci/install-packages windows/tests/debian-packages.txt
	$(BIN)/pytest windows/tests

# Pins what is installed now. Intel Macs need older releases of two libraries, which pyproject.toml chooses.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable \
	  | sed -E '/^(cryptography|pikepdf)==/s/$$/; sys_platform != "darwin" or platform_machine != "x86_64"/' > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-test .venv/installed-bench .venv/installed-windows: .venv/installed-%: .venv/installed
	$(INSTALL) 'pip>=25.1'
	$(INSTALL) --group $* --editable '.[morph,learned,studio]'
	touch $@

.venv/installed-studio: .venv/installed
	$(INSTALL) --editable '.[studio]'
	touch $@
