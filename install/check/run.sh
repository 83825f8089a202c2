#!/bin/bash
# Tries each way of installing the last commit in clean Debian roots. docs/install.md describes it.
set -euo pipefail

fail() {
    echo "error: $*" >&2
    exit 1
}

[ $# -ge 2 ] || fail "usage: $0 FOLDER docker|tarball|cargo-install|run|test..."
work=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
context=$work/repository
builder=$work/stage-build
shift
# shellcheck source=install/check/roots.sh
. "$here/roots.sh"
# shellcheck source=install/check/dockerfile.sh
. "$here/dockerfile.sh"
# shellcheck source=install/check/probes.sh
. "$here/probes.sh"

check_docker() {
    [ -d "$context" ] || git init --quiet "$context"
    git -C "$context" fetch --quiet "$here/../.." HEAD
    git -C "$context" checkout --quiet -B main FETCH_HEAD
    replay_dockerfile "$context"

    local root=$work/stage-last
    local container=(inside "$root" "$image_user" "$image_folder" "${image_environment[@]}")
    [ "$("${container[@]}" id --user)" != 0 ] || fail "the image runs as root"
    simplifies "${container[@]}" "${image_entry_point[@]}"
    start_server "$image_port" "${container[@]}" "${image_entry_point[@]}" "${image_command[@]}"
    serves
    beside_server "${container[@]}" sh -c "$image_health_check" || fail "the image is not healthy"
    stop_server
    ! beside_server "${container[@]}" sh -c "$image_health_check" || fail "healthy with no server"
    [ -n "$(ls "$root$image_volume")" ] || fail "the data is not in the volume"
}

check_tarball() {
    local root=$work/user
    user_root "$root"
    cp "$builder"/src/target/dist/*.tar.gz "$root/tmp/"
    inside "$root" 0:0 /tmp sh -c "$(documented '^sudo tar ' docs/install.md | sed 's/^sudo //')"
    for file in LICENSE-APACHE LICENSE-MIT LICENSE-Z3 THIRD-PARTY-NOTICES \
        cvc5/{COPYING,LIBRARIES,licenses/{l,}gpl-3.0.txt}; do
        [ -s "$root/usr/local/share/doc/entail/$file" ] || fail "the tarball lacks $file"
    done
    inside "$root" 0:0 / bash -c \
        '. /usr/local/share/bash-completion/completions/entail && complete -p entail'
    works_for_user "$root"
}

check_cargo_install() {
    local root=$work/user command
    command=$(documented '^cargo install ' README.md)
    rm -rf "$builder"/{srv/entail,var/cache/install} "$builder"/root/.cargo/{bin/entail,.crates*}
    git clone --quiet "$context" "$builder/srv/entail"
    local install=(inside "$builder" 0:0 /srv/entail CARGO_TARGET_DIR=/var/cache/install)
    # A run with an empty tarball shows where the build script works, which gets /src's compiled code.
    "${install[@]}" ENTAIL_TARBALL=/dev/null bash -c "$command"
    "${install[@]}" cargo uninstall entail-install
    ln --symbolic /src "$(echo "$builder"/var/cache/install/release/build/*/out)/source"
    "${install[@]}" bash -c "$command"

    user_root "$root"
    cp "$builder/root/.cargo/bin/entail" "$root/usr/local/bin/"
    works_for_user "$root"
}

check_run() {
    # The server's network reaches no registry.
    inside "$builder" 0:0 /src cargo xtask build
    start_server 8080 inside "$builder" 0:0 /src cargo xtask run
    serves
    stop_server
}

check_test() {
    apt_install "$builder" chromium-headless-shell git
    cp --archive "$context/.git" "$builder/src/"
    inside "$builder" 0:0 /src CARGO_INCREMENTAL=0 cargo xtask test
}

# documented PATTERN FILE: a command as the docs give it.
documented() {
    grep --max-count=1 "$1" "$context/$2" || fail "$2 has no line like $1"
}

# A root with no checkout, compiler or solver.
user_root() {
    bare_root "$1"
    inside "$1" 0:0 / useradd --create-home --uid 1000 user
}

works_for_user() {
    simplifies inside "$1" 1000:1000 /home/user entail
    start_server 8080 inside "$1" 1000:1000 /home/user entail serve
    serves
    stop_server
}

mkdir --parents "$work"
for way in "$@"; do
    [ "$way" = docker ] || [ -d "$builder/src/target/dist" ] || fail "check docker first"
    SECONDS=0
    "check_${way/-/_}"
    echo "=== $way passed in $SECONDS s, at $(git -C "$context" rev-parse --short HEAD)"
done
