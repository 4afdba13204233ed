// The version. The Makefile reads it from here.
#ifndef DRIVER_VERSION_H
#define DRIVER_VERSION_H

#define GPUC_VERSION "0.1.0"

#endif
