#!/bin/sh
# check.sh BIN: installs into a temporary folder, and has each installed file checked by the program that will read it.
set -eu
Tools/need-packages.sh systemd zsh fish man-db prometheus
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
packaging/install.sh "$1" "" "$root" "$root/etc"

# Fails if a command does, or if it has anything to say on standard error.
without_complaint() {
  if ! complaints=$("$@" 2>&1 >/dev/null) || [ -n "$complaints" ]; then
    echo "$1: $complaints"
    exit 1
  fi
}

without_complaint systemd-analyze verify --man=no "$root"/lib/systemd/system/*
for program in syncworker syncquery; do
  bash -n "$root/share/bash-completion/completions/$program"
  zsh -n "$root/share/zsh/site-functions/_$program"
  fish -n "$root/share/fish/vendor_completions.d/$program.fish"
  without_complaint man --warnings -l "$root/share/man/man1/$program.1.gz"
done

# The installed programs need nothing from the checkout or from Swift.
cd "$root"
echo '{"database": "cache.db", "sources": {"api": {"type": "urls", "urls": []}}}' >config.json
env -i bin/syncworker once --quiet --config config.json
env -i bin/syncquery metrics --database cache.db | promtool check metrics
echo "The installed files are in order."
