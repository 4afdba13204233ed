# Completion of gpuc for bash. The options and their choices come from gpuc itself.
# shellcheck shell=bash

# _gpuc_offer WORD COMPGEN-OPTION...
_gpuc_offer() {
    mapfile -t COMPREPLY < <(compgen "${@:2}" -- "$1")
    [[ $2 == -W ]] || compopt -o filenames 2>/dev/null
}

# Prints the words of a list such as "a, b or c".
_gpuc_choices() {
    sed 's/,//g; s/ or / /'
}

_gpuc() {
    local program=${1/#\~/$HOME} word=$2 option=$3 help row warnings
    help=$("$program" --help 2>/dev/null)
    warnings=$(sed -n 's/^  -Wno-NAME.*: //p' <<<"$help" | _gpuc_choices)
    # Bash splits --color=auto into three words.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}=
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && option+='=' word=
    row=$(grep -- "^  ${option//[^a-zA-Z-]/} [A-Z]" <<<"$help")
    COMPREPLY=()
    if [[ $option == -W*= ]]; then
        _gpuc_offer "$word" -W "$warnings"
    elif [[ $row == *' WHEN '* || $row == *' FORMAT '* ]]; then
        _gpuc_offer "$word" -W "$(_gpuc_choices <<<"${row##*  }")"
    elif [[ $row == *' CODE '* ]]; then
        _gpuc_offer "$word" -W "$("$program" --explain '?' 2>&1 | sed 's/.* takes //' | _gpuc_choices)"
    elif [[ $row == *' FOLDER '* ]]; then
        _gpuc_offer "$word" -d
    elif [[ $row == *' FILE '* ]]; then
        _gpuc_offer "$word" -f
    elif [[ -z $row && $word == -* ]]; then
        _gpuc_offer "$word" -W "$(awk '/^  -/ && $1 !~ /NAME/ { print $1 }' <<<"$help") -Wno-${warnings// / -Wno-}"
    elif [[ -z $row ]]; then
        _gpuc_offer "$word" -f -X '!*.gk' -o plusdirs
    fi
}

complete -F _gpuc gpuc
