#!/bin/sh
# Files made with --standalone: they build with nothing of gpuc, and link together.
# shellcheck source=tests/integration/support.sh
. tests/integration/support.sh

new_project standalone
# The other file uses every header that generated code can include, and names that the runtime has for itself.
cat >other.gk <<'END'
struct mailbox { a: f16, b: f32x4 }
kernel refuse(x: [n]mailbox, total: Atomic<f32>) requires(n > 0) {
    total.fetch_add(warp.sum(x[0].b.y));
    print("{}", x[0].a);
}
END
cat >both.c <<'END'
#include "other.gk.h"
#include "scale.gk.h"
#include <stdio.h>
int main(void) {
    if (refuse_launch(NULL, NULL, NULL, 0) == GK_BAD_ARGUMENT) puts(gk_last_error());
    if (scale_launch(NULL, NULL, -1) == GK_BAD_ARGUMENT) puts(gk_last_error());
}
END
for name in scale other; do
    gives 0 '' gpuc --standalone $name.gk -o $name.gk.cu --header $name.gk.h
done
gives 1 '' grep -E '^#include ("|<gpuc)' scale.gk.cu scale.gk.h other.gk.cu other.gk.h

# shellcheck disable=SC2046,SC2086 # one word a flag
gives 0 '' ${CC:-cc} ${CFLAGS-} -Wall -Wextra main.c -x c scale.gk.cu other.gk.cu $(gpuc --cpu --libs) -o emulated
prints '2 4 6' ./emulated

test_with_nvcc() {
    gives 0 '' nvcc -Werror all-warnings -Xcompiler -Wall,-Wextra -c scale.gk.cu other.gk.cu
    prints scale_launch sh -c "nm -g scale.gk.o | sed -n 's/.* [TDB] //p'"
    gives 0 '' nvcc main.c scale.gk.o other.gk.o -o app
    runs_or_wants_gpu ./app
    gives 0 '' nvcc both.c other.gk.o scale.gk.o -o both
    gives 0 '' ./both
    holds grep -q 'kernel refuse: buffer .total. is null' printed
    holds grep -q 'kernel scale: .* negative' printed
    # Another version's runtime differs in the name of this symbol.
    symbol=$(nm other.gk.o | grep -o 'gk_generate_all.*')
    objcopy --redefine-sym "$symbol=${symbol}0" other.gk.o
    gives 1 with_one_gpuc nvcc both.c scale.gk.o other.gk.o -o both
}

! has_nvcc || test_with_nvcc
finish
