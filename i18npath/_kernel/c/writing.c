/* Create a batch of small files, and convert each as its table says. */

#include "kernel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `out` needs room for twice the size. */
static size_t add_cr(const uint8_t *data, size_t size, uint8_t *out)
{
    const uint8_t *end = data + size, *next;
    uint8_t *at = out;
    for (; (next = memchr(data, '\n', (size_t)(end - data))) != NULL; data = next + 1) {
        memcpy(at, data, (size_t)(next - data));
        at += next - data;
        *at++ = '\r';
        *at++ = '\n';
    }
    memcpy(at, data, (size_t)(end - data));
    return (size_t)(at - out) + (size_t)(end - data);
}

/* A failure leaves no file of ours, so that Python can try again and report the cause. */
static bool create(const NewFile *file, const uint8_t *data, size_t size)
{
    int descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    if (descriptor < 0)
        return false;
    bool is_whole = write(descriptor, data, size) == (ssize_t)size;
    if (close(descriptor) == 0 && is_whole)
        return true;
    unlink(file->path);
    return false;
}

static void write_file(NewFile *file, Lanes *lanes)
{
    int action = file->table[byte_classes(file->data, file->size, false)];
    if (action != AS_IS && action != ADD_CR)
        return;
    /* One buffer serves the external form, and then the lanes, which pad and free it. */
    uint8_t *buffer = malloc((action == ADD_CR ? 2 : 1) * file->size + PADDING);
    if (buffer == NULL)
        return;
    if (action == ADD_CR)
        file->is_written = create(file, buffer, add_cr(file->data, file->size, buffer));
    else
        file->is_written = create(file, file->data, file->size);
    if (lanes == NULL || !file->is_written) {
        free(buffer);
        return;
    }
    memcpy(buffer, file->data, file->size);
    file->content = (Content){.data = buffer, .size = file->size};
    add_to_lanes(lanes, &file->content);
}

void create_files(NewFile *files, size_t count, Lanes *lanes)
{
    for (size_t at = 0; at < count; at++)
        write_file(&files[at], lanes);
    if (lanes != NULL)
        finish_lanes(lanes);
}
