#!/bin/sh
# debian-13.sh BIN DEB: installs the package into a new Debian 13 root, boots that without a network, and runs
# trial.sh there, with the libcurl and SQLite of Debian 13 and with each one in .build/libraries. It needs root and x86-64.
#
# The root boots in an emulator, so that its systemd shares neither the kernel nor the cgroups of the host.
# It does without KVM, which many CI machines lack.
set -eu
bin=$1 deb=$2 here=$(dirname "$0")
[ "$(id -u)" = 0 ] || { echo "only root can make a Debian root" >&2; exit 1; }
[ "$(uname -m)" = x86_64 ] || { echo "the Debian root is booted as an x86-64 machine" >&2; exit 1; }
work=$(mktemp -d /var/tmp/syncworker-XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT
trap 'exit 1' HUP INT TERM
root=$work/root
# The host's folder need not exist in the root.
unset TMPDIR

quietly() { "$@" >"$work/log" 2>&1 </dev/null || { tail -n 40 "$work/log"; exit 1; }; }
# What a package's scripts mount or start ends with the command.
in_namespaces() { quietly unshare --mount --pid --kill-child "$@"; }
in_root() { in_namespaces --mount-proc="$root/proc" chroot "$root" env DEBIAN_FRONTEND=noninteractive "$@"; }

echo "Making a Debian 13 root."
in_namespaces --mount-proc debootstrap --variant=minbase --include=systemd,systemd-sysv,dbus trixie "$root"
install -D -t "$root/trial" "$deb" "$bin/SyncDemoOrigin" "$here/trial.sh"
in_root apt-get install --yes --no-install-recommends "/trial/$(basename "$deb")"
# The package's own dependencies must be enough for it.
in_root syncworker check --config /etc/syncworker/config.json
in_root apt-get install --yes --no-install-recommends curl nginx-light openssl sqlite3 linux-image-cloud-amd64
cp -a .build/libraries "$root/trial/libraries"

cat >"$root/etc/systemd/system/trial.service" <<UNIT
[Unit]
Requires=multi-user.target
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff

[Service]
Type=oneshot
ExecStart=/trial/trial.sh
StandardOutput=file:/dev/ttyS1
UNIT

echo "Booting it. The trial takes about three minutes."
quietly mke2fs -t ext4 -d "$root" "$work/disk" 4G
status=0
# -nodefaults leaves out the network card. The first serial port is the console, and the second the trial's output.
# One processor, because the kernel patches its own code as it boots, and a second emulated one may run the old code:
# the kernel then panics with "Oops: int3".
timeout --foreground --verbose 20m qemu-system-x86_64 -nodefaults -display none -no-reboot -cpu max -smp 1 -m 1G \
  -drive "file=$work/disk,format=raw,if=virtio,cache=unsafe" \
  -serial "file:$work/console" -serial "file:$work/output" \
  -kernel "$root/vmlinuz" -initrd "$root/initrd.img" \
  -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 systemd.unit=trial.service" || status=$?
tr -d '\r' <"$work/output"
if [ "$status" != 0 ] || ! grep -q '^The trial passed' "$work/output"; then
  tail -n 20 "$work/console"
  exit 1
fi
