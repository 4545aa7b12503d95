# What the scripts share: installing packages, and building. Source it from bash.
# shellcheck shell=bash

root=$(cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.." && pwd)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Announces a step of a long script, with the time so far.
stage() {
    say "[$SECONDS s] $*"
}

# packages_of GROUP...
packages_of() {
    local group package
    while read -r group package; do
        if [[ -n $package && " $* " == *" $group "* ]]; then echo "$package"; fi
    done <"$root/scripts/packages.txt"
}

is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Prints those of the packages that apt's lists offer.
offered_of() {
    local package
    for package; do
        if [[ $(LC_ALL=C apt-cache policy "$package") == *Candidate:\ [0-9]* ]]; then
            echo "$package"
        fi
    done
}

# apt_install PACKAGE...
# Installs those that apt offers, once its lists are up to date.
apt_install() {
    local sudo=() offered
    if ((EUID != 0)); then
        sudo=(sudo)
        if ! command -v sudo >/dev/null; then
            say "packages are missing, and there is no sudo. As root, run:"
            say "apt-get update && apt-get install $*"
            exit 1
        fi
    fi

    say "installing $*"
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    # One broken source fails the update, though the system's own lists may have arrived.
    "${apt[@]}" update >&2 || true
    mapfile -t offered < <(offered_of "$@")
    if ((${#offered[@]} == 0)) \
        || ! "${apt[@]}" install --yes --no-install-recommends "${offered[@]}" </dev/null >&2; then
        say "could not install them. As root, run: apt-get update && apt-get install $*"
        exit 1
    fi
}

# install_packages GROUP...
# With apt, installs those that are missing. It names what it cannot get, and the build may go on.
install_packages() {
    local package missing=() absent=()
    for package in $(packages_of "$@"); do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this system has no apt, so nothing is installed for you."
        say "the build needs what Debian calls: ${missing[*]}"
        return 0
    fi
    # A new system has no lists yet. With them, what apt lacks is no reason to ask for root.
    if [[ -z $(apt-get indextargets) || -n $(offered_of "${missing[@]}") ]]; then
        apt_install "${missing[@]}"
    fi
    for package in "${missing[@]}"; do
        is_installed "$package" || absent+=("$package")
    done
    if ((${#absent[@]})); then
        say "apt has no ${absent[*]} here. If the build fails, install this system's equivalent."
    fi
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    if ! command -v cmake >/dev/null; then
        say "cmake is missing; install it and the rest of scripts/packages.txt, and run this again."
        exit 1
    fi
    cmake -S "$root" -B "$1" --log-level=WARNING "${@:2}" >&2
}

# build FOLDER [TARGET...]
# Progress goes to standard error, which leaves standard output to the programs.
build() {
    local targets=("${@:2}")
    say "building in $1"
    cmake --build "$1" --parallel "$(nproc)" --target "${targets[@]:-all}" >&2
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    # ASan can misjudge the extent of a loaded driver's thread-local storage, and its leak check
    # then crashes at random.
    ASAN_OPTIONS=intercept_tls_get_addr=0${ASAN_OPTIONS:+:$ASAN_OPTIONS} \
        ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}
