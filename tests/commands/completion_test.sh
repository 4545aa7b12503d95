#!/bin/bash
# What the Tab key does in an interactive bash.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

mkdir work work/levels
touch work/{'my world.json',notes.txt,game.topple,levels/one.json}

# Each case is what is typed, with a ^ for Tab, and the arguments that the program then gets.
cases=(
    'topple-server rep^' 'replay'
    'topple-server --max-pl^' '--max-players'
    'topple-server --lab --mode v^' '--lab|--mode|versus'
    'topple-server --mode=p^' '--mode=par'
    'topple-server --mode=par --log-level w^' '--mode=par|--log-level|warning'
    'topple-server --scene dom^' '--scene|dominoes'
    'topple-server --save-folder ^' '--save-folder|levels/'
    'topple-server --port ^' '--port'
    'topple-server --name rep^' '--name|rep'
    'topple-server sim cas^--ti^' 'sim|castle|--ticks'
    'topple-server sim --ticks 5 my^' 'sim|--ticks|5|my world.json'
    'topple-server sim my\ w^' 'sim|my world.json'
    'topple-server sim lev^^' 'sim|levels/one.json'
    'topple-server sim not^' 'sim|not'
    'topple-server sim castle --trace=not^' 'sim|castle|--trace=notes.txt'
    'topple-server sim castle --max^' 'sim|castle|--max'
    'topple-server replay ga^--key^' 'replay|game.topple|--keyframes'
    'topple-bots localhost:7447 --cou^' 'localhost:7447|--count'
    'topple-bots localhost:^' 'localhost:'
    'topple-soak --scene bow^' '--scene|bowling'
)
if has_client; then
    cases+=('topple --scene sie^' '--scene|siege'
        'topple wa^ga^' 'watch|game.topple'
        'topple render pla^-o not^--quality l^' 'render|planks|-o|notes.txt|--quality|low')
fi

for program in "${programs[@]}"; do
    printf 'source %q\n' "$build/share/bash-completion/completions/$program"
    echo "$program() { local IFS='|'; echo \"\$*\" >>../got; }"
done >rc
for ((i = 0; i < ${#cases[@]}; i += 2)); do
    echo "${cases[i]//^/$'\t'}" >>typed
    echo "${cases[i + 1]}" >>wanted
done

cd work || exit
INPUTRC=/dev/null HISTFILE='' setsid --wait bash --rcfile ../rc -i <../typed >../screen 2>&1
diff ../wanted ../got
