#!/bin/bash
# Every command has a version, and a help that fits a terminal and whose examples are understood.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

[[ $(subcommands_of topple-server | xargs) == *"sim replay" ]]
if has_client; then [[ $(subcommands_of topple | xargs) == "watch render" ]]; fi

mapfile -t commands < <(all_commands)
for command in "${commands[@]}" topple-bench; do
    [[ $($command --version) =~ ^${command%% *}\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "$command: no version"
    $command --help >help.txt 2>err
    [[ ! -s err && $(<help.txt) == "$($command -h)" ]]
    (($(wc -L <help.txt) <= 80)) || fail "$command: the help is wider than 80 columns"
    if $command --help >/dev/full 2>err; then fail "$command: a help that was lost is no error"; fi

    mapfile -t examples < <(examples_of "$command")
    ((${#examples[@]} > 0)) || fail "$command: the help has no example"
    name=${command/topple-bench/scripts/bench}
    for example in "${examples[@]}"; do
        [[ "$example " == "$name "* ]] || fail "$command: \"$example\" is of another command"
        read -ra arguments <<<"${example#"$name"}"
        $command --parse-only "${arguments[@]}" >out || fail "\"$example\" is refused"
        [[ ! -s out ]]
    done
done

# That check can fail, and runs nothing.
refuses 'topple-server sim --parse-only castle' '--ticks is missing'
topple-server sim --parse-only castle --ticks 1 --trace never
[[ ! -e never ]]
