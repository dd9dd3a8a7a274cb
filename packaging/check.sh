#!/bin/sh
# check.sh BIN: installs into a temporary folder, and has each installed file checked by the program that will read it.
set -eu
Tools/need-packages.sh systemd zsh fish man-db prometheus
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
packaging/install.sh "$1" "" "$root" "$root/etc"

complaints=$(systemd-analyze verify --man=no "$root"/lib/systemd/system/* 2>&1) && [ -z "$complaints" ] ||
  { echo "$complaints"; exit 1; }
for program in syncworker syncquery; do
  bash -n "$root/share/bash-completion/completions/$program"
  zsh -n "$root/share/zsh/site-functions/_$program"
  fish -n "$root/share/fish/vendor_completions.d/$program.fish"
  man --warnings -l "$root/share/man/man1/$program.1.gz" 2>&1 >/dev/null | { ! grep .; }
done

# The installed programs need nothing from the checkout or from Swift.
cd "$root"
echo '{"database": "cache.db", "sources": {"api": {"type": "urls", "urls": []}}}' >config.json
env -i bin/syncworker once --quiet
env -i bin/syncquery metrics --database cache.db | promtool check metrics
echo "The installed files are in order."
