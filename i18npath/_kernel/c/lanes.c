/* Hash several contents at once, one in each lane of a vector.

   One content's blocks depend on each other, so a vector is no help to it. Different contents
   are independent. When one ends, the next takes over its lane. */

#include "kernel.h"

#include <stdlib.h>
#include <string.h>

#ifdef MAY_HAVE_AVX2
#include <cpuid.h>
#include <immintrin.h>
#endif

/* The constants are those of FIPS 180-4. */
static const int WORDS[] = {[SHA1] = 5, [SHA256] = 8};
static const uint32_t INITIAL[][MOST_WORDS] = {
    [SHA1] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0},
    [SHA256] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19},
};
static const uint32_t SHA1_ROUNDS[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
static const uint32_t SHA256_ROUNDS[] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

/* Four lanes suit any processor: compilers use SSE2 or NEON, or else plain registers. */
typedef uint32_t Vector4 __attribute__((vector_size(16)));

/* Take the 16 big-endian words of each lane's block. */
static inline void load4(Vector4 words[16], const uint8_t *const data[], size_t offset)
{
    for (int word = 0; word < 16; word++)
        for (int lane = 0; lane < 4; lane++) {
            const uint8_t *at = data[lane] + offset + 4 * word;
            words[word][lane] = (uint32_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
        }
}

#define WIDE(name) name##4
#define TARGET
#include "rounds.h"

#ifdef MAY_HAVE_AVX2

typedef uint32_t Vector8 __attribute__((vector_size(32)));

/* The same, by transposing 4 by 4 words in each half of the vectors. */
WITH_AVX2 static inline void load8(Vector8 words[16], const uint8_t *const data[], size_t offset)
{
    const __m256i swap = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
    for (int word = 0; word < 16; word += 4, offset += 16) {
        __m256i rows[4];
        for (int lane = 0; lane < 4; lane++) {
            __m256i low = _mm256_castsi128_si256(_mm_loadu_si128((void *)(data[lane] + offset)));
            __m128i high = _mm_loadu_si128((void *)(data[lane + 4] + offset));
            rows[lane] = _mm256_shuffle_epi8(_mm256_inserti128_si256(low, high, 1), swap);
        }
        __m256i a = _mm256_unpacklo_epi32(rows[0], rows[1]);
        __m256i b = _mm256_unpacklo_epi32(rows[2], rows[3]);
        __m256i c = _mm256_unpackhi_epi32(rows[0], rows[1]);
        __m256i d = _mm256_unpackhi_epi32(rows[2], rows[3]);
        words[word] = (Vector8)_mm256_unpacklo_epi64(a, b);
        words[word + 1] = (Vector8)_mm256_unpackhi_epi64(a, b);
        words[word + 2] = (Vector8)_mm256_unpacklo_epi64(c, d);
        words[word + 3] = (Vector8)_mm256_unpackhi_epi64(c, d);
    }
}

#define WIDE(name) name##8
#define TARGET WITH_AVX2
#include "rounds.h"

/* AVX-512 also rotates in one instruction, and combines three vectors in one. */
#define WITH_AVX512 __attribute__((target("avx512f")))

typedef uint32_t Vector16 __attribute__((vector_size(64)));

WITH_AVX512 static inline void load16(Vector16 words[16], const uint8_t *const data[],
                                      size_t offset)
{
    Vector8 low[16], high[16];
    load8(low, data, offset);
    load8(high, data + 8, offset);
    for (int word = 0; word < 16; word++)
        words[word] = (Vector16)_mm512_inserti64x4(_mm512_castsi256_si512((__m256i)low[word]),
                                                   (__m256i)high[word], 1);
}

#define WIDE(name) name##16
#define TARGET WITH_AVX512
#include "rounds.h"

#endif

int widest_lanes(void)
{
#ifdef MAY_HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return __builtin_cpu_supports("avx512f") ? 16 : 8;
#endif
    return 4;
}

/* Where we cannot ask, the answer that leaves the work to hashlib is the safe one. */
bool has_sha_instructions(void)
{
#ifdef MAY_HAVE_AVX2
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_SHA);
#else
    return true;
#endif
}

static size_t padded_size(const Content *content)
{
    return (content->size + PADDING) / BLOCK * BLOCK;
}

static void pad(Content *content)
{
    size_t end = padded_size(content);
    memset(content->data + content->size, 0, end - content->size);
    content->data[content->size] = 0x80;
    for (uint64_t bits = (uint64_t)content->size * 8; bits; bits >>= 8)
        content->data[--end] = (uint8_t)bits;
}

static void release(Lanes *lanes, int lane)
{
    Content *content = lanes->contents[lane];
    char *digit = content->id;
    for (int word = 0; word < WORDS[lanes->algorithm]; word++)
        for (int shift = 28; shift >= 0; shift -= 4)
            *digit++ = "0123456789abcdef"[lanes->state[word][lane] >> shift & 15];
    *digit = '\0';
    if (!lanes->keeps_data) {
        free(content->data);
        content->data = NULL;
    }
    lanes->contents[lane] = NULL;
}

/* Hash until the shortest content ends. Returns false if there is none. */
static bool advance(Lanes *lanes)
{
    const uint8_t *data[MOST_LANES] = {0}, *any = NULL;
    size_t size = SIZE_MAX;
    for (int lane = 0; lane < lanes->width; lane++)
        if (lanes->contents[lane] != NULL) {
            size_t left = padded_size(lanes->contents[lane]) - lanes->offsets[lane];
            size = left < size ? left : size;
            any = data[lane] = lanes->contents[lane]->data + lanes->offsets[lane];
        }
    if (any == NULL)
        return false;
    /* A free lane has to read something, and its state is never looked at. */
    for (int lane = 0; lane < lanes->width; lane++)
        data[lane] = data[lane] ? data[lane] : any;
#ifdef MAY_HAVE_AVX2
    if (lanes->width == 16)
        compress16(lanes->algorithm, lanes->state, data, size);
    else if (lanes->width == 8)
        compress8(lanes->algorithm, lanes->state, data, size);
    else
#endif
        compress4(lanes->algorithm, lanes->state, data, size);
    for (int lane = 0; lane < lanes->width; lane++)
        if (lanes->contents[lane] != NULL &&
            (lanes->offsets[lane] += size) == padded_size(lanes->contents[lane]))
            release(lanes, lane);
    return true;
}

static int free_lane(const Lanes *lanes)
{
    for (int lane = 0; lane < lanes->width; lane++)
        if (lanes->contents[lane] == NULL)
            return lane;
    return -1;
}

void add_to_lanes(Lanes *lanes, Content *content)
{
    int lane;
    while ((lane = free_lane(lanes)) < 0)
        advance(lanes);
    pad(content);
    lanes->contents[lane] = content;
    lanes->offsets[lane] = 0;
    for (int word = 0; word < MOST_WORDS; word++)
        lanes->state[word][lane] = INITIAL[lanes->algorithm][word];
}

void finish_lanes(Lanes *lanes)
{
    while (advance(lanes))
        continue;
}
