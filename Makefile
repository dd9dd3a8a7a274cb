PREFIX ?= /usr/local
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),/etc,$(PREFIX)/etc)
SWIFT_FLAGS ?=
# Where `make serve` listens.
LISTEN ?= 127.0.0.1:8377

BIN := .build/release
NEED := Tools/need-packages.sh
SWIFT_FILES := Package.swift Sources Tests Tools Examples/Reader/Package.swift Examples/Reader/Sources
SHELL_FILES := .ci/run $(wildcard Tools/*.sh Tools/*/*.sh packaging/*.sh packaging/debian/*)
SCRIPT := Sources/SyncServer/Web/page.js
# Those of Ubuntu 22.04, Ubuntu 24.04 and Debian 13; one with faults that the transport allows for; and what comes next.
LIBCURLS ?= 7.81 8.5 8.14 8.21 newest
# Those of the same three systems, and what comes next.
SQLITES ?= 3.37 3.45.1 3.46.1 newest
# It has a new parser of HTML, and another soname than Debian's, so it takes a build of its own.
LIBXML2S ?= 2.15
OTHER_LIBRARIES := $(LIBCURLS:%=libcurl-%) $(SQLITES:%=sqlite-%)
# The standard library is linked statically, so that the binaries run on a machine without Swift.
RELEASE := swift build -c release --static-swift-stdlib -Xswiftc -cross-module-optimization $(SWIFT_FLAGS)

.PHONY: build demo serve run test test-libraries test-debian-13 lint format example install deb fuzz soak bench \
	bench-articles bench-rhythm clean libraries test-tools other-libraries origin

build: libraries
	$(RELEASE) --product syncworker
	$(RELEASE) --product syncquery

demo: build origin
	@Tools/demo.sh $(BIN)

serve: build origin
	@Tools/serve.sh $(BIN) $(LISTEN)

run: build
	$(BIN)/syncworker once --config config.json --database .build/run/cache.db
	$(BIN)/syncquery list hn/top --limit 10 --database .build/run/cache.db

# The tests start many processes and servers, so they run one at a time.
test: test-tools
	swift test --no-parallel $(SWIFT_FLAGS)

# The tests that involve libcurl, SQLite or libxml2, again with each of the other versions.
test-libraries: test-tools other-libraries
	swift build --build-tests $(SWIFT_FLAGS)
	@for library in $(OTHER_LIBRARIES); do Tools/Systems/test-library.sh $$library || exit; done
	@for version in $(LIBXML2S); do Tools/Systems/test-libxml2.sh $$version $(SWIFT_FLAGS) || exit; done

test-debian-13: deb origin other-libraries
	@$(NEED) debootstrap e2fsprogs qemu-system-x86
	Tools/Systems/debian-13.sh $(BIN) .build/syncworker_$$($(BIN)/syncworker --version | cut -d' ' -f2)_*.deb

lint:
	@$(NEED) shellcheck pyflakes3 mypy eslint node-typescript
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	shellcheck $(SHELL_FILES)
	NODE_PATH=/usr/share/nodejs eslint --format unix $(SCRIPT)
	tsc --noEmit --allowJs --checkJs --strict --noUncheckedIndexedAccess --target es2021 $(SCRIPT)
	pyflakes3 Tools
	MYPYPATH=Tools/Bench mypy --strict --cache-dir .build/mypy Tools/Bench/load.py Tools/Bench/wide.py \
		Tools/Bench/runs.py Tools/Bench/apis.py Tools/Bench/articles.py Tools/Bench/serve.py Tools/Soak/crowded.py

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

example: libraries
	swift build --package-path Examples/Reader $(SWIFT_FLAGS)

# Run `make build` first, as yourself: root may have no Swift on its PATH.
install:
	@test -x $(BIN)/syncworker -a -x $(BIN)/syncquery || $(MAKE) build
	packaging/install.sh $(BIN) "$(DESTDIR)" "$(PREFIX)" "$(SYSCONFDIR)"

deb: build
	@$(NEED) dpkg-dev
	packaging/deb.sh $(BIN)

fuzz: libraries
	SYNCWORKER_FUZZ=1 swift build -c release --scratch-path .build/fuzz --product SyncFuzzer \
		-Xswiftc -sanitize=fuzzer -Xswiftc -use-ld=lld
	Tools/fuzz.sh .build/fuzz $(or $(SECONDS),600)

soak: build origin
	@$(NEED) python3 sqlite3 nginx-light
	PYTHONPATH=Tools/Bench python3 -B Tools/Soak/soak.py $(BIN) $(ARGS)

bench: build origin
	@$(NEED) curl nginx-light newsboat sqlite3 openssl python3-venv gcc time libxml2-utils wrk
	$(RELEASE) --product SyncReadBenchmark
	python3 -B Tools/Bench/bench.py $(BIN) $(ARGS)

# PAGES is a checkout of scrapinghub/article-extraction-benchmark.
bench-articles: build
	@$(NEED) python3-venv
	python3 -m venv .build/trafilatura
	.build/trafilatura/bin/pip install -q --disable-pip-version-check trafilatura lxml_html_clean
	.build/trafilatura/bin/python -B Tools/Bench/articles.py $(BIN) $(PAGES)

# TIMES is a file with a line for each feed: the times of its posts, in Unix seconds. Without it, they are made up.
bench-rhythm: libraries
	$(RELEASE) --product SyncRhythmBenchmark
	$(BIN)/SyncRhythmBenchmark $(or $(EVERY),1h) $(if $(TIMES),"$(TIMES)")

clean:
	rm -rf .build Examples/Reader/.build

libraries:
	@$(NEED) libcurl4-openssl-dev libsqlite3-dev libxml2-dev zlib1g-dev libbrotli-dev libzstd-dev libmd-dev \
		libidn2-dev libevent-dev pkg-config

# Not nginx, whose package starts a server, nor Chromium, which is a snap on Ubuntu. Their tests run if they are there.
test-tools: libraries
	@$(NEED) openssl python3 sqlite3 jq util-linux bsdutils gcc brotli zstd

other-libraries:
	@for library in $(OTHER_LIBRARIES); do Tools/Systems/fetch-library.sh $$library || exit; done

origin: libraries
	$(RELEASE) --product SyncDemoOrigin
