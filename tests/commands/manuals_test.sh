#!/bin/bash
# Every command has a man page that is well formed, and says all that its help does.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

pages=$build/share/man/man6
mapfile -t commands < <(all_commands)
for command in "${commands[@]}"; do
    page=$pages/${command// /-}.6
    mandoc -T lint -W warning "$page"
    mandoc -T ascii -O width=200 "$page" | sed 's/.\x08//g' >text

    mapfile -t wanted < <(flags_of "$command" && examples_of "$command")
    for words in NAME SYNOPSIS DESCRIPTION OPTIONS 'EXIT STATUS' 'SEE ALSO' "${wanted[@]}"; do
        grep -qF -- "$words" text || fail "$page: lacks \"$words\""
    done
    mapfile -t others < <(sed -n '/^SEE ALSO/,$p' text | grep -oP 'topple[-a-z]*(?=\(6\))')
    for other in "${others[@]}"; do
        # The server's pages also name the client's, which is not always built.
        [[ -e $pages/$other.6 ]] || ! has_client || fail "$page: there is no $other(6)"
    done
done
grep -q 'Built in: .*castle.*planks' "$pages/topple-server-sim.6"
grep -q TOPPLE_PASSWORD "$pages/topple-server.6"
