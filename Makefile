# Every target sets up .venv first if it needs to. PYTHON names the interpreter to make it with.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

# The arrays are small, so more threads would only fight each other for the cores.
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1

.PHONY: book lab test lint pdf serve refresh refit bench constraints kernel check-kernel
.PHONY: check-colab check-pyodide

book: .venv/.book
	$(BIN)/ziolab book $(BOOK_OPTIONS)

# The whole checkout is served, so that a chapter's links to the other pages work.
lab: .venv/.lab
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)/jupyter lab --allow-root \
		--LabApp.default_url=/lab/tree/studies $(LAB_OPTIONS)

test: .venv/.dev
	ci/test $(TESTS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	npx --yes @biomejs/biome@2.2.4 lint --error-on-warnings

pdf: .venv/.book
	$(BIN)/ziolab book --pdf

serve: .venv/.book
	$(BIN)/python ci/site_is_current.py || $(BIN)/ziolab book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

refresh: .venv/.book
	$(BIN)/python -m ziolab.runner.refresh $(NOTEBOOKS)
	$(BIN)/python -m ziolab.course

refit: .venv/.book
	$(BIN)/python -m ziolab.refit

# Another release of the compiler would build other bytes, so the release is named.
KERNEL := lib/ziolab/solvers/kernel
BUILD_KERNEL := clang-14 --target=wasm32 -std=c11 -O2 -Wall -Wextra -Werror -nostdlib \
	-mbulk-memory -ffp-contract=off -Wl,--no-entry,--export=__heap_base,--strip-all $(KERNEL).c -o

kernel:
	$(BUILD_KERNEL) $(KERNEL).wasm
	chmod a-x $(KERNEL).wasm

check-kernel:
	mkdir -p _build
	$(BUILD_KERNEL) _build/kernel.wasm
	@cmp _build/kernel.wasm $(KERNEL).wasm || { echo "error: run make kernel" >&2; exit 1; }

bench: .venv/.dev
	$(BIN)/python ci/bench_capacity.py
	$(BIN)/python ci/bench_commands.py
	$(BIN)/python ci/bench_simulator.py
	$(BIN)/python ci/bench_vary.py
	$(BIN)/python ci/site_is_current.py || $(BIN)/ziolab book
	$(BIN)/python ci/bench_browser.py
	$(BIN)/python ci/bench_fits.py $(BENCH_OPTIONS)

# Each takes some minutes, so CI checks only that the ranges admit these hosts' versions.
check-colab check-pyodide: .venv/.dev
	$(BIN)/python ci/check_hosts.py $(@:check-%=%)

# Pins alone: a uv.lock would also record the address that each package came from.
constraints: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-annotate --no-header --quiet --output-file constraints.txt $(UPGRADE)
	ci/check-pins

.venv/.book: pyproject.toml constraints.txt
	ci/setup "$(PYTHON)" book
	touch $@

.venv/.lab: pyproject.toml constraints.txt
	ci/setup "$(PYTHON)" lab
	touch $@

.venv/.dev: pyproject.toml constraints.txt
	ci/setup "$(PYTHON)" book,dask,dev,lab,marking
	touch .venv/.book .venv/.lab $@
