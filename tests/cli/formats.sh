#!/bin/sh
# Diagnostics for programs, the options that choose among diagnostics, and --explain.
# shellcheck source=tests/cli/support.sh disable=SC2016 # the quoted text is for jq
. tests/cli/support.sh

cp "$top/examples/saxpy.gk" good.gk
printf 'kernel k() {\n\t/* \303\251 */ let _a = missing;\n}\n' >bad.gk
printf 'kernel k(n: int, x: mut [m]f32) block(1) { x[0] = 0; }\n' >warned.gk
printf 'kernel k() block(64) {\n    if thread_id.x > 0 {\n        sync_threads();\n    }\n}\n' >divergent.gk

# shows FILTER: what was printed is JSON of which the filter holds.
shows() {
    jq -e "$@" printed >/dev/null
}

test_warnings() {
    gives 0 'warning: ' gpuc --check warned.gk
    gives 1 '[-Werror] [unused]' gpuc -Werror warned.gk -o out.cu
    holds test "$(grep -c ': error: ' said)" -eq 2 -a ! -e out.cu
    gives 0 '' gpuc -Werror -Wno-unused -Wno-out-of-bounds warned.gk -o out.cu
    gives 0 '[unused]' gpuc --check -Wno-unused -Wunused warned.gk
    gives 1 '[-Werror] [out-of-bounds]' gpuc --check -Werror=out-of-bounds warned.gk
    holds grep -q 'warning: .*\[unused\]' said
    gives 0 '[unused]' gpuc --check -Werror -Wno-error=unused -Wno-out-of-bounds warned.gk
    gives 2 "did you mean '-Wno-unused'?" gpuc --check -Wno-unusde good.gk
    gives 2 "unknown option '-Wno-race'" gpuc --check -Wno-race good.gk
    gives 0 '1 more' gpuc --check --error-limit 1 warned.gk
    holds test "$(grep -c ': warning: ' said)" -eq 1
    gives 1 '1 more' gpuc --check --error-limit=1 -Werror=out-of-bounds warned.gk
    holds grep -q ': error: ' said
    seq -f 'const C%g = missing;' 101 >many.gk
    gives 1 'many.gk:101:' gpuc --check --error-limit=0 many.gk
    gives 2 'takes a number' gpuc --check --error-limit=-1 good.gk
}

test_json() {
    gives 0 '' gpuc --check --diagnostics-format=json good.gk
    holds shows '. == []'
    gives 1 '' gpuc --check --diagnostics-format json --color=always bad.gk warned.gk
    holds shows '.[0] | del(.message, .notes) ==
        {severity: "error", code: "name", file: "bad.gk", line: 2, column: 19, end_line: 2, end_column: 26}'
    holds shows 'map(.severity) == ["error", "warning", "warning"]'
    gives 2 'cannot read' gpuc --check --diagnostics-format=json absent.gk bad.gk
    holds shows 'length == 1'
    gives 2 'text, json, sarif or github' gpuc --check --diagnostics-format=xml good.gk
    gives 2 'standard output' gpuc --diagnostics-format=json good.gk -o -
    echo 'fn f() { missing(); }' >common.gk
    echo 'import "common.gk";' | tee first.gk >second.gk
    gives 1 '' gpuc --check --diagnostics-format=json first.gk second.gk ./common.gk
    holds shows 'length == 1'
}

