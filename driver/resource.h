// The project's files that are built into gpuc.
#ifndef DRIVER_RESOURCE_H
#define DRIVER_RESOURCE_H

typedef struct {
    const char *path; // from the top of the source tree
    const char *text;
} Resource;

// In the order of their paths, and ended by a null one. driver/rules.mk chooses them.
extern const Resource resources[];

// The text of one that must exist.
const char *resource_text(const char *path);

#endif
