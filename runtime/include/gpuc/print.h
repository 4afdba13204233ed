/* What `print` needs. Only a file that prints includes this. */
#ifndef GK_PRINT_H
#define GK_PRINT_H

#include "target.h"

#include <stdio.h>

GK_FUNCTION const char *gk_bool_name(bool value) {
    return value ? "true" : "false";
}

#endif