# Over every test of a diagnostic, JSON holds just what the text does, and SARIF has what GitHub requires.
test_formats_agree() {
    set -- --check "$top"/tests/ui/*/*.bad.gk
    gpuc "$@" 2>&1 | iconv -c -f UTF-8 -t UTF-8 | grep -aE '^[^ ]+:[0-9]+:[0-9]+: |^      = ' >text
    gpuc --diagnostics-format=json "$@" 2>/dev/null >all.json
    jq -r 'def place: if .file then "\(.file):\(.line):\(.column): " else "      = " end;
        .[] | "\(place)\(.severity): \(.message) [\(.code)]", (.notes[] | "\(place)\(.kind): \(.message)") |
        gsub("\ufffd"; "")' all.json >json
    holds test -s text
    holds diff text json
    gpuc --diagnostics-format=sarif "$@" 2>/dev/null >printed
    holds shows --slurpfile all all.json '[.runs[0].results[].ruleId] == [$all[0][].code]'
    holds shows '.version == "2.1.0" and (."$schema" | endswith("sarif-2.1.0.json")) and
        .runs[0].columnKind == "unicodeCodePoints" and .runs[0].tool.driver.name == "gpuc"'
    holds shows '.runs[0].tool.driver.rules | all(.id and .help.text > "" and
        ([.shortDescription.text, .fullDescription.text] | all(length > 0 and length <= 1024)))'
    holds shows '.runs[0] | .tool.driver.rules as $rules | .results | all($rules[.ruleIndex].id == .ruleId and
        .level == "error" and .message.text > "" and (.locations[0].physicalLocation |
        .artifactLocation.uri > "" and (.region | .startLine > 0 and .startColumn > 0 and
        [.endLine, .endColumn] >= [.startLine, .startColumn])))'
    holds shows '[.runs[0].results[].partialFingerprints.primaryLocationLineHash] | length == (unique | length)'
}

fingerprint() {
    gpuc --check --diagnostics-format=sarif "$1" | jq '.runs[0].results[0].partialFingerprints'
}

test_sarif() {
    gives 0 '' gpuc --check --diagnostics-format=sarif good.gk
    holds shows '.runs[0] | .results == [] and .invocations[0].executionSuccessful'
    gives 2 'cannot read' gpuc --check --diagnostics-format=sarif absent.gk
    holds shows '.runs[0].invocations[0].executionSuccessful == false'
    gives 1 '' gpuc --check --diagnostics-format=sarif divergent.gk
    holds shows '.runs[0].results[0] | (.message.text | contains("[line 2](1)")) and .relatedLocations[0].id == 1 and
        [.codeFlows[0].threadFlows[0].locations[].location.physicalLocation.region.startLine] == [2, 3]'
    before=$(fingerprint divergent.gk)
    sed -i '1s/^/\n/; s/    /\t/g' divergent.gk
    holds test "$before" = "$(fingerprint divergent.gk)"
}

test_odd_text() {
    mkdir -p repository/.git repository/deep
    name=$(printf 'a b,c:%%\303\251\351\n.gk')
    printf 'import "{0}[x](1) 100%%";\n' >"repository/deep/$name"
    ln -s "$name" repository/deep/link.gk
    gives 1 '' env -C repository/deep gpuc --check --diagnostics-format=sarif link.gk
    holds shows '.runs[0].results[0] | (.message.text | contains("{{0}}\\[x\\](1)")) and
        .locations[0].physicalLocation.artifactLocation.uri == "deep/a%20b%2Cc%3A%25%C3%A9%E9%0A.gk"'
    gives 1 '' env -C repository/deep gpuc --check --diagnostics-format=json "$name"
    holds shows '.[0].file == "a b,c:%\u00e9\ufffd\n.gk"'
    gives 1 '' env -C repository/deep gpuc --check --diagnostics-format=github "$name"
    holds test "$(wc -l <printed)" -eq 1
    holds grep -q '^::error file=deep/a b%2Cc%3A%25.*%0A.gk,line=1,endLine=1,col=1,endColumn=25,title=gpuc \[import\]::.*100%25.*%0Ahelp: ' printed
}

test_github() {
    gives 0 '' gpuc --check --diagnostics-format=github good.gk
    holds test ! -s printed
    echo 'kernel k(x: [4]u8, at: int) { let _a = x[x[0]] + x[at]; }' >checked.gk
    gives 0 '' gpuc --check --diagnostics-format=github --remarks checked.gk
    holds grep -q '^::notice file=checked.gk,line=1,' printed
    holds grep -q '^::warning file=checked.gk,line=1,' printed
}

# A long line is shown only around the mistake, and is cut between characters.
test_long_line() {
    padding="/*$(printf '\303\251%.0s' $(seq 300))*/"
    echo "$padding const A = missing; $padding" >long.gk
    gives 1 'long.gk:1:316: error: ' gpuc --check long.gk
    holds grep -q '| \.\.\..* missing; .*\.\.\.$' said
    holds iconv -f UTF-8 -t UTF-8 -o /dev/null said
}

test_explanations() {
    sed -nE 's/^ *X\([A-Z_]+, "([a-z-]+)"\).*/\1/p' "$top/base/diagnostic.h" >codes
    while read -r code; do
        gives 0 '' gpuc --explain "$code"
        holds test "$(grep -c '^```\|](.*\.md' printed)" -eq 0
        rm -f program*.gk
        awk '/^    / { if (!inside) count++; print > ("program" count ".gk") } NF { inside = /^    / }' printed
        line=$(grep -nm 1 "//~ $code" program1.gk | cut -d : -f 1)
        message=$(gpuc --remarks program1.gk 2>&1 | sed -n "s/^program1.gk:$line:[0-9]*: \(.*\[$code\]\)\$/\1/p")
        holds test -n "$message"
        gives 0 '' gpuc --check program2.gk
        holds test "$(gpuc --remarks program2.gk 2>&1 | grep -cF "$message")" -eq 0
    done <codes
    gives 2 "did you mean 'race'?" gpuc --explain rcae
    gives 2 'takes syntax, name' gpuc --explain E0308
}

test_warnings
test_json
test_formats_agree
test_sarif
test_odd_text
test_github
test_long_line
test_explanations
finish
