PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: test test-agents test-action lint demo

test: .venv/ready
	$(BIN)/pytest -q -n auto

# The real coding agents against a scripted model, in a network namespace that has only loopback. Needs Linux and npm.
AGENTS := @anthropic-ai/claude-code@2.1 @openai/codex@0.177 @google/gemini-cli@0.72 @github/copilot@1.0
test-agents: .venv/ready
	npm install --prefix .agents-npm --no-audit --no-fund $(AGENTS)
	PATH="$(CURDIR)/.agents-npm/node_modules/.bin:$$PATH" unshare --map-root-user --net \
		sh -c 'ip link set lo up && $(BIN)/pytest -q tests/agents/real_clients.py'

# The workflows that `init` writes, under act, which must be on the PATH. As it starts, act opens a socket to a public
# address, so it runs in a network namespace that has only loopback, and installs from wheels that were fetched before.
test-action: .venv/ready
	$(BIN)/python -m pip download --quiet --dest .venv/wheels '.[action]' hatchling
	WHEELS="$(CURDIR)/.venv/wheels" unshare --map-root-user --net \
		sh -c 'ip link set lo up && $(BIN)/pytest -q tests/action/under_act.py'

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: .venv/ready
	$(BIN)/python docs/demo.py

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
