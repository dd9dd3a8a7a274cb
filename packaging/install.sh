#!/bin/sh
# install.sh BIN DESTDIR PREFIX SYSCONFDIR. A config that is already there is left alone.
set -eu
bin=$1 root=$2$3 prefix=$3 etc=$2$4/syncworker sysconfdir=$4
umask 022
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }
fill() { cat "$@" | sed "s|@BINDIR@|$prefix/bin|; s|@SYSCONFDIR@|$sysconfdir|"; }

# Debian's zsh looks in another folder for a package's completions than for local ones.
[ "$prefix" = /usr ] && zsh=vendor-completions || zsh=site-functions
for program in syncworker syncquery; do
  install -Ds "$bin/$program" "$root/bin/$program"
  "$bin/$program" manual | gzip -9n | put "$root/share/man/man1/$program.1.gz"
  "$bin/$program" completions bash | put "$root/share/bash-completion/completions/$program"
  "$bin/$program" completions zsh | put "$root/share/zsh/$zsh/_$program"
  "$bin/$program" completions fish | put "$root/share/fish/vendor_completions.d/$program.fish"
done
units=packaging/systemd
for service in syncworker syncworker-once; do
  fill $units/$service.service $units/worker.conf $units/sandbox.conf | put "$root/lib/systemd/system/$service.service"
done
fill $units/syncquery-serve.service $units/sandbox.conf | put "$root/lib/systemd/system/syncquery-serve.service"
install -m644 $units/syncworker-once.timer "$root/lib/systemd/system"
echo 'u syncworker - "syncworker cache" /var/cache/syncworker' | put "$root/lib/sysusers.d/syncworker.conf"
install -Dm644 -t "$root/share/doc/syncworker" README.md CHANGELOG.md docs/* cron/crontab

# The service's config names the system's cache, so it is installed only along with the service's user: by the package,
# or by hand as docs/running.md says.
install -m644 packaging/config.json packaging/secrets.env "$root/share/doc/syncworker"
if [ "$prefix" = /usr ]; then
  [ -e "$etc/config.json" ] || install -Dm644 packaging/config.json "$etc/config.json"
  [ -e "$etc/secrets.env" ] || install -Dm600 packaging/secrets.env "$etc/secrets.env"
fi
