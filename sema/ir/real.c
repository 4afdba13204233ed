// Rounding constants to the float types, and the bits of the halves.
#include "sema/ir/type.h"

#include <math.h>

static int significant_bits(const Type *type) {
    return type == TYPE(F16) ? 11 : type == TYPE(BF16) ? 8 : type == TYPE(F32) ? 24 : 53;
}

// The exponent of a half's largest power of two. That of its least normal number is one minus this.
static int exponent_bias(const Type *type) {
    return type == TYPE(F16) ? 15 : 127;
}

// The exponent of the lowest bit that a half of this size has.
static int last_place(const Type *type, double real) {
    int least = 1 - exponent_bias(type), exponent = real == 0 ? least : ilogb(real);
    return (exponent > least ? exponent : least) - (significant_bits(type) - 1);
}

double real_round(const Type *type, double real) {
    if (!type_is_half(type) || !isfinite(real)) return type == TYPE(F32) ? (float)real : real;
    int place = last_place(type, real);
    double rounded = ldexp(nearbyint(ldexp(real, -place)), place);
    return fabs(rounded) < ldexp(2, exponent_bias(type)) ? rounded : copysign(INFINITY, real);
}

// Bits that a double would drop are gathered into its last one, so that the value is rounded only once.
double real_of_integer(const Type *type, Wide value) {
    if (type == TYPE(F64)) return (double)value;
    Wide size = wide_max(value, -value);
    int dropped = 0;
    for (; size >> significant_bits(TYPE(F64)); dropped++) size = size >> 1 | (size & 1);
    return real_round(type, ldexp((double)(value < 0 ? -size : size), dropped));
}

static int fraction_bits_of(const Type *half) {
    return half == TYPE(F16) ? 10 : 7;
}

uint16_t half_bits(const Type *type, double real) {
    int fraction_bits = fraction_bits_of(type), sign = signbit(real) ? 0x8000 : 0;
    int infinity = (2 * exponent_bias(type) + 1) << fraction_bits;
    if (!isfinite(real)) return (uint16_t)(sign | infinity | (isnan(real) ? 1 << (fraction_bits - 1) : 0));
    int place = last_place(type, real);
    return (uint16_t)(sign | ((place - last_place(type, 0)) * (1 << fraction_bits) +
                              (int)ldexp(fabs(real), -place)));
}

double half_value(const Type *type, uint16_t bits) {
    int fraction_bits = fraction_bits_of(type);
    int exponent = (bits & 0x7fff) >> fraction_bits, steps = exponent ? exponent - 1 : 0;
    double size = ldexp((bits & 0x7fff) - (steps << fraction_bits), last_place(type, 0) + steps);
    if (exponent == 2 * exponent_bias(type) + 1) size = bits & ((1 << fraction_bits) - 1) ? NAN : INFINITY;
    return copysign(size, bits & 0x8000 ? -1 : 1);
}
