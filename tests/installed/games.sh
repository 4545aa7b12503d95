# Short games on loopback, from installed programs. run.sh sources this.
# shellcheck shell=bash
: "${work:?}"

# A user with no settings, and nothing of Topple's on the PATH.
stranger=(env --ignore-environment --chdir="$work" HOME="$work" TOPPLE_LAN=127.0.0.1
    ALSOFT_DRIVERS=null)

# wait_for PROCESS COMMAND... tries the command for a minute, while the process lives.
wait_for() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        kill -0 "$1" 2>/dev/null && ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

# has_lines COUNT PATTERN FILE
has_lines() {
    (($(grep -c "$2" "$3") >= $1))
}

# play_until_joined COUNT COMMAND...
# Runs a host until its log has that many joins, and a second more. It must then stop cleanly.
play_until_joined() {
    local log=$work/game.log host
    : >"$log"
    "${stranger[@]}" "${@:2}" --bind 127.0.0.1 --port 0 </dev/null >"$work/report" 2>>"$log" &
    host=$!
    if ! { wait_for "$host" has_lines "$1" 'info: joined' "$log" && sleep 1 && kill "$host" \
        && wait "$host"; }; then
        cat "$log" >&2
        fail "no game from ${*:2}"
    fi
}

# The server has to find topple-bots.
play_headless() {
    play_until_joined 2 "$1/bin/topple-server" --bots 2
    grep -q '"players_joined": 2' "$work/report" || fail "the report: $(cat "$work/report")"
}

# A pyramid on three sides becomes a scene that the server accepts.
import_a_model() {
    printf '%s\n' 'v '{'0 0 0','1 0 0','0 1 0','0 0 1'} 'f '{'1 3 2','1 2 4','1 4 3','2 3 4'} \
        >"$work/model.obj"
    quietly "${stranger[@]}" "$1/bin/topple-import" model.obj -o model.json --force
    quietly "${stranger[@]}" "$1/bin/topple-server" check --strict model.json
}

# The client has to find topple-server, and that topple-bots.
play_in_a_window() {
    local screen
    Xvfb -displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset >"$work/display" 2>/dev/null &
    screen=$!
    wait_for "$screen" test -s "$work/display" || fail "Xvfb did not start"
    play_until_joined 2 DISPLAY=":$(<"$work/display")" "$1/bin/topple" --scene classic --bots 1 \
        --max-fps 15
    kill "$screen"
    wait "$screen" || true
    rm "$work/display"
}
