#!/usr/bin/env bash
# Tries Topple as strangers get it: from the packages, from a clone, and as a library.
#
#   tests/installed/run.sh [BUILD]   BUILD is what scripts/test has built; by default, build/
#
# As root it installs the Debian packages and removes them again, unless Topple is already there.
# The clone is of the last commit.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
source "$here/../../scripts/common.sh"

build=$(realpath "${1:-$root/build}")
work=$(mktemp --directory --tmpdir 'topple installed.XXXXXX')  # with a space, on purpose

# shellcheck source=tests/installed/debian.sh
source "$here/debian.sh"
# shellcheck source=tests/installed/games.sh
source "$here/games.sh"
# shellcheck source=tests/installed/library.sh
source "$here/library.sh"

fail() {
    say "FAILED: $*"
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" </dev/null >"$work/output" 2>&1 || fail "$*"$'\n'"$(<"$work/output")"
}

clean_up() {
    jobs -pr | xargs --no-run-if-empty kill || true
    wait
    remove_debs
    rm -rf "$work"
}

try_debs() {
    local prefix=$work/unpacked/usr docs reasons
    check_debs
    unpack_debs "$work/unpacked"
    if grep -rlF "$root/" "$prefix"/{bin,lib*}; then fail "those hold the checkout's path"; fi
    for docs in "$prefix"/share/doc/*; do python3 "$root/tests/docs/links_test.py" "$docs"; done

    reasons=$(obstacle "$work/unpacked")
    if [[ $reasons ]]; then
        say "the packages are only unpacked, because ${reasons%%$'\n'*}"
    else
        install_debs
        prefix=/usr
    fi
    check_desktop_and_unit "$prefix"
    play_headless "$prefix"
    play_in_a_window "$prefix"
    import_a_model "$prefix"
    use_pkg_config "$prefix"
    remove_debs
}

try_tarballs() {
    local tarball prefix=$work/tarballs
    mkdir "$prefix"
    for tarball in "$work"/packages/topple-{server,client,import,physics}-*.tar.gz; do
        tar --extract --file "$tarball" --directory "$prefix" --strip-components 1
    done
    play_in_a_window "$prefix"
    import_a_model "$prefix"
    use_find_package "$prefix"
    use_pkg_config "$prefix"
}

# Without optimisation, which would take most of the time.
try_clone() {
    local clone=$work/clone prefix=$work/prefix
    git clone --quiet --depth 1 "file://$root" "$clone"
    use_add_subdirectory "$clone"

    stage "installed from the clone, which is then deleted"
    quietly cmake -S "$clone" -B "$clone/build" -DTOPPLE_CLIENT=OFF -DTOPPLE_TESTS=OFF \
        -DCMAKE_BUILD_TYPE=None
    quietly cmake --build "$clone/build" --parallel "$(nproc)"
    quietly cmake --install "$clone/build" --prefix "$prefix"
    rm -rf "$clone"
    play_headless "$prefix"
}

trap clean_up EXIT
trap 'exit 1' HUP INT TERM
install_packages installed

stage "packing"
quietly cpack --config "$build/CPackConfig.cmake" -B "$work/packages"
stage "the Debian packages"
try_debs
stage "the tarballs"
try_tarballs
stage "a clone, by add_subdirectory"
try_clone
stage "passed"
