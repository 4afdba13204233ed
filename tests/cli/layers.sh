#!/bin/sh
# Who may include whom, as docs/architecture.md has it.
# shellcheck source=tests/cli/support.sh
. tests/cli/support.sh

# includes_only FOLDER PATTERN: of the compiler's folders, it includes only those that match.
includes_only() {
    (cd "$top" && grep -rE '^#include ["<](\.\./)*(base|lexer|parser|sema|emit|driver)/' "$1") >includes
    ! grep -vE "include \"($2)/" includes
}

knows_z3_only_in() {
    ! (cd "$top" && grep -rlE '<z3|Z3_' base lexer parser sema emit driver --include='*.[chly]') | grep -v "^$1/"
}

holds includes_only base 'base'
holds includes_only lexer 'base|lexer'
holds includes_only parser 'base|lexer|parser'
holds includes_only sema/ir 'base|sema/ir'
holds includes_only sema 'base|lexer|parser|sema'
holds includes_only emit 'base|sema/ir|emit'
holds includes_only runtime 'runtime'
holds knows_z3_only_in sema/prove
finish
