# shellcheck shell=bash
# Clean Debian roots under $work, which stand in for the Dockerfile's base images.

: "${work:?}"

# inside ROOT USER FOLDER [NAME=VALUE]... COMMAND...
# It reads $input, in the network $enter_network if that is set.
# The mounts are private to the command, and they and its processes end with it.
inside() {
    local root=$1 user=$2 folder=$3 extra=()
    shift 3
    [ ! -f "$work/environment" ] || mapfile -t extra <"$work/environment"
    # shellcheck disable=SC2016 # The inner shell expands these.
    nsenter --net="${enter_network:-/proc/self/ns/net}" unshare --mount --pid --kill-child sh -ec '
        root=$1 user=$2
        shift 2
        mount --rbind "$root" "$root"
        mount --types proc proc "$root/proc"
        mount --rbind /dev "$root/dev"
        exec chroot --userspec="$user" "$root" "$@"' sh "$root" "$user" \
        env --ignore-environment --chdir="$folder" LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
        HOME="$(awk -F: -v id="${user%:*}" '$3 == id { print $6 }' "$root/etc/passwd")" \
        PATH=/usr/local/rust/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
        "${extra[@]}" "$@" <<<"${input:-}"
}

apt_install() {
    local root=$1
    shift
    inside "$root" 0:0 / apt-get update -qq
    inside "$root" 0:0 / apt-get install -qq --no-install-recommends "$@"
}

# bare_root ROOT: a minimal Debian 12, in place of whatever was there.
bare_root() {
    if [ ! -d "$work/base" ]; then
        debootstrap --variant=minbase bookworm "$work/base.partial"
        mv "$work/base.partial" "$work/base"
    fi
    rm -rf --one-file-system "$1"
    cp --archive "$work/base" "$1"
}

# image_root IMAGE ROOT: Rust and Node.js are copies of the host's.
image_root() {
    local image=$1 root=$2 program
    case $image in
    debian:bookworm-slim)
        bare_root "$root"
        ;;
    node:20-bookworm-slim)
        node --version | grep --quiet '^v20\.' || fail "the host's Node.js is not that of $image"
        bare_root "$root"
        mkdir --parents "$root/usr/local/lib/node_modules"
        cp "$(node --print process.execPath)" "$root/usr/local/bin/"
        cp --archive "$(npm root --global)/npm" "$root/usr/local/lib/node_modules/"
        for program in npm npx; do
            ln --symbolic "../lib/node_modules/npm/bin/$program-cli.js" "$root/usr/local/bin/$program"
        done
        ;;
    rust:1.95-slim-bookworm)
        rustc --version | grep --quiet ' 1\.95\.' || fail "the host's Rust is not that of $image"
        # Kept from an earlier check, with what it has compiled.
        [ ! -d "$root/usr/local/rust" ] || return 0
        bare_root "$root"
        apt_install "$root" ca-certificates gcc libc6-dev
        mkdir "$root/usr/local/rust"
        cp --archive "$(rustc --print sysroot)"/{bin,lib,libexec} "$root/usr/local/rust/"
        ;;
    *) fail "nothing stands in for the image $image" ;;
    esac
}
