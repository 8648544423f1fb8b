# `make` builds ./plumbline for this machine. docs/development.md explains the other targets.

# The tools that are built in beside the UCI engine. OpenBench and SPSA name the binary with EXE,
# and need none.
TOOLS ?= $(if $(filter command,$(origin EXE)),,review train)
EXE ?= plumbline
FEATURES ?=
# A weights file to build in, in place of the project's.
EVALFILE ?=
export PLUMBLINE_EVALFILE := $(EVALFILE)
ARGS ?=
PYTHON ?= python3
# Using AVX-512 lowers the clock of some Xeons, which costs a fifth of the speed.
X86 := $(findstring x86_64,$(shell rustc -vV))
NATIVE := -C target-cpu=native $(if $(X86),-C target-feature=-avx512f)

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif
BINARY := $(EXE:.exe=)$(SUFFIX)
RUN := $(abspath $(BINARY))
BUILD := cargo build --release --locked --no-default-features --features "$(TOOLS) $(FEATURES)"

# Replaces the binary by renaming, so that a running engine is not disturbed. Weights that do not
# load stop the build here.
install = $(if $(EVALFILE),$(1)/release/plumbline isready && )cp $(1)/release/plumbline$(SUFFIX) $(BINARY).new && mv -f $(BINARY).new $(BINARY)

SCRIPTS := perft speed match train soak suites depths calibrate

.PHONY: all cluster pgo dist test nodes spsa clean $(SCRIPTS)

all:
	RUSTFLAGS="$(NATIVE)" $(BUILD) --target-dir target/native
	$(call install,target/native)

cluster:
	RUSTFLAGS="$(NATIVE)" $(BUILD) --features cluster --bin plumbline-cluster --target-dir target/native
	cp target/native/release/plumbline-cluster plumbline-cluster.new && mv -f plumbline-cluster.new plumbline-cluster

# llvm-profdata must come from the LLVM release that `rustc -vV` names.
LLVM_MAJOR = $(shell rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
PROFDATA ?= $(firstword $(wildcard $(shell rustc --print sysroot)/lib/rustlib/*/bin/llvm-profdata*) llvm-profdata-$(LLVM_MAJOR))
PROFILE := $(CURDIR)/target/profile

pgo:
	@command -v $(PROFDATA) >/dev/null || { echo "$(PROFDATA) is missing: install llvm-$(LLVM_MAJOR), or run 'rustup component add llvm-tools'" >&2; exit 1; }
	RUSTFLAGS="$(NATIVE) -C profile-generate=$(PROFILE)" $(BUILD) --target-dir target/pgo-train
	rm -rf $(PROFILE)
	target/pgo-train/release/plumbline bench
	$(PROFDATA) merge -o $(PROFILE)/merged.profdata $(PROFILE)
	RUSTFLAGS="$(NATIVE) -C profile-use=$(PROFILE)/merged.profdata" $(BUILD) --target-dir target/pgo
	$(call install,target/pgo)

dist:
	bash scripts/dist.sh

test:
	cargo test --locked --features "$(FEATURES)"
ifdef SYZYGY_PATH
	cargo test --locked --features "$(FEATURES)" tablebases -- --ignored
else
	@echo "SYZYGY_PATH is not set, so the tests against tablebases were skipped."
endif

nodes:
	cargo test --locked --lib nodes_by_depth -- --ignored --nocapture

$(SCRIPTS): all
	$(PYTHON) scripts/$@.py --engine $(RUN) $(ARGS)

spsa:
	$(MAKE) FEATURES=spsa EXE=target/plumbline-spsa
	$(PYTHON) scripts/spsa.py --engine $(abspath target/plumbline-spsa$(SUFFIX)) $(ARGS)

clean:
	cargo clean
	rm -rf $(BINARY) plumbline-cluster dist
