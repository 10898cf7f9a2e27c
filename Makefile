PYTHON ?= python3
unexport PYTHONDONTWRITEBYTECODE # many short processes import the same modules
UV := .tools/bin/uv
HAVE_UV := .tools/installed
# The tools live in the conda environment of environment.yml if that is active, and else in .venv/.
ifeq ($(notdir $(CONDA_PREFIX)),lcc-book)
ENV := $(CONDA_PREFIX)
else
ENV := .venv
endif
BIN := $(ENV)/bin
READY := $(ENV)/installed
SITE := _build/html
LAB ?= lab
PORT ?= 8000
# One BLAS thread for each worker: more would fight over the cores.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -n auto --maxprocesses 4
# Two versions of numba would overwrite each other's kernels.
OLDEST := OMP_NUM_THREADS=1 NUMBA_CACHE_DIR="$(CURDIR)/.tools/oldest/kernels" .tools/oldest/bin/python

# The Python that runs in the reader's browser. Without npm, or with NPM=, the site has none.
NPM ?= $(shell command -v npm)
RUNTIME := $(if $(NPM),.tools/runtime)
HAVE_RUNTIME := $(RUNTIME:%=%/installed)

BUILD := OMP_NUM_THREADS=1 LCC_RUNTIME=$(RUNTIME) $(BIN)/jupyter-book build . -W -n --keep-going
# Everything that the site depends on. Dates would miss a deleted file, or another seed.
INPUTS := { find book lcc_lib tools/pages.py tools/reruns.py tools/runs.py tools/site tools/statements \
	_config.yml _toc.yml requirements.lock -type f \
	! -path '*/.*' ! -path '*/__pycache__/*' -exec cksum {} + | sort; \
	echo "$$LCC_SEED $$LCC_REPOSITORY $(RUNTIME)"; }
PAGES = $(shell grep -rlF '{code-cell}' book --include '*.md' --exclude-dir '.*')

.PHONY: book site site-build chapter chapter-build chapter-test test test-oldest statements \
	lint lint-pages site-test bench mnist tables mutants reseed serve notebooks lab pdf handouts lock clean

# A clean start, since an incremental build hides warnings. Every chapter is run.
book: $(READY)
	rm -rf _build .runs
	@echo "Running every chapter. This takes a few minutes."
	@$(MAKE) --no-print-directory site

# Builds only if the last build failed, or was of something else. It runs only the chapters whose
# code has changed since a build or a test last ran them.
site: $(READY) $(HAVE_RUNTIME)
	@$(INPUTS) | cmp -s - _build/inputs || $(MAKE) --no-print-directory site-build

site-build:
	rm -rf _build
	@mkdir _build && $(INPUTS) > _build/begun
	$(BUILD)
	@mv _build/begun _build/inputs

chapter: $(READY) $(HAVE_RUNTIME)
	$(if $(filter book/%.md,$(wildcard $(CHAPTER:./%=%))),,\
		$(error name a page, as in: make chapter CHAPTER=book/part2/covering.md))
	@$(MAKE) --no-print-directory -k -j2 chapter-build chapter-test lint-pages PAGES=$(CHAPTER)
	@echo "It passes. Read it in _build/chapter/_build/html/$(CHAPTER:.md=.html)"

chapter-build:
	rm -rf _build/chapter
	LCC_CHAPTER=$(CHAPTER) $(BUILD) --quiet --path-output _build/chapter

chapter-test:
	LCC_CHAPTER=$(CHAPTER) OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q book \
		$(patsubst %,tests/tooling/test_%.py,book reruns statements proofs)

test: $(READY)
	$(PYTEST)

# The library's unit tests, on the oldest versions that pyproject.toml allows. The experiments on
# the estimators' accuracy are slow, and are left to `make test`.
EXPERIMENTS := $(patsubst %,tests/estimators/test_%.py,\
	choices columns hard_tables invariances probabilities repeated_rows)
test-oldest: .tools/oldest/installed
	$(OLDEST) -m pytest -q -n auto --maxprocesses 4 \
		-o addopts="--import-mode importlib" tests \
		$(addprefix --ignore=,tests/site tests/tooling $(EXPERIMENTS))

statements: $(READY)
	$(BIN)/python -m tools.statements

lint: lint-pages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# ruff reads notebooks but not MyST. Cells have short lines, to fit the page's column, and
# may import late, end in a bare expression, name things as the formulas do, and add a list
# to an array. A page that quotes functions from another imports what they need.
lint-pages: $(READY)
	@copies=$$(mktemp -d) && trap 'rm -rf "$$copies"' EXIT \
	&& tar cf - pyproject.toml $(PAGES) | tar xf - -C "$$copies" && cd "$$copies" \
	&& "$(abspath $(BIN))/jupytext" --quiet --from md:myst --to ipynb $(PAGES) \
	&& "$(abspath $(BIN))/ruff" check --quiet --line-length 88 \
		$(patsubst %.md,--extend-per-file-ignores %.ipynb:F401,$(shell grep -l "^from book" $(PAGES))) \
		--extend-ignore E402,B018,I001,E731,E741,RUF005 $(PAGES:.md=.ipynb)

