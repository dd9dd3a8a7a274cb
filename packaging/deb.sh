#!/bin/sh
# deb.sh BIN: builds .build/syncworker_VERSION_ARCH.deb
set -eu
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
packaging/install.sh "$1" "$root" /usr /etc

version=$("$1/syncworker" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
mkdir "$work/debian" "$root/DEBIAN"
: >"$work/debian/control"
# The programs also need options of libcurl and features of SQLite that no symbol gives away.
libraries=$(cd "$work" && dpkg-shlibdeps -O root/usr/bin/* 2>/dev/null |
  sed -E 's/^shlibs:Depends=//; s/(libcurl[^ ]*) [^,]*/\1 (>= 7.81)/; s/(libsqlite3-0) [^,]*/\1 (>= 3.31)/')

cat >"$root/DEBIAN/control" <<CONTROL
Package: syncworker
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-syncworker maintainers} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: $libraries, passwd, ca-certificates
Section: net
Priority: optional
Description: keep Hacker News, YouTube and feeds fresh in one SQLite file
 One worker fetches with conditional requests. Any number of programs read
 the result at once, also offline.
CONTROL
printf '/etc/syncworker/%s\n' config.json secrets.env >"$root/DEBIAN/conffiles"
install -m755 -t "$root/DEBIAN" packaging/debian/*
dpkg-deb --root-owner-group -Zgzip --build "$root" ".build/syncworker_${version}_$architecture.deb"
