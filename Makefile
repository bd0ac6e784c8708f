PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked --all-extras

.PHONY: demo test lint

demo: $(UV)
	@$(UV) run --locked --no-dev --quiet daydraft demo

test: $(UV)
	$(RUN) pytest -n 2

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.PHONY: studio
studio: $(UV)
	$(RUN) python scripts/studio.py $(ARGS)
