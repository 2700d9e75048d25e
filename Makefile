# Every tool is pinned in tools/ and installed on first use into .tools/.
#
# A notebook's first code cell must be these two lines. They make its cells use
# this checkout and its pinned modules, offline too, and they print nothing:
#
#   !*rm -f go.work && go work init . "$(go -C "$GONB_DIR" list -m -f '{{.Dir}}')"
#   %noautoget

NB ?= $(sort $(wildcard notebooks/*.ipynb))
PYTHON ?= python3
# Jupyter comes from conda-forge if there is an installer for it, or else from
# pip. `make lab INSTALLER=` picks pip regardless.
INSTALLER ?= $(or $(MAMBA_EXE),$(shell command -v micromamba || command -v conda),$(CONDA_EXE))
GOLANGCI_LINT_VERSION := 2.12.2

export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/jupyter/bin:$(PATH)
export JUPYTER_DATA_DIR := $(CURDIR)/.tools/data
export JUPYTER_CONFIG_DIR := $(CURDIR)/.tools/config
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/cache/golangci-lint
# A notebook's workspace fails under GOWORK=off or -mod=mod.
unexport GOWORK
export GOFLAGS := $(filter-out -mod=%,$(shell go env GOFLAGS)) -mod=readonly

JUPYTER := .tools/jupyter/installed
KERNEL := .tools/data/kernels/gonb/kernel.json
LINTERS := .tools/linters/installed
PEERS := .tools/peers/installed
NODE_TOOLS := .tools/node/installed

.PHONY: help lab test test-go test-notebooks test-browser notebooks bench conclusions lint lint-docker cross-compile setup clean
.DELETE_ON_ERROR:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-15s %s\n", $$1, $$2 }' Makefile

lab: setup ## Open the notebooks in JupyterLab
	mkdir -p notebooks/private
	.tools/jupyter/bin/jupyter-lab --ip=127.0.0.1 --LabApp.default_url=/lab/tree/notebooks \
		$(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_FLAGS)

test: setup test-go test-notebooks ## Run the Go tests, then every notebook

test-go: ## Run the Go tests
	go test ./...

test-notebooks: setup ## Run the notebooks without changing them
	.tools/jupyter/bin/python tools/run_notebooks.py $(NB)

test-browser: setup $(NODE_TOOLS) ## Try JupyterLab in headless Chromium; needs Node.js and chromium
	NODE_PATH=.tools/node/node_modules node --test --test-reporter=spec tools/browser/lab.test.js

notebooks: setup ## Refresh the notebooks' outputs; for just one, add NB=notebooks/NAME.ipynb
	.tools/jupyter/bin/python tools/run_notebooks.py --save $(NB)
	.tools/jupyter/bin/python -c "$$TAGGED_FIGURE" notebooks/02-*.ipynb accuracy docs/accuracy.png

# Saves the figure of a notebook's tagged cell. Its arguments are NOTEBOOK TAG PNG.
define TAGGED_FIGURE
import base64, nbformat, pathlib, sys
notebook, tag, png = sys.argv[1:]
[cell] = [c for c in nbformat.read(notebook, 4).cells if tag in c.metadata.get("tags", [])]
[figure] = [o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {})]
pathlib.Path(png).write_bytes(base64.b64decode(figure))
endef
notebooks: export TAGGED_FIGURE := $(TAGGED_FIGURE)

# ONLY picks among fit, sample, synth, forest, impute, gaussian and diagnostics.
# SCALE=0.01 shrinks all that is made from a seed, for a quick look.
bench: $(PEERS) ## Time us beside Python's libraries; takes TABLES="a.csv b.csv" and ONLY="fit synth"
	@go build -o .tools/bench/ ./cmd/gibbs
	@go run tools/bench/main.go -gibbs .tools/bench/gibbs -python .tools/peers/bin/python \
		-only "$(ONLY)" -scale $(or $(SCALE),1) $(TABLES)

conclusions: $(PEERS) ## Compare an analyst's models on real and synthetic tables; takes TABLES="a.csv b.csv"
	@go build -o .tools/bench/ ./cmd/gibbs
	@.tools/peers/bin/python tools/bench/conclusions.py .tools/bench/gibbs $(TABLES)

lint: $(JUPYTER) $(LINTERS) ## Check the Go and the Python
	go vet ./...
	go vet tools/bench/main.go
	.tools/linters/bin/golangci-lint run
	.tools/linters/bin/golangci-lint run tools/bench/main.go
	.tools/linters/bin/ruff check tools
	.tools/linters/bin/ruff format --check tools
	.tools/linters/bin/mypy --config-file tools/pyproject.toml --python-executable .tools/jupyter/bin/python tools

lint-docker: $(NODE_TOOLS) ## Check the Dockerfile; needs Node.js
	@out=$$(.tools/node/node_modules/.bin/dockerfile-utils lint Dockerfile) && test -z "$$out" || { echo "$$out"; exit 1; }

cross-compile: ## Check that all of it builds for macOS, Windows and arm64
	for target in darwin/arm64 windows/amd64 linux/arm64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} go build ./... || exit 1; \
	done

setup: $(JUPYTER) $(KERNEL) .tools/modules ## Install Jupyter, the Go kernel and the Go modules

clean: ## Remove all that was installed; needed after moving the checkout
	rm -rf .tools

# $(call python-env,FOLDER,PINS,CONDA-ONLY PACKAGES) makes a Python environment afresh.
ifneq ($(INSTALLER),)
python-env = rm -rf $1 && "$(INSTALLER)" create --yes --prefix "$(CURDIR)/$1" \
	--override-channels --channel conda-forge $3 $$(grep -v '^\#' $2)
else
python-env = rm -rf $1 && $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' \
	|| { echo "This needs micromamba, conda, or Python 3.10 or later." >&2; exit 1; }; \
	$(PYTHON) -m venv $1 && $1/bin/python -m pip install --quiet --requirement $2
endif

$(JUPYTER): tools/jupyter.txt
	$(call python-env,$(@D),$<,python=3.12)
	touch $@

$(PEERS): tools/peers.txt
	$(call python-env,$(@D),$<,python=3.12)
	touch $@

$(LINTERS): tools/linters.txt
	$(call python-env,$(@D),$<,golangci-lint==$(GOLANGCI_LINT_VERSION))
ifeq ($(INSTALLER),)
	GOBIN="$(CURDIR)/$(@D)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif
	touch $@

$(NODE_TOOLS): tools/package.json tools/package-lock.json
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# --force_deps does without gopls, which only adds completion and takes 650 MB a
# kernel. The kernel's log is dropped, short of fatal errors: cells show their own.
$(KERNEL): tools/go.mod tools/go.sum
	GOBIN="$(CURDIR)/.tools/bin" go -C tools install tool
	.tools/bin/gonb --install --force_deps --logtostderr=false --stderrthreshold=FATAL --log_file=/dev/null

# Fetched ahead, or a cell would report the downloads on standard error.
.tools/modules: go.mod go.sum
	go mod download
	mkdir -p $(@D) && touch $@
