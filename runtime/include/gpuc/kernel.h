/* The one header that generated code includes. Only the gpu_*.h and cpu_*.h files behind it know the target;
 * everything else is written once on top of them. */
#ifndef GK_KERNEL_H
#define GK_KERNEL_H

#include "quiet.h"

#include "detect.h"

#include "access.h"
#include "atomic.h"
#include "checked.h"
#include "floating.h"
#include "integer.h"
#include "launch.h"
#include "reduce.h"
#include "tile.h"

#endif
