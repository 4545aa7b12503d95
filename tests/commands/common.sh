# shellcheck shell=bash
# For the tests of every command line. Each is run as: NAME_test.sh BUILD_FOLDER PROGRAM...
set -eEu -o pipefail
shopt -s inherit_errexit
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

build=$(realpath "$1")
programs=("${@:2}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
export PATH=$build/bin:$PATH XDG_CONFIG_HOME=$folder XDG_STATE_HOME=$folder
export TOPPLE_LAN=127.0.0.1 TERM=xterm
unset DISPLAY WAYLAND_DISPLAY TOPPLE_PASSWORD TOPPLE_ADMIN_PASSWORD

fail() {
    echo "$*" >&2
    exit 1
}

has_client() { [[ " ${programs[*]} " == *" topple "* ]]; }

# Prints the subcommands that the help of $1 lists.
subcommands_of() {
    "$1" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]\+\) .*/\1/p'
}

# Prints each program and each "PROGRAM SUBCOMMAND".
all_commands() {
    local program
    for program in "${programs[@]}"; do
        echo "$program"
        subcommands_of "$program" | sed "s/^/$program /"
    done
}

# Prints the flags in the help of $1, which is split into words.
flags_of() {
    $1 --help | sed -n '/^Arguments/,/^$/s/^  \(-[-a-z]\+\).*/\1/p'
}

examples_of() {
    $1 --help | sed -n '/^Examples/,$s/^  \([^#].*\)/\1/p'
}

# refuses LINE WORDS: status 2, no output, and one line of error that holds WORDS.
refuses() {
    local status=0
    $1 >out 2>err </dev/null || status=$?
    [[ $status == 2 && ! -s out && $(wc -l <err) == 1 && $(<err) == *"$2"* ]] \
        || fail "$1: gave $status and \"$(<err)\", and not 2 and \"$2\""
}
