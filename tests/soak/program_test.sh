#!/bin/bash
# topple-soak as a tester meets it. Usage: program_test.sh SOAK FAULTY_SOAK SERVER
set -eEu
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
soak=$1 faulty=$2 server=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ulimit -c 0

exits() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$wanted" ]] || { cat err >&2 && false; }
}
hash_of() { grep -o '"hash": "[0-9a-f]\{16\}"' out; }
recordings() { find . -name '*.rec' | wc -l; }

# The seed decides everything, the threads nothing, and a clean run leaves only its series.
exits 0 "$soak" --players 2 --duration 2 --seed 7 --csv series.csv
grep -q '"ticks": 120, .*"violations": \[\]' out
first=$(hash_of)
[[ $(recordings) == 0 && $(wc -l <series.csv) == 3 ]]
exits 0 "$soak" --players 2 --duration 2 --seed 7 --threads 2 --csv series.csv
[[ $(hash_of) == "$first" ]]
exits 0 "$soak" --players 2 --duration 2 --seed 7 --seeds 2
grep -q '"ticks": 240' out
[[ $(hash_of) != "$first" ]]

# A violation's command gives the same violation, and its recording the same world.
for scene in "it's a \$cene.json" $'line\nbreak\033.json'; do
    echo '{"format": 1, "bodies": [{"shape": "sphere", "radius": 1, "position": [0, 1, 0]}]}' >"$scene"
    rm -f ./*.rec
    echo mine >soak-3.rec
    exits 1 "$faulty" --scene "$scene" --players 8 --duration 30 --seed 3
    violation=$(grep '^violation (shots) at tick [0-9]* of seed 3: .* twice' err)
    first=$(hash_of)
    exits 1 bash -c "$(sed -n 's/^  reproduce it: *//p' err)"
    grep -qxF "$violation" err
    exits 0 "$server" replay soak-3-2.rec
    [[ $(hash_of) == "$first" && $(cat soak-3.rec) == mine && $(recordings) == 3 ]]
done

# So does a crash.
exits 134 env SOAK_FAULT=crash "$faulty" --scene classic --seed 4
grep -q -- '--scene classic --players 8 --duration 60 --seed 4$' err
[[ -f soak-4.rec ]]
rm ./*.rec

# An interrupted run gives its report so far.
"$soak" --scene classic --duration 100000 --csv long.csv >out 2>err &
until [[ -s long.csv ]]; do sleep 0.05; done
kill -TERM $!
wait $! && false
grep -q '"violations": \[\]' out
grep -q 'stopped at tick' err
[[ $(recordings) == 0 ]]

# Jobs change neither the report nor the series, but for the heap and the real time.
lasting() { sed -E 's/"[a-z]*(_heap_bytes|_seconds)": [0-9.e-]*//g' out && cut -d, -f1-9,11- series.csv; }
several=(--scene classic --players 2 --duration 2 --seeds 5 --csv series.csv)
exits 0 "$soak" "${several[@]}"
first=$(lasting)
exits 0 "$soak" "${several[@]}" --jobs 3
[[ $(lasting) == "$first" && $(wc -l <series.csv) == 11 && $(recordings) == 0 ]]

# A seed's number picks its scene from the list.
mapfile -t scenes < <("$server" scenes | cut -d' ' -f1)
exits 0 "$soak" --scene "${scenes[2]}" --duration 0.1 --seed $((${#scenes[@]} + 2))
first=$(hash_of)
exits 0 "$soak" --all-scenes --duration 0.1 --seed $((${#scenes[@]} + 1)) --seeds 2 --jobs 2
[[ $(hash_of) == "$first" ]]

# A violation or a crash in one job stops the others, which would never end.
endless=(--scene classic --duration 1e7 --seeds 100 --jobs 2)
exits 1 env SOAK_FAULT=first "$faulty" "${endless[@]}"
grep -q '"violations": \[{"check": "shots".*"seeds": 2,' out
[[ $(grep -c -- '^  reproduce it: .* --duration 10000000 --seed [12]$' err) == 1 && $(recordings) == 1 ]]
exits 1 env SOAK_FAULT=crash "$faulty" "${endless[@]}"
grep -q 'seed [12] ended with signal 6' err
rm ./*.rec

# However the program ends, its jobs do. `cat` waits for all who hold the pipe.
mkfifo pipe
for signal in INT KILL; do
    cat pipe >"$signal" &
    "$soak" "${endless[@]}" >pipe 2>&1 &
    until [[ $(recordings) == 2 ]]; do sleep 0.05; done
    kill "-$signal" $!
    wait 2>/dev/null
    [[ $(recordings) == 0 ]]
done
grep -q 'stopped at tick' INT
grep -q '"violations": \[\], "seeds": 2,' INT

# Bad input loses nothing.
exits 2 "$soak" --scene "$scene" --csv "$scene"
grep -q sphere "$scene"
exits 2 "$soak" --recordings nowhere
exits 2 "$soak" --recordings nowhere --seeds 4 --jobs 2
exits 2 "$soak" --scene nothing.json
exits 2 "$soak" --scene classic --all-scenes