site-test: pdf handouts $(HAVE_UV)
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist load --maxschedchunk 1 \
		tests/site/test_*.py

bench: $(READY) $(HAVE_UV)
	$(UV) pip install --quiet --python $(BIN)/python --group bench --constraints requirements.lock
	$(BIN)/python -m tools.benchmarks.speed $(ONLY)

mutants: $(READY)
	$(BIN)/python -m tools.mutants

SEEDS ?= 1 2 3 4 5 6 7 8 9 10
reseed: $(READY)
	status=0; for seed in $(SEEDS); do \
		echo "LCC_SEED=$$seed"; LCC_SEED=$$seed $(PYTEST) book -m "not rerun" || status=1; \
	done; exit $$status

# MNIST=folder reads the four IDX files from there. Without it, they are fetched from OpenML.
mnist: $(READY)
	$(BIN)/python -m tools.benchmarks.mnist "$(MNIST)" "$(ONLY)"

tables: $(READY) $(HAVE_UV)
	$(UV) pip install --quiet --python $(BIN)/python --group tables --constraints requirements.lock
	$(BIN)/python -m tools.benchmarks.tables

serve: site
	@$(BIN)/python -m tools.serve $(SITE) $(PORT)

notebooks: site
	@$(BIN)/python -m tools.lab $(SITE)/notebooks "$(LAB)"

lab: notebooks
	@echo "Starting JupyterLab on your copies in $(LAB)/. Ctrl-C stops it."
	@OMP_NUM_THREADS=1 TQDM_DISABLE=1 $(BIN)/jupyter lab --notebook-dir "$(LAB)" \
		--LabApp.default_url=/lab/tree/00-start.ipynb $(LAB_FLAGS)

# Both are printed from the site by Chromium, and then added to it.
pdf handouts: site
	@$(BIN)/python -m tools.paper $@ $(SITE)

# jsonschema can do without rfc3987-syntax, which adds a second to every start of a notebook tool.
lock: $(HAVE_UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header \
		--no-emit-package rfc3987-syntax \
		--all-extras --group book --group test pyproject.toml -o requirements.lock

clean:
	rm -rf _build .runs

# Compile the kernels once, and not in each of the processes that would race to use them first.
COMPILE := -c "import numpy as np, lcc_lib as L; X = np.random.default_rng(0).random((200, 3)); \
	L.ChainedRegressor(rounds=1).fit(X, X[:, 0]); L.neighbor_codes(X, X[:9], 2); \
	L.LCCRegressor(99, mu=1, lam=1, rounds=0).fit(X, X[:, 0])"

define FINISH
	@TQDM_DISABLE=1 $(BIN)/python $(COMPILE)
	$(BIN)/jupyter labextension disable @jupyterlab/apputils-extension:announcements 2> /dev/null
	touch $@
endef

.venv/installed: requirements.lock pyproject.toml | $(HAVE_UV)
	@echo "Installing the tools into .venv/. The first time, this takes a minute or two."
	$(UV) venv --quiet --allow-existing --python .tools/bin/python .venv
	$(UV) pip sync --quiet --python .venv requirements.lock
	$(UV) pip install --quiet --python .venv --no-deps -e .
	$(FINISH)

%/lcc-book/installed:
	$(FINISH)

.tools/runtime/installed: $(wildcard tools/site/runtime/*lock*) | $(HAVE_UV)
	@echo "Fetching Pyodide, for the Run buttons. To go without them, add NPM= to the command."
	rm -rf $(@D) && mkdir $(@D) && cp tools/site/runtime/package*.json $(@D)
	cd $(@D) && $(NPM) ci --silent --ignore-scripts --no-audit
	.tools/bin/pip download --quiet --disable-pip-version-check --no-deps --dest $(@D) \
		--platform pyemscripten_2026_0_wasm32 --python-version 3.14 -r tools/site/runtime/wheels.lock
	touch $@

.tools/oldest/installed: pyproject.toml | $(HAVE_UV)
	$(UV) venv --quiet --clear --python .tools/bin/python $(@D)
	$(UV) pip compile --quiet --python $(@D) --resolution lowest-direct --no-deps pyproject.toml \
		-o $(@D)/pins.txt
	$(UV) pip install --quiet --python $(@D) -r $(@D)/pins.txt --group unit \
		-e ".[dask,notebooks]"
	@TQDM_DISABLE=1 $(OLDEST) $(COMPILE)
	touch $@

$(HAVE_UV):
	$(if $(shell $(PYTHON) -c "import sys; sys.version_info >= (3, 11) and print(1)" 2> /dev/null),,\
		$(error Python 3.11 or later is needed. Name one, as in: make book PYTHON=python3.12))
	$(PYTHON) -m venv --clear .tools
	.tools/bin/pip install --quiet uv
	touch $@
