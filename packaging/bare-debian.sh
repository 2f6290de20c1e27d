#!/usr/bin/env bash
# What try-wheel and try-source share: a bare Debian with one plain user. Needs root and debootstrap.

# make_system SUITE FOLDER: makes the system, unless it is there, and mounts what programs expect
# until the script ends.
make_system() {
    system=$(realpath -m "$2")
    [[ -x $system/usr/bin/apt-get ]] || debootstrap --variant=minbase "$1" "$system" >/dev/null
    mounted=()
    trap 'umount --lazy "${mounted[@]}"' EXIT
    mount_at /proc -t proc proc
    mount_at /sys -t sysfs -o ro sysfs
    mount_at /dev/pts -t devpts devpts
    mount_at /dev/shm -t tmpfs tmpfs
    cp /etc/hosts /etc/resolv.conf "$system/etc/"
    chroot "$system" apt-get update -qq
    install_packages ca-certificates
    cp /etc/ssl/certs/ca-certificates.crt "$system/etc/ssl/certs/"
    chroot "$system" id user >/dev/null 2>&1 || chroot "$system" useradd user
    chroot "$system" install -d -o user /home/user
}

# mount_at PATH ARGS...
mount_at() {
    mount --mkdir "${@:2}" "$system$1"
    mounted+=("$system$1")
}

install_packages() {
    DEBIAN_FRONTEND=noninteractive chroot "$system" \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null 2>&1
}

# as_user [NAME=VALUE...] COMMAND...
as_user() {
    chroot --userspec=user "$system" env -i -C /home/user HOME=/home/user LANG=C.UTF-8 \
        PATH=/home/user/venv/bin:/usr/bin "$@"
}

# opens_a_window COMMAND: on a display of its own. Leaves its picture in /home/user/window.xwd.
opens_a_window() {
    install_packages xvfb xauth xdotool x11-apps
    as_user xvfb-run -a -s '-screen 0 1400x900x24' bash -ec "
        $1 &
        timeout 120 xdotool search --sync --onlyvisible --name Tellurion
        sleep 20
        xwd -root -silent -out window.xwd
        kill \$!
        wait \$!"
}
