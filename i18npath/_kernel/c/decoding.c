/* Decode text of one or two bytes a character, by the caller's table of codes. */

#include "kernel.h"

#include <stdlib.h>
#include <string.h>

static bool starts_with_mark(const uint8_t *data, size_t size)
{
    unsigned start = size < 2 ? 1 : (unsigned)data[0] << 8 | data[1];
    return start == 0 || start == 0xEFBB || start == 0xFEFF || start == 0xFFFE;
}

/* Give the length of what has the shape of a UTF-8 sequence, or else 0. */
static size_t sequence_length(const uint8_t *at, const uint8_t *end)
{
    size_t length = *at < 0xC2 || *at > 0xF4 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    for (size_t step = 1; step < length; step++)
        if (at + step == end || (at[step] & 0xC0) != 0x80)
            return 0;
    return length;
}

static bool has_utf8_line(const uint8_t *at, const uint8_t *end)
{
    bool has_sequence = false;
    while (at < end) {
        size_t length = *at < 0x80 ? 1 : sequence_length(at, end);
        if (length == 0) {
            if ((at = memchr(at, '\n', (size_t)(end - at))) == NULL)
                return false;
            has_sequence = false;
        } else if (*at == '\n' && has_sequence) {
            return true;
        } else {
            has_sequence |= length > 1;
            at += length;
        }
    }
    return has_sequence;
}

static unsigned character_of(Codes codes, size_t code)
{
    return code < codes.count ? codes.data[2 * code] | (unsigned)codes.data[2 * code + 1] << 8 : 0;
}

/* Return the end of the UTF-8, or NULL at a code that the table lacks. */
static uint8_t *to_utf8(const uint8_t *at, const uint8_t *end, Codes codes, uint8_t *out)
{
    while (at < end) {
        size_t code = *at++;
        if (code < 0x80) {
            *out++ = (uint8_t)code;
            continue;
        }
        unsigned character = character_of(codes, code);
        if (character == 0 && at < end)
            character = character_of(codes, code << 8 | *at++);
        if (character < 0x80)
            return NULL;
        if (character < 0x800) {
            *out++ = (uint8_t)(0xC0 | character >> 6);
        } else {
            *out++ = (uint8_t)(0xE0 | character >> 12);
            *out++ = (uint8_t)(0x80 | (character >> 6 & 0x3F));
        }
        *out++ = (uint8_t)(0x80 | (character & 0x3F));
    }
    return out;
}

bool decode(Content *content, Codes codes)
{
    const uint8_t *data = content->data, *end = data + content->size;
    if (starts_with_mark(data, content->size) || has_utf8_line(data, end))
        return false;
    uint8_t *text = malloc(3 * content->size + PADDING);
    uint8_t *text_end = text == NULL ? NULL : to_utf8(data, end, codes, text);
    if (text_end == NULL) {
        free(text);
        return false;
    }
    free(content->data);
    content->data = text;
    content->size = (size_t)(text_end - text);
    return true;
}
