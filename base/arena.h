// One arena owns everything that a compilation allocates; nothing is freed singly.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index, first_argument)                                                            \
    __attribute__((format(printf, format_index, first_argument)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready.
typedef struct {
    ArenaChunk *chunks;
    char *next;
    size_t left;
} Arena;

// Returns zeroed memory for `count` objects of `size` bytes. Running out of memory ends the process.
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *object, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void arena_release(Arena *arena);

#define NEW(arena, Type, ...) ((Type *)arena_copy((arena), &(Type){__VA_ARGS__}, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate((arena), (count), sizeof(Type)))

// Reports a broken invariant of the compiler itself, and aborts.
_Noreturn void internal_error(const char *file, int line, const char *what);

#define UNREACHABLE() internal_error(__FILE__, __LINE__, "unreachable code was reached")
#define REQUIRE(condition) ((condition) ? (void)0 : internal_error(__FILE__, __LINE__, #condition))

#endif
