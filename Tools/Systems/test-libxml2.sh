#!/bin/sh
# test-libxml2.sh VERSION [SWIFT_FLAG...]: builds with that libxml2 from conda-forge, and tests feeds and articles.
set -eu
version=$1 folder=$PWD/.build/libxml2-$1
shift
[ -d "$folder/conda/include/libxml2" ] ||
  micromamba create --quiet --yes --prefix "$folder/conda" --override-channels --channel conda-forge \
    "libxml2-devel=$version" >/dev/null
tests=$folder/debug/syncworkerPackageTests.xctest
export PKG_CONFIG_PATH="$folder/conda/lib/pkgconfig"
swift build --build-tests --scratch-path "$folder" -Xlinker -rpath -Xlinker "$folder/conda/lib" "$@"
ldd "$tests" | grep -qF "$folder/conda/lib/libxml2." || { echo "the tests would not load libxml2 $version" >&2; exit 1; }
echo "With libxml2 $(pkg-config --modversion libxml-2.0):"
exec "$tests" --testing-library swift-testing --no-parallel --quiet \
  --filter 'SyncHTMLTests|SyncSourcesTests|SyncPresentTests|ArticleTests|FeedAndJSONTests'
