FILTERS := sweep mkfield life ant tobin pennypitch craps mastermind
PREFIX ?= $(or $(CARGO_INSTALL_ROOT),$(CARGO_HOME),$(HOME)/.cargo)
HOST := $(shell rustc -vV | sed -n 's/^host: //p')
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
BIN := $(or $(CARGO_TARGET_DIR),target)/$(HOST)/release
DIST := answerkey-$(VERSION)-$(HOST)

# Linked statically, the tools start faster and run on any other Linux. That needs the C library's static form.
STATIC := $(if $(filter /%,$(shell cc -print-file-name=libc.a 2>/dev/null)),-C target-feature=+crt-static)
RELEASE := RUSTFLAGS="$(RUSTFLAGS) $(STATIC)"

.PHONY: build test test-long test-windows bench-windows lint install dist wheel bench fuzz

build:
	$(RELEASE) cargo build --release --locked --target $(HOST)

test:
	cargo test --locked

test-long:
	ANSWERKEY_TEST_LONG=1 cargo test --locked -- --include-ignored

# These two need Wine, MinGW and micromamba. They fetch the rest, and the first build takes ten minutes.
test-windows:
	bash scripts/wine.sh tests/systems/run.py --verbose

bench-windows:
	bash scripts/wine.sh benches/conversations.py

# The other languages' linters are listed in .ci/run, which installs them.
lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings

install:
	$(RELEASE) cargo install --path . --locked --target $(HOST) --root "$(PREFIX)"
	@sh scripts/check-path.sh "$(PREFIX)/bin"

# Needs maturin. It uses the binaries that `build` made, and then grades with the wheel as a student would.
wheel:
	sh scripts/wheel.sh dist --release
	python3 scripts/try_wheel.py dist/answerkey-$(VERSION)-*.whl

dist: build wheel
	@test -n "$(STATIC)" || { echo "make dist needs the static C library (libc.a)" >&2; exit 1; }
	rm -rf dist/$(DIST)
	mkdir -p dist/$(DIST)/bin dist/$(DIST)/share/doc/answerkey
	cp $(addprefix $(BIN)/,$(FILTERS) grade) dist/$(DIST)/bin
	cp -r README.md LICENSE-* docs dist/$(DIST)/share/doc/answerkey
	cargo run --locked --example manuals -- dist/$(DIST)/share
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

# One part alone: make bench PARTS=filters (or any other of these).
PARTS ?= filters grader cases labs games turns conversations calls review gradebook fairness
bench: build
	$(if $(filter filters,$(PARTS)),python3 benches/filters.py $(BIN))
	$(if $(filter grader,$(PARTS)),python3 benches/grader.py $(BIN))
	$(if $(filter cases,$(PARTS)),python3 benches/cases.py $(BIN))
	$(if $(filter labs,$(PARTS)),python3 benches/labs.py $(BIN))
	$(if $(filter games,$(PARTS)),python3 benches/games.py $(BIN))
	$(if $(filter turns,$(PARTS)),python3 benches/turns.py $(BIN))
	$(if $(filter conversations,$(PARTS)),python3 benches/conversations.py $(BIN))
	$(if $(filter calls,$(PARTS)),python3 benches/calls.py $(BIN))
	$(if $(filter review,$(PARTS)),python3 benches/review.py $(BIN))
	$(if $(filter gradebook,$(PARTS)),python3 benches/gradebook.py $(BIN))
	$(if $(filter fairness,$(PARTS)),$(RELEASE) cargo bench --locked --target $(HOST) --bench fairness)

# Needs cargo-fuzz (cargo install --locked cargo-fuzz). Keep each find in fixtures/fuzz-finds, where the tests replay it.
SECONDS_EACH ?= 600
TARGETS ?= input output talk files requests
fuzz:
	cp Cargo.lock fuzz/Cargo.lock
	for target in $(TARGETS); do \
	    mkdir -p fuzz/corpus/$$target && python3 fuzz/seed.py $$target && \
	    RUSTC_BOOTSTRAP=1 cargo fuzz run --sanitizer none $$target -- -max_total_time=$(SECONDS_EACH) -max_len=2048 -timeout=20 || exit; \
	done
