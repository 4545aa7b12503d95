#!/usr/bin/env bash
# symbols_test.sh NM HEADER ARCHIVE SHARED_LIBRARY
# Each library's global symbols are exactly the functions that the header declares.
set -euo pipefail
nm=$1 header=$2 archive=$3 shared=$4

declared=$(sed -e 's|//.*||' -e '/^typedef/d' "$header" | grep -oP '\btp_\w+(?=\()' | sort)

exported() {
    "$nm" --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort
}

diff <(echo "$declared") <(exported "$archive")
diff <(echo "$declared") <(exported --dynamic "$shared")
echo "both export the header's $(wc -l <<<"$declared") functions, and nothing else"
