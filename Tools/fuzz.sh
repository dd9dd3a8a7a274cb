#!/bin/sh
# Shares some seconds of libFuzzer among the parsers: fuzz.sh BUILD_FOLDER SECONDS
# The corpus stays in the build folder, so that each run goes on from the last. So does any input that crashes.
set -eu
fuzzer=$1/release/SyncFuzzer
parsers=$("$fuzzer")
each=$(($2 / $(echo "$parsers" | wc -l)))
for parser in $parsers; do
  mkdir -p "$1/corpus/$parser"
  FUZZ_PARSER=$parser FUZZ_CORPUS=$1/corpus/$parser "$fuzzer" -max_total_time=$each -timeout=5 -max_len=4096 \
    -artifact_prefix="$1/$parser-" "$1/corpus/$parser" >"$1/$parser.log" 2>&1 </dev/null ||
    { tail -40 "$1/$parser.log"; exit 1; }
  echo "$parser: $(grep '^Done' "$1/$parser.log")"
done
