// One argument of bytes makes a call through ctypes cheap, and spares Python the C rules for passing structs.
#include "emit/python/entry.h"

// The word that holds a declared extent: the first axis of any buffer that has it as its whole extent.
static uint32_t word_of_extent(const IrLaunch *launch, const IrVar *extent) {
    uint32_t word = 1 + launch->buffers.count;
    VEC_EACH (buffer, launch->buffers) {
        for (uint32_t axis = 0; axis < buffer->shape.rank; axis++, word++) {
            const IrExpr *length = ir_origin(buffer->shape.extents[axis]);
            if (length->kind == IR_NAME && length->var == extent) return word;
        }
    }
    UNREACHABLE();
}

void print_entry(Text *out, const IrKernel *kernel, const char *name) {
    const IrLaunch *launch = &kernel->launch;
    uint32_t word_count = 1 + launch->buffers.count, next_buffer = 1;
    VEC_EACH (buffer, launch->buffers) word_count += buffer->shape.rank;
    text_format(out,
                "\nGK_EXTERN gk_status %s(const char *gk_packed) {\n"
                "    int64_t gk_words[%u];\n"
                "    __builtin_memcpy(gk_words, gk_packed, sizeof gk_words);\n",
                name, word_count);
    Text arguments = {.arena = out->arena};
    size_t offset = word_count * sizeof(int64_t);
    for (uint32_t i = 0; i < kernel->signature.count; i++) {
        const IrVar *param = kernel->signature.items[i];
        if (i >= kernel->written_count) {
            text_format(&arguments, ", gk_words[%u]", word_of_extent(launch, param));
        } else if (param->kind == VAR_VALUE) {
            text_format(out,
                        "    %s gk_value_%u;\n    __builtin_memcpy(&gk_value_%u, gk_packed + %zu, %d);\n",
                        param->type->c_name, i, i, offset, param->type->bytes);
            text_format(&arguments, ", gk_value_%u", i);
            offset += (size_t)param->type->bytes;
        } else {
            text_format(&arguments, ", (%s *)gk_words[%u]", param->type->c_name, next_buffer++);
        }
    }
    text_format(out,
                "    gk_launch_actual_shapes(gk_words + %u);\n"
                "    gk_status gk_result = %s_launch((gk_stream)gk_words[0]%s);\n"
                "    gk_launch_actual_shapes(NULL);\n"
                "    return gk_result;\n}\n",
                next_buffer, kernel->function.name, text_string(&arguments));
}
