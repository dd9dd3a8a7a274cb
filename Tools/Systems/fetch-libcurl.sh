#!/bin/sh
# fetch-libcurl.sh VERSION: puts that libcurl from conda-forge, or the "newest", into .build/libcurl/VERSION.
# One that is already there is kept, until `make clean`.
set -eu
prefix=$PWD/.build/libcurl/$1
[ ! -e "$prefix/lib/libcurl.so.4" ] || exit 0
command -v micromamba >/dev/null || { echo "micromamba is needed to fetch libcurl $1" >&2; exit 1; }
[ "$1" = newest ] && package=libcurl || package=libcurl=$1
micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package" >/dev/null
