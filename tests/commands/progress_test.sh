#!/bin/bash
# Long work shows its progress on a terminal, erases it at the end, and writes none anywhere else.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

erase=$'\r\e[K'

# Runs $1 on a terminal, and leaves what was shown in `screen`.
on_terminal() {
    SHELL=/bin/bash script --quiet --return --flush --command "$1" /dev/null </dev/null >screen
}

# Waits up to a minute for the file $1 to hold $2.
await() {
    local tries=0
    until grep -qF -- "$2" "$1" 2>/dev/null; do
        ((++tries < 1200)) || fail "$1 never came to hold \"$2\""
        sleep 0.05
    done
}

# stop_at LINE FILE WORDS: runs LINE on a terminal, and ends it once FILE holds WORDS.
stop_at() {
    rm -f screen
    on_terminal "echo \$\$ >pid; exec $1" &
    local terminal=$!
    (await "$2" "$3") || true
    kill "$(<pid)"
    wait "$terminal" || true
    grep -qF -- "$3" "$2"
}

echo '{"format": 1, "bodies": [{"shape": "sphere", "radius": 1, "position": [0, 1, 0]}]}' >ball.json
endless='topple-server sim ball.json --ticks 1000000000 --threads 1'

stop_at "$endless" screen "${erase}stepping ["
[[ $(<screen) == *"$erase"'{"ticks": '* ]]
stop_at 'topple-soak --scene ball.json --players 1 --duration 1000000' screen "${erase}soak ["

# The scene comes through a pipe, and so is still loading until the test has seen that.
mkfifo slow.json
rm screen
on_terminal 'topple-server sim slow.json --ticks 0' &
terminal=$!
(await screen "${erase}loading for ") || true
cat ball.json >slow.json
wait "$terminal"
[[ $(<screen) == "${erase}loading for "*"$erase"'{"ticks": 0,'* ]]

topple-server --scene ball.json --bind 127.0.0.1 --port 0 --duration 120 </dev/null >/dev/null 2>log &
server=$!
trap 'kill "$server"; wait "$server"; rm -rf "$folder"' EXIT
await log 'listening on '
bots="topple-bots $(grep -o '127.0.0.1:[0-9]*' log) --count 1 --duration 0.6 --fire-rate 0"

# The bots take real time, and so outlast the wait before the first line on any machine.
on_terminal "$bots >report"
[[ $(<screen) == "${erase}playing ["*"$erase" && $(<report) == '{"connected": 1,'*'}' ]]
$bots >report 2>err
[[ ! -s err && $(<report) == '{"connected": 1,'*'}' ]]
TERM=dumb on_terminal "$bots >report"
[[ ! -s screen ]]
on_terminal "$bots --trace /dev/stdout | cat"
[[ $(<screen) == *'{"connected": 1,'* && $(<screen) != *$'\e'* ]]
on_terminal "set -m; $bots >report & wait 2>/dev/null"
[[ $(<screen) != *$'\e'* ]]
