#!/bin/sh
# enter-debian.sh ROOT BUILD DIST COMMAND...
# Run under `unshare --mount`, so that these mounts end with the command.
set -eu
root=$1 build=$2 dist=$3
shift 3
mkdir -p "$root/mnt/build" "$root/mnt/dist" "$root/tmp/.X11-unix"
mount -t proc proc "$root/proc"
mount --rbind /sys "$root/sys"
mount --rbind /dev "$root/dev"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
mount --bind -o ro "$build" "$root/mnt/build"
mount --bind -o ro "$dist" "$root/mnt/dist"
exec chroot "$root" "$@"
