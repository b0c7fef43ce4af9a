#include "_bytes.h"

#include <string.h>

#ifdef MAY_HAVE_AVX2
#include <immintrin.h>
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

/* A mask, as a vector's comparison gives it. */
#define ALL_IF(condition) ((uint8_t)-(condition))

/* No branches, and one byte-wide accumulator for each class, so that compilers vectorize. */
INLINE int classify(const uint8_t *data, size_t size, int wants_control)
{
    if (size == 0)
        return 0;
    uint8_t last = data[size - 1];
    uint8_t lf = data[0] == '\n', crlf = 0, cr = last == '\r', least = last, all = last;
    for (size_t at = 0; at < size - 1; at++) {
        uint8_t is_cr = ALL_IF(data[at] == '\r'), precedes_lf = ALL_IF(data[at + 1] == '\n');
        lf |= precedes_lf & ~is_cr;
        crlf |= precedes_lf & is_cr;
        cr |= is_cr & ~precedes_lf;
        least = data[at] < least ? data[at] : least;
        all |= data[at];
    }
    uint8_t control = 0;
    for (size_t at = 0; at < (wants_control ? size : 0); at++) {
        uint8_t byte = data[at];
        control |= ((uint8_t)(byte - 1) < '\b' - 1) | (byte == '\v') | (byte == 0x7F) |
                   (((uint8_t)(byte - 0x0E) < ' ' - 0x0E) & (byte != 0x1B));
    }
    return (lf ? LF : 0) | (crlf ? CRLF : 0) | (cr ? CR : 0) | (least == 0 ? NUL : 0) |
           (all & 0x80 ? HIGH : 0) | (control ? CONTROL : 0);
}

static size_t drop_by_line(const uint8_t *data, size_t size, uint8_t *out)
{
    const uint8_t *end = data + size, *cr;
    size_t written = 0;
    while ((cr = memchr(data, '\r', (size_t)(end - data))) != NULL) {
        size_t kept = (size_t)(cr - data) + !(cr + 1 < end && cr[1] == '\n');
        memmove(out + written, data, kept);
        written += kept;
        data = cr + 1;
    }
    memmove(out + written, data, (size_t)(end - data));
    return written + (size_t)(end - data);
}

#ifdef MAY_HAVE_AVX2

static int has_avx2;

/* For each set of bytes to drop out of eight, the places of those that stay. */
static uint8_t places_kept[256][8];

WITH_AVX2 static int classify_with_avx2(const uint8_t *data, size_t size, int wants_control)
{
    return classify(data, size, wants_control);
}

/* Lines are short and uneven, so a branch for each costs more than shuffling every byte. */
WITH_AVX2 static size_t drop_with_avx2(const uint8_t *data, size_t size, uint8_t *out)
{
    size_t written = 0;
    /* A store may reach past what is kept, but 16 more bytes leave at least 8 to cover it. */
    for (; size >= 32 + 16; data += 32, size -= 32) {
        __m256i here = _mm256_loadu_si256((const void *)data);
        __m256i next = _mm256_loadu_si256((const void *)(data + 1));
        uint32_t dropped = (uint32_t)_mm256_movemask_epi8(
            _mm256_and_si256(_mm256_cmpeq_epi8(here, _mm256_set1_epi8('\r')),
                             _mm256_cmpeq_epi8(next, _mm256_set1_epi8('\n'))));
        for (int part = 0; part < 32; part += 8) {
            uint8_t set = (uint8_t)(dropped >> part);
            __m128i bytes = _mm_loadl_epi64((const void *)(data + part));
            __m128i places = _mm_loadl_epi64((const void *)places_kept[set]);
            _mm_storel_epi64((void *)(out + written), _mm_shuffle_epi8(bytes, places));
            written += (size_t)(8 - __builtin_popcount(set));
        }
    }
    return written + drop_by_line(data, size, out + written);
}

#endif

void prepare_bytes(void)
{
#ifdef MAY_HAVE_AVX2
    if (has_avx2 || !__builtin_cpu_supports("avx2"))
        return;
    for (int set = 0; set < 256; set++)
        for (int place = 0, kept = 0; place < 8; place++)
            if (!(set >> place & 1))
                places_kept[set][kept++] = (uint8_t)place;
    has_avx2 = 1;
#endif
}

int byte_classes(const uint8_t *data, size_t size, int wants_control)
{
#ifdef MAY_HAVE_AVX2
    if (has_avx2)
        return classify_with_avx2(data, size, wants_control);
#endif
    return classify(data, size, wants_control);
}

size_t drop_paired_cr(const uint8_t *data, size_t size, uint8_t *out)
{
#ifdef MAY_HAVE_AVX2
    if (has_avx2)
        return drop_with_avx2(data, size, out);
#endif
    return drop_by_line(data, size, out);
}
