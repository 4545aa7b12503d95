#!/usr/bin/env bash
# symbols_test.sh NM HEADER_FOLDER ARCHIVE SHARED_LIBRARY
# Each library's global symbols are exactly the functions that the headers declare.
set -euo pipefail
nm=$1 headers=$2 archive=$3 shared=$4

declared=$(sed -e 's|//.*||' -e '/^typedef/d' "$headers"/*.h | grep -oP '\btp_\w+(?=\()' | sort)

exported() {
    "$nm" --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort
}

diff <(echo "$declared") <(exported "$archive")
diff <(echo "$declared") <(exported --dynamic "$shared")
echo "both export the headers' $(wc -l <<<"$declared") functions, and nothing else"
