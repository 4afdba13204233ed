#!/bin/bash
# The installed files that are for people: the man page, completion, and syntax for editors.
# shellcheck source=tests/integration/support.sh
. tests/integration/support.sh

test_options_are_documented() {
    sed 's/\\-/-/g' "$prefix/share/man/man1/gpuc.1" >page
    options=$(gpuc --help | awk '/^  -/ { print $1 }')
    holds test "$(wc -w <<<"$options")" -gt 20
    for option in $options; do
        holds grep -qF -- "\\fB$option\\fR" page
        holds grep -qE -- "^\|[^|]*\`${option}[ \`]" "$top/docs/command.md"
    done
    gives 1 '' grep -rIlE '@[A-Z_]+@|/opt/gpuc|tests/stage' "$prefix" --exclude-dir=doc
    holds test -f "$prefix/share/doc/gpuc/examples/saxpy.gk"
}

# completes OFFERS WORD...: the words after `gpuc`, split as bash would.
completes() {
    local wanted=$1 COMP_WORDS=(gpuc "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY
    _gpuc gpuc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    prints "$wanted" echo "${COMPREPLY[*]}"
}

test_completion() {
    # shellcheck source=integration/gpuc.bash
    . "$prefix/share/bash-completion/completions/gpuc"
    mkdir -p typed/sub && cd typed && touch 'a b.gk' a.cu || exit 2
    completes --standalone --st
    completes -Wno-unused -Wno-u
    completes 'auto always' --color a
    completes 'text json sarif github' --diagnostics-format =
    completes sarif --diagnostics-format = s
    completes out-of-bounds -Werror = o
    completes 'divergent-sync' --explain di
    completes 'a b.gk sub' --check ''
    completes a.cu -o a.
    completes sub -I ''
    completes '' -D ''
    cd .. || exit 2
}

# Each keyword and scalar type gets a colour.
test_editors() {
    words=$({
        sed -n '/define TOKEN_KEYWORDS/,/define TOKEN_PUNCTUATION/p' "$top/lexer/token.h"
        cat "$top/sema/ir/type.h"
    } | grep -oE 'X\([A-Z0-9_]+, "[A-Za-z0-9]+"' | cut -d '"' -f 2)
    holds test "$(wc -w <<<"$words")" -gt 30
    printf '%s\n' "$words" f32x4 1_000 1.5e-3 '"a\"b"' '// a' '/* a */' '#[unroll]' >words.gk
    vim -Nes -u NONE -i NONE -c "set runtimepath^=$prefix/share/vim/vimfiles" -c 'syntax on' -c 'edit words.gk' \
        -c "g/^/if synID(line('.'), 1, 0) && synID(line('.'), col('\$') - 1, 0) | delete | endif" -c 'wq! plain'
    gives 1 '' grep . plain
    # shellcheck disable=SC2016 # for jq
    prints '' jq -r --arg words "$words" '. as $grammar | $words | splits("\n") | . as $word |
        select(any($grammar.patterns[].match // empty; . as $pattern | $word | test("^(" + $pattern + ")$")) | not)' \
        "$prefix/share/gpuc/textmate/gk.tmLanguage.json"
    holds test -f "$prefix/share/gpuc/textmate/$(jq -r '.contributes.grammars[0].path' "$prefix/share/gpuc/textmate/package.json")"
}

test_options_are_documented
test_completion
test_editors
finish
