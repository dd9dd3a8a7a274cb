#!/bin/sh
# debian-13.sh BIN DEB: installs the package into a new Debian 13 root, boots that without a network, and runs
# trial.sh there, with the libcurl of Debian 13 and with each one in .build/libcurl. It needs root.
set -eu
bin=$1 deb=$2 here=$(dirname "$0")
[ "$(id -u)" = 0 ] || { echo "only root can make and boot a Debian root" >&2; exit 1; }
work=$(mktemp -d /var/tmp/syncworker-XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

quietly() { "$@" >"$work/log" 2>&1 || { tail -n 40 "$work/log"; exit 1; }; }
container() {
  timeout 15m systemd-nspawn --quiet --register=no --keep-unit --directory="$root" --machine="syncworker-$$" "$@"
}
in_root() { quietly container --pipe --setenv=DEBIAN_FRONTEND=noninteractive "$@"; }

echo "Making a Debian 13 root."
quietly debootstrap --variant=minbase --include=systemd,systemd-sysv,dbus trixie "$root"
install -D -t "$root/trial" "$deb" "$bin/SyncDemoOrigin" "$here/trial.sh"
in_root apt-get install --yes --no-install-recommends "/trial/$(basename "$deb")"
# The package's own dependencies must be enough for it.
in_root syncworker check --config /etc/syncworker/config.json
in_root apt-get install --yes --no-install-recommends nginx-light openssl sqlite3

cat >"$root/etc/systemd/system/trial.service" <<UNIT
[Unit]
Requires=multi-user.target
After=multi-user.target
SuccessAction=exit
FailureAction=exit

[Service]
Type=oneshot
ExecStart=/trial/trial.sh
StandardOutput=file:/trial/output
UNIT
status=0
container --boot --private-network --console=read-only --bind-ro="$PWD/.build/libcurl:/trial/libcurl" \
  systemd.unit=trial.service >"$work/log" 2>&1 </dev/null || status=$?
cat "$root/trial/output" || tail -n 40 "$work/log"
[ "$status" = 0 ] && [ -e "$root/trial/passed" ]
