#!/bin/bash
# What the Tab key does in an interactive bash, zsh and fish.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

mkdir work work/levels
touch work/{'my world.json',notes.txt,game.topple,levels/one.json,arch.glb}

# Each case is what is typed, with a ^ for Tab, and the arguments that the program then gets.
cases=(
    'topple-server rep^' 'replay'
    'topple-server --max-pl^' '--max-players'
    'topple-server --lab --mode v^' '--lab|--mode|versus'
    'topple-server --mode=p^' '--mode=par'
    'topple-server --mode=par --log-level w^' '--mode=par|--log-level|warning'
    'topple-server --scene dom^' '--scene|dominoes'
    'topple-server --save-folder ^old' '--save-folder|levels/old'
    'topple-server --port ^' '--port'
    'topple-server --name rep^' '--name|rep'
    'topple-server sim cas^--ti^' 'sim|castle|--ticks'
    'topple-server sim --ticks 5 my^' 'sim|--ticks|5|my world.json'
    'topple-server sim my\ w^' 'sim|my world.json'
    'topple-server sim lev^^' 'sim|levels/one.json'
    'topple-server sim castle dom^' 'sim|castle|dom'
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
if [[ " ${programs[*]} " == *" topple-import "* ]]; then
    cases+=('topple-import ar^--loo^-o not^' 'arch.glb|--loose|-o|notes.txt')
fi

# Each shell gets the completions, and for each program a function that writes down its arguments.
start_bash() {
    for program in "${programs[@]}"; do
        printf 'source %q\n' "$build/share/bash-completion/completions/$program"
        echo "$program() { local IFS='|'; echo \"\$*\" >>../got; }"
    done >bashrc
    echo 'bash --rcfile ../bashrc -i'
}

start_zsh() {
    {
        printf "fpath=(%q \$fpath)\n" "$build/share/zsh/site-functions"
        echo 'autoload -U compinit && compinit -u -D; bindkey -e'
        echo "${programs[*]}() { local IFS='|'; echo \"\$*\" >>../got; }"
    } >.zshrc
    echo 'zsh --no-globalrcs -i'
}

start_fish() {
    mkdir -p fish/generated_completions  # or it makes them from every man page
    for program in "${programs[@]}"; do
        printf 'source %q\n' "$build/share/fish/vendor_completions.d/$program.fish"
        echo "function $program; string join -- '|' \$argv >>../got; end"
    done >fish/config.fish
    echo 'set fish_complete_path; set fish_autosuggestion_enabled 0' >>fish/config.fish
    echo 'fish -i'
}

export HOME=$folder ZDOTDIR=$folder XDG_DATA_HOME=$folder INPUTRC=/dev/null SHELL=/bin/sh
for shell in bash zsh fish; do
    # When no scene matches, zsh and fish go on to offer any file.
    if [[ $shell == bash ]]; then other_file=not; else other_file=notes.txt; fi
    set -- "${cases[@]}" 'topple-server sim not^' "sim|$other_file"
    truncate --size 0 typed wanted got
    while (($#)); do
        echo "${1//^/$'\t'}" >>typed
        echo "$2" >>wanted
        shift 2
    done
    echo exit >>typed

    command=$("start_$shell")
    (cd work && timeout 60 script --quiet --command "$command" /dev/null <../typed >../screen)
    diff --unified=0 --label wanted --label "$shell" wanted got || wrong+=" $shell"
done
[[ ! ${wrong-} ]] || fail "the completion is wrong in$wrong"
