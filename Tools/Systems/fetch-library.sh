#!/bin/sh
# fetch-library.sh NAME-VERSION: puts that libcurl or sqlite from conda-forge into .build/libraries/NAME-VERSION.
# The version may be "newest". One that is already there is kept, until `make clean`.
set -eu
prefix=$PWD/.build/libraries/$1 name=${1%-*} version=${1#*-}
[ ! -d "$prefix/lib" ] || exit 0
command -v micromamba >/dev/null || { echo "micromamba is needed to fetch $1" >&2; exit 1; }
[ "$version" = newest ] && package=$name || package=$name=$version
micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package" >/dev/null
