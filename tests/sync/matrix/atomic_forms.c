// Lists the atomic forms, from the language reference and not from the compiler's own table.
#include "atomic_forms.h"

#include <assert.h>
#include <stdio.h>

const char *const order_names[ORDER_END] = {"", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
const char *const scope_names[SCOPE_END] = {"", "block", "device", "system"};
const char *const space_names[SPACE_END] = {"global", "shared"};

static const atomic_method methods[] = {
    {"load", LOAD, OP_KEEP, DATA_KINDS | KIND_BOOL, 1, 8},
    {"store", STORE, OP_REPLACE, DATA_KINDS | KIND_BOOL, 1, 8},
    {"exchange", EXCHANGE, OP_REPLACE, DATA_KINDS, 4, 8},
    {"compare_exchange", COMPARE_EXCHANGE, OP_REPLACE, DATA_KINDS, 4, 8},
    {"fetch_add", FETCH, OP_ADD, DATA_KINDS, 4, 8},
    {"fetch_sub", FETCH, OP_SUB, DATA_KINDS, 4, 8},
    {"fetch_mul", FETCH, OP_MUL, DATA_KINDS, 4, 8},
    {"fetch_min", FETCH, OP_MIN, DATA_KINDS, 4, 8},
    {"fetch_max", FETCH, OP_MAX, DATA_KINDS, 4, 8},
    {"fetch_minimum", FETCH, OP_MINIMUM, KIND_FLOAT, 4, 8},
    {"fetch_maximum", FETCH, OP_MAXIMUM, KIND_FLOAT, 4, 8},
    {"fetch_and", FETCH, OP_AND, DATA_KINDS, 4, 8},
    {"fetch_or", FETCH, OP_OR, DATA_KINDS, 4, 8},
    {"fetch_xor", FETCH, OP_XOR, DATA_KINDS, 4, 8},
    {"fetch_inc", FETCH, OP_INC, KIND_UNSIGNED, 4, 4},
    {"fetch_dec", FETCH, OP_DEC, KIND_UNSIGNED, 4, 4},
};

static bool takes_type(const atomic_method *method, const scalar *type) {
    return method->kinds & type->kind && type->bytes >= method->least_bytes &&
           type->bytes <= method->most_bytes;
}

int atomic_sites(atomic_site sites[MOST_SITES]) {
    int count = 0;
    for (const atomic_method *method = methods; method < methods + LENGTH(methods); method++) {
        for (const scalar *type = scalars; type < scalars + SCALAR_COUNT; type++) {
            if (!takes_type(method, type)) continue;
            assert(count + SPACE_END <= MOST_SITES);
            sites[count++] = (atomic_site){method, type, GLOBAL};
            sites[count++] = (atomic_site){method, type, SHARED};
        }
    }
    return count;
}

static bool takes_order(method_family family, ordering order) {
    if (order == ORDER_UNSAID) return family == FETCH;
    if (family == LOAD) return order != RELEASE && order != ACQ_REL;
    return family != STORE || (order != ACQUIRE && order != ACQ_REL);
}

// A scope is left unsaid with the order, in shared memory, and once with an order.
static bool is_listed(const atomic_form *form) {
    method_family family = form->site.method->family;
    if (!takes_order(family, form->order) || (family == STORE && form->result_used)) return false;
    if (form->order == ORDER_UNSAID) return form->scope == SCOPE_UNSAID;
    if (form->order == RELAXED && form->scope <= BLOCK) return true;
    return (form->scope == SCOPE_UNSAID) == (form->site.space == SHARED);
}

// Each pair of orders, with the scopes taking turns.
static int add_failure_orders(atomic_site site, atomic_form *forms, int count) {
    for (ordering order = RELAXED; order < ORDER_END; order++) {
        for (ordering failure = RELAXED; failure < ORDER_END; failure++) {
            scope turn = (scope)(count % (site.space == SHARED ? DEVICE : SCOPE_END));
            if (takes_order(LOAD, failure)) forms[count++] = (atomic_form){site, order, failure, turn, true};
        }
    }
    return count;
}

int atomic_forms(atomic_site site, atomic_form forms[MOST_FORMS]) {
    int count = 0;
    for (ordering order = ORDER_UNSAID; order < ORDER_END; order++) {
        for (scope reach = SCOPE_UNSAID; reach < SCOPE_END; reach++) {
            for (int used = 0; used < 2; used++) {
                atomic_form form = {site, order, ORDER_UNSAID, reach, used};
                if (is_listed(&form)) forms[count++] = form;
            }
        }
    }
    return site.method->family == COMPARE_EXCHANGE ? add_failure_orders(site, forms, count) : count;
}

scope atomic_form_scope(const atomic_form *form) {
    if (form->site.space == SHARED) return BLOCK;
    return form->scope == SCOPE_UNSAID ? DEVICE : form->scope;
}

phrase atomic_site_name(atomic_site site) {
    phrase name;
    snprintf(name.text, sizeof name.text, "%s_%s_%s", site.method->name, site.type->name,
             space_names[site.space]);
    return name;
}

static const char *comma_if(bool wanted) {
    return wanted ? ", " : "";
}

phrase atomic_form_call(const atomic_form *form) {
    method_family family = form->site.method->family;
    const char *operands = family == LOAD ? "" : family == COMPARE_EXCHANGE ? "expected, v" : "v";
    phrase call;
    snprintf(call.text, sizeof call.text, "%s(%s%s%s%s%s%s%s)", form->site.method->name, operands,
             comma_if(family != LOAD && form->order), order_names[form->order], comma_if(form->failure_order),
             order_names[form->failure_order], comma_if(form->scope), scope_names[form->scope]);
    return call;
}
