#!/bin/bash
# A typo in any flag, subcommand, scene or other fixed word is answered with what was meant.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# Swaps the second letter and the third.
mistype() { sed -E 's/^(-*.)(.)(.)/\1\3\2/' <<<"$1"; }

mapfile -t commands < <(all_commands)
for command in "${commands[@]}" topple-bench; do
    for flag in $(flags_of "$command"); do
        typo=$(mistype "$flag")
        if [[ $typo == "$flag" || ${#flag} -lt 4 ]]; then typo=-$flag; fi
        refuses "$command $typo" "did you mean $flag?"
    done
done

for program in "${programs[@]}"; do
    for subcommand in $(subcommands_of "$program"); do
        refuses "$program $(mistype "$subcommand") castle" "did you mean $subcommand?"
    done
done
refuses 'topple-server --threads 2 sim castle' '"sim" was not expected here; see topple-server --help'
refuses 'topple-server castle' '"castle" was not expected here'
refuses 'topple-server check --sc castle' 'see topple-server check --help'

for scene in $(topple-server scenes | cut -d' ' -f1); do
    refuses "topple-server sim $(mistype "$scene") --ticks 1" "did you mean the built-in $scene?"
done
refuses 'topple-server sim castle.json --ticks 1' 'did you mean the built-in castle?'
refuses 'topple-server sim fortress --ticks 1' 'or the built-in castle, town'
refuses 'topple-server sim fortress --ticks 1' ' or lesson-10'

alone='--bind 127.0.0.1 --port 0'
refuses "topple-server $alone --scene castel" 'did you mean the built-in castle?'
refuses "topple-server $alone --mode pra" 'did you mean par?'
refuses "topple-server $alone --mode golf" 'use sandbox, par or versus'
refuses "topple-server $alone --log-level warn" 'did you mean warning?'
refuses 'topple-server sim castle --ticks 1 --simd protable' 'did you mean portable?'
refuses 'topple-soak --scene plnaks' 'did you mean the built-in planks?'
refuses 'topple-bench --run pile,seige' 'did you mean siege?'
if has_client; then
    refuses "topple $alone --scene castel" 'did you mean the built-in castle?'
    refuses "topple $alone --mode verus" 'did you mean versus?'
    refuses "topple $alone --quality hihg" 'did you mean high?'
    [[ $(topple help) == "$(topple --help)" && $(topple help render) == "$(topple render -h)" ]]
    refuses 'topple help rendre' 'did you mean render?'
    refuses 'topple render castle -output a.png' 'see topple render --help'
    refuses 'topple render castel -o a.png' 'did you mean the built-in castle?'
    refuses 'topple render castle -o a.png --quality lwo' 'did you mean low?'
fi
