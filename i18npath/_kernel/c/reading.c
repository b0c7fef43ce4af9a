/* Read a batch of small files, and convert each as its table says. */

#include "kernel.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A call ends at either, so that memory is bounded and Python can see a Ctrl-C. */
#define MOST_BYTES_KEPT (2 << 20)
#define MOST_MILLISECONDS 100

/* Neighbours share an open directory, which spares the system a walk down their whole path. */
typedef struct {
    int descriptor;
    size_t length;
    char path[PATH_MAX];
} Parent;

static int open_file(Parent *parent, const char *path)
{
    const char *slash = strrchr(path, '/');
    /* Python could not open a longer path, and the kernel's presence must not change a result. */
    if (slash == NULL || strlen(path) >= PATH_MAX)
        return -1;
    size_t length = (size_t)(slash - path) + 1;
    if (length != parent->length || memcmp(path, parent->path, length) != 0) {
        if (parent->descriptor >= 0)
            close(parent->descriptor);
        memcpy(parent->path, path, length);
        parent->path[length] = '\0';
        parent->length = length;
        parent->descriptor = open(parent->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    /* Without blocking, in case a pipe has taken the file's place since it was listed. */
    return openat(parent->descriptor, slash + 1, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static bool stamp_regular(int descriptor, Stamp *stamp, struct stat *status)
{
    return fstat(descriptor, status) == 0 && S_ISREG(status->st_mode) && make_stamp(status, stamp);
}

/* Leave the content empty unless the file is small, came in one read and did not change. */
static void read_whole(int descriptor, size_t limit, File *file)
{
    struct stat status;
    if (!stamp_regular(descriptor, &file->stamp, &status) || (uint64_t)status.st_size >= limit)
        return;
    size_t size = (size_t)status.st_size;
    uint8_t *data = malloc(size + PADDING);
    Stamp after;
    if (data != NULL && read(descriptor, data, size + 1) == (ssize_t)size &&
        stamp_regular(descriptor, &after, &status) &&
        memcmp(&after, &file->stamp, sizeof after) == 0)
        file->content = (Content){.data = data, .size = size};
    else
        free(data);
}

static void convert(File *file)
{
    Content *content = &file->content;
    const uint8_t *table = file->table;
    bool is_uniform = !file->codes.count && memcmp(table, table + 1, CLASS_SETS - 1) == 0;
    bool wants_control = memcmp(table, table + CONTROL, CONTROL) != 0;
    size_t size = content->size;
    int classes = is_uniform ? 0 : byte_classes(content->data, size, wants_control);
    int action = table[classes];
    if ((action != AS_IS && action != UNIFY) ||
        (classes & HIGH && file->codes.count && !decode(content, file->codes))) {
        free(content->data);
        content->data = NULL;
        return;
    }
    file->size = size;
    if (action == UNIFY)
        content->size = drop_paired_cr(content->data, content->size, content->data);
}

static int64_t milliseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* glibc hands free memory back to the system, and so each batch would fault it in again. It keeps
   twice as much as the largest block that was ever freed. */
static void keep_memory_between_calls(void)
{
    void *volatile block = malloc(MOST_BYTES_KEPT);
    free(block);
}

size_t read_files(File *files, size_t count, size_t limit, Lanes *lanes)
{
    Parent parent = {.descriptor = -1};
    int64_t deadline = milliseconds() + MOST_MILLISECONDS;
    size_t done = 0, kept = 0;
    if (lanes != NULL && !lanes->keeps_data)
        keep_memory_between_calls();
    while (done < count) {
        File *file = &files[done++];
        int descriptor = open_file(&parent, file->path);
        if (descriptor >= 0) {
            read_whole(descriptor, limit, file);
            close(descriptor);
        }
        if (file->content.data != NULL)
            convert(file);
        if (lanes == NULL || lanes->keeps_data)
            kept += file->size;
        if (lanes != NULL && file->content.data != NULL)
            add_to_lanes(lanes, &file->content);
        if (kept >= MOST_BYTES_KEPT || milliseconds() >= deadline)
            break;
    }
    if (lanes != NULL)
        finish_lanes(lanes);
    if (parent.descriptor >= 0)
        close(parent.descriptor);
    return done;
}
