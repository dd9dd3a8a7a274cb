PREFIX ?= /usr/local
BIN := .build/release
# The standard library is linked statically, so that the binaries run on a machine without Swift.
RELEASE := swift build -c release --static-swift-stdlib $(SWIFT_FLAGS)

.PHONY: build
build:
	$(RELEASE) --product syncworker
	$(RELEASE) --product syncquery
