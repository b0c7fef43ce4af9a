/* The two passes over a content that are worth doing in C. Neither needs Python. */

#ifndef I18NPATH_BYTES_H
#define I18NPATH_BYTES_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#define MAY_HAVE_AVX2 1
#define WITH_AVX2 __attribute__((target("avx2,popcnt")))
#endif

/* LF and CR are those that are no part of a CRLF. CONTROL is what git takes for unprintable. */
enum { LF = 1, CRLF = 2, CR = 4, NUL = 8, HIGH = 16, CONTROL = 32, CLASS_SETS = 64 };

/* Say which of the classes occur. CONTROL takes a pass of its own, so only on request. */
int byte_classes(const uint8_t *data, size_t size, int wants_control);

/* Replace each CRLF by LF, and return the new size. `out` may be `data`, and needs room only
   for the result. */
size_t drop_paired_cr(const uint8_t *data, size_t size, uint8_t *out);

/* Call this first, and not from two threads at once. */
void prepare_bytes(void);

#endif
