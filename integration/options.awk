# Turns the output of `gpuc --help` into the man page's section on options.
/^[A-Z][a-z]*:$/ { print ".SS " substr($0, 1, length($0) - 1) }
/^  -/ {
    gsub(/-/, "\\-")
    split(substr($0, 3), columns, /   */)
    split(columns[1], usage, " ")
    print ".TP\n\\fB" usage[1] "\\fR" (usage[2] ? " \\fI" usage[2] "\\fR" : "") "\n" columns[2]
}
