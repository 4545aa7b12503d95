#!/bin/bash
# install_packages, against stand-ins for apt that install nothing.
set -eEu -o pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
common=$(realpath "$(dirname "$0")/../../scripts/common.sh")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mkdir bin
stand_in() {
    printf '#!/bin/bash\n%s\n' "$(cat)" >"bin/$1"
    chmod +x "bin/$1"
}
stand_in sudo <<<'exec "$@"'
stand_in dpkg-query <<'END'
grep -qx -- "${*: -1}" installed && echo installed
END
stand_in apt-cache <<'END'
if [[ -s lists && $2 != libenet-dev ]]; then echo "  Candidate: 1"; else echo "  Candidate: (none)"; fi
END
stand_in apt-get <<'END'
case " $* " in
*" indextargets "*) cat lists ;;
*" update "*) echo Packages | tee lists >>updates ;;
*" libenet-dev "*) exit 100 ;;
*" install "*) printf '%s\n' "$@" >>installed ;;
esac
END
install() {
    PATH=$folder/bin:$PATH bash -euc "source '$common'; install_packages build" 2>said
}

# What apt has is installed, even with no lists at first, and what it lacks is named.
touch installed lists updates
install
grep -qx cmake installed
grep -qx libsodium-dev installed
grep -q 'apt has no libenet-dev' said

# A package that apt lacks does not ask for root again at every run.
install
[[ $(wc -l <updates) == 1 ]]
grep -q 'apt has no libenet-dev' said
