#!/bin/sh
# test-library.sh NAME-VERSION: runs the built tests that involve libcurl or SQLite with the one in .build/libraries.
set -eu
prefix=$PWD/.build/libraries/$1
tests=.build/debug/syncworkerPackageTests.xctest
case $1 in
libcurl-*)
  file=libcurl.so.4 version=$("$prefix/bin/curl-config" --version)
  suites='SyncHTTPTests|SyncSourcesTests|NetworkTests|ResolverTests|PostTests'
  ;;
sqlite-*)
  file=libsqlite3.so.0 version="SQLite $("$prefix/bin/sqlite3" --version | cut -d' ' -f1)"
  suites='SyncStoreTests|SyncCacheTests|FilterTests|FilterUpdateTests|LargeCacheTests|RemovalTests|RenamingTests|EvictionTests|ExecTests|SimulationTests'
  ;;
*) echo "$1 is neither libcurl nor sqlite" >&2; exit 2 ;;
esac
LD_LIBRARY_PATH=$prefix/lib ldd $tests 2>/dev/null | grep -qF "$prefix/lib/$file" ||
  { echo "the tests would not load $prefix/lib/$file" >&2; exit 1; }
echo "With $version:"
LD_LIBRARY_PATH=$prefix/lib exec $tests --testing-library swift-testing --no-parallel --quiet --filter "$suites"
