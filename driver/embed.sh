#!/bin/sh
# embed.sh FILE...: prints the C of driver/resource.h's table, holding those files.
set -eu
echo '#include "driver/resource.h"'
echo 'const Resource resources[] = {'
for file; do
    echo "{\"$file\", \"\""
    sed 's/[\\"?]/\\&/g; s/^/"/; s/$/\\n"/' "$file"
    echo '},'
done
echo '{0, 0}};'
