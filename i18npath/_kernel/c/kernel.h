/* The native kernel. `../_twin.py` is the same in Python, and says what each function does.

   module.c    takes arguments from Python and builds the results; the only file to see Python
   listing.c   lists a directory, and stamps files
   reading.c   reads a batch of small files, and converts each as its table says
   decoding.c  turns a content into UTF-8 by a table of codes
   writing.c   creates a batch of small files, and converts each as its table says
   lanes.c     hashes several contents at once, one in each lane of a vector
   rounds.h    the rounds of SHA-1 and SHA-256, compiled once for each width of vector

   Nothing here knows a rule or words an error. A file that is in any way unusual is declined,
   and Python then reads it again. */

#ifndef I18NPATH_KERNEL_H
#define I18NPATH_KERNEL_H

#include <stdbool.h>
#include <sys/stat.h>

#include "../../contents/_bytes.h"

/* listing.c */

/* Laid out as in `_stamps.py`. All zeros stand for a file that has none. */
typedef struct {
    uint8_t bytes[36];
} Stamp;

typedef struct {
    char *data;
    size_t size, room;
} Buffer;

enum { FILES, DIRECTORIES, LINKS, OTHERS, STAMPS, PARTS };

/* Each kind's names, sorted and joined with "/", and then the files' stamps. */
typedef struct {
    int error;
    Buffer parts[PARTS];
} Listing;

bool make_stamp(const struct stat *status, Stamp *stamp);
void list_directory(const char *path, bool stamped, Listing *listing);
void free_listing(Listing *listing);

/* lanes.c */

enum { MOST_LANES = 16, MOST_WORDS = 8, BLOCK = 64, PADDING = BLOCK + 8 };

typedef enum { SHA1, SHA256 } Algorithm;

/* `data` has PADDING bytes to spare after `size`. */
typedef struct {
    uint8_t *data;
    size_t size;
    char id[8 * MOST_WORDS + 1];
} Content;

typedef uint32_t State[MOST_WORDS][MOST_LANES];

typedef struct {
    Algorithm algorithm;
    int width;
    bool keeps_data;
    State state;
    Content *contents[MOST_LANES]; /* NULL where a lane is free */
    size_t offsets[MOST_LANES];
} Lanes;

int widest_lanes(void);
bool has_sha_instructions(void);
/* The content gets its id, and unless `keeps_data` is freed, by the end of `finish_lanes`. */
void add_to_lanes(Lanes *lanes, Content *content);
void finish_lanes(Lanes *lanes);

/* decoding.c */

/* For each code, its character in two little-endian bytes, or zeros. */
typedef struct {
    const uint8_t *data;
    size_t count;
} Codes;

/* Fails, and leaves the content, if it has another code or may be Unicode. */
bool decode(Content *content, Codes codes);

/* reading.c */

enum { DECLINE, AS_IS, UNIFY, ADD_CR };

typedef struct {
    const char *path;
    const uint8_t *table; /* What to do for each set of byte classes */
    Codes codes;
    Stamp stamp;
    size_t size; /* On disk, unless it was declined */
    Content content;
} File;

/* Return how many files were dealt with. With no `lanes`, contents are kept and get no ids. */
size_t read_files(File *files, size_t count, size_t limit, Lanes *lanes);

/* writing.c */

typedef struct {
    const char *path;
    const uint8_t *table, *data;
    size_t size;
    int mode;
    bool is_written;
    Content content; /* Gets the id of `data`, if the file is written and there are `lanes` */
} NewFile;

void create_files(NewFile *files, size_t count, Lanes *lanes);

#endif
