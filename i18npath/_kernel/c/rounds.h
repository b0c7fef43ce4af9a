/* SHA-1 and SHA-256 as FIPS 180-4 states them and with its letters, but on vectors of words.

   `lanes.c` includes this once for each width. WIDE gives a name that width's suffix, and TARGET
   allows its instructions. The loops are unrolled so that every index is a constant. */

#define Vector WIDE(Vector)
#define ROTATE_LEFT(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define ROTATE_RIGHT(x, n) ROTATE_LEFT(x, 32 - (n))
#define CHOICE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))
/* Only the schedule's last 16 words are ever needed. */
#define W(t) w[(t) & 15]

TARGET static inline void WIDE(sha1_block)(Vector hash[], Vector w[16])
{
    Vector a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4];
#pragma GCC unroll 80
    for (int t = 0; t < 80; t++) {
        if (t >= 16) {
            Vector mixed = W(t - 3) ^ W(t - 8) ^ W(t - 14) ^ W(t - 16);
            W(t) = ROTATE_LEFT(mixed, 1);
        }
        Vector f = t < 20 ? CHOICE(b, c, d) : t / 20 == 2 ? MAJORITY(b, c, d) : b ^ c ^ d;
        Vector sum = e + SHA1_ROUNDS[t / 20] + W(t) + f + ROTATE_LEFT(a, 5);
        e = d, d = c, c = ROTATE_LEFT(b, 30), b = a, a = sum;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d, hash[4] += e;
}

TARGET static inline void WIDE(sha256_block)(Vector hash[], Vector w[16])
{
    Vector a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    Vector e = hash[4], f = hash[5], g = hash[6], h = hash[7];
#pragma GCC unroll 64
    for (int t = 0; t < 64; t++) {
        if (t >= 16) {
            Vector x = W(t - 15), y = W(t - 2);
            W(t) += (ROTATE_RIGHT(x, 7) ^ ROTATE_RIGHT(x, 18) ^ x >> 3) + W(t - 7) +
                    (ROTATE_RIGHT(y, 17) ^ ROTATE_RIGHT(y, 19) ^ y >> 10);
        }
        Vector t1 = h + SHA256_ROUNDS[t] + W(t) + CHOICE(e, f, g) +
                    (ROTATE_RIGHT(e, 6) ^ ROTATE_RIGHT(e, 11) ^ ROTATE_RIGHT(e, 25));
        Vector t2 = MAJORITY(a, b, c) +
                    (ROTATE_RIGHT(a, 2) ^ ROTATE_RIGHT(a, 13) ^ ROTATE_RIGHT(a, 22));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
    hash[4] += e, hash[5] += f, hash[6] += g, hash[7] += h;
}

/* Take `size` bytes, which are whole blocks, from each lane's data. */
TARGET static void WIDE(compress)(Algorithm algorithm, State state, const uint8_t *const data[],
                                  size_t size)
{
    Vector hash[MOST_WORDS], w[16];
    for (int word = 0; word < MOST_WORDS; word++)
        memcpy(&hash[word], state[word], sizeof(Vector));
    for (size_t offset = 0; offset < size; offset += BLOCK) {
        WIDE(load)(w, data, offset);
        if (algorithm == SHA1)
            WIDE(sha1_block)(hash, w);
        else
            WIDE(sha256_block)(hash, w);
    }
    for (int word = 0; word < MOST_WORDS; word++)
        memcpy(state[word], &hash[word], sizeof(Vector));
}

#undef WIDE
#undef TARGET
