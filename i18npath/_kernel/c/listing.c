/* List a directory, and stamp files. */

#include "kernel.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static uint8_t *put_little_endian(uint8_t *out, uint64_t value, int size)
{
    for (int at = 0; at < size; at++)
        *out++ = (uint8_t)(value >> 8 * at);
    return out;
}

static bool nanoseconds(struct timespec time, int64_t *result)
{
    return !__builtin_mul_overflow(time.tv_sec, 1000000000, result) &&
           !__builtin_add_overflow(*result, time.tv_nsec, result);
}

/* Fails for a date that is centuries away. */
bool make_stamp(const struct stat *status, Stamp *stamp)
{
    int64_t modified, changed;
    if (!nanoseconds(status->st_mtim, &modified) || !nanoseconds(status->st_ctim, &changed))
        return false;
    uint8_t *out = put_little_endian(stamp->bytes, (uint64_t)status->st_size, 8);
    out = put_little_endian(out, (uint64_t)modified, 8);
    out = put_little_endian(out, (uint64_t)changed, 8);
    out = put_little_endian(out, status->st_ino, 8);
    put_little_endian(out, status->st_mode, 4);
    return true;
}

static bool append(Buffer *buffer, const void *data, size_t size)
{
    if (size > buffer->room - buffer->size) {
        size_t room = 2 * (buffer->size + size) + 512;
        char *larger = realloc(buffer->data, room);
        if (larger == NULL)
            return false;
        buffer->data = larger;
        buffer->room = room;
    }
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return true;
}

static char kind_of(DIR *directory, const struct dirent *entry)
{
    mode_t mode = DTTOIF(entry->d_type);
    struct stat status;
    if (entry->d_type == DT_UNKNOWN &&
        fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        mode = status.st_mode;
    return S_ISREG(mode) ? FILES : S_ISDIR(mode) ? DIRECTORIES : S_ISLNK(mode) ? LINKS : OTHERS;
}

/* An entry is a byte for its kind, and then its name with the NUL. Returns an error number. */
static int read_entries(DIR *directory, Buffer *entries, size_t *count)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (entry == NULL)
            return errno;
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        char kind = kind_of(directory, entry);
        if (!append(entries, &kind, 1) || !append(entries, name, strlen(name) + 1))
            return ENOMEM;
        ++*count;
    }
}

static int by_name(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static bool add_entry(Listing *listing, DIR *directory, const char *name, bool stamped)
{
    int kind = name[-1];
    Buffer *names = &listing->parts[kind];
    if ((names->size && !append(names, "/", 1)) || !append(names, name, strlen(name)))
        return false;
    if (!stamped || kind != FILES)
        return true;
    Stamp stamp = {{0}};
    struct stat status;
    if (fstatat(dirfd(directory), name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        make_stamp(&status, &stamp);
    return append(&listing->parts[STAMPS], &stamp, sizeof stamp);
}

static bool add_in_order(Listing *listing, DIR *directory, const char *entry, size_t count,
                         bool stamped)
{
    const char **names = malloc(count * sizeof *names);
    if (names == NULL)
        return false;
    for (size_t at = 0; at < count; at++) {
        names[at] = entry + 1;
        entry += strlen(names[at]) + 2;
    }
    qsort(names, count, sizeof *names, by_name);
    size_t added = 0;
    while (added < count && add_entry(listing, directory, names[added], stamped))
        added++;
    free(names);
    return added == count;
}

void list_directory(const char *path, bool stamped, Listing *listing)
{
    DIR *directory = opendir(path);
    if (directory == NULL) {
        listing->error = errno;
        return;
    }
    Buffer entries = {0};
    size_t count = 0;
    listing->error = read_entries(directory, &entries, &count);
    if (!listing->error && count && !add_in_order(listing, directory, entries.data, count, stamped))
        listing->error = ENOMEM;
    free(entries.data);
    closedir(directory);
}

void free_listing(Listing *listing)
{
    for (int part = 0; part < PARTS; part++)
        free(listing->parts[part].data);
}
