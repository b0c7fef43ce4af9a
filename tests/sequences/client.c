/* Stands in for `python`. It hands its descriptors, directory, arguments and environment to
   resident.py, at the socket whose path is compiled in, and exits with the status it is sent. */
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

extern char **environ;
static char request[1 << 16];
static size_t used;

static void add(const char *text) {
    size_t size = strlen(text) + 1;
    if (used + size > sizeof request) _exit(125);
    memcpy(request + used, text, size);
    used += size;
}

int main(int count, char **arguments) {
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = SOCKET_PATH};
    int server = socket(AF_UNIX, SOCK_SEQPACKET, 0), descriptors[] = {0, 1, 2};
    char directory[4096];
    if (connect(server, (struct sockaddr *)&address, sizeof address)) return 125;
    if (!getcwd(directory, sizeof directory)) return 125;

    add(directory);
    for (char **each = environ; *each; each++) add(*each);
    add("");
    for (int at = 1; at < count; at++) add(arguments[at]);

    union { struct cmsghdr header; char room[CMSG_SPACE(sizeof descriptors)]; } control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof descriptors), .cmsg_level = SOL_SOCKET,
                   .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), descriptors, sizeof descriptors);
    struct iovec data = {request, used};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = &control,
                             .msg_controllen = sizeof control};
    unsigned char status;
    return sendmsg(server, &message, 0) > 0 && read(server, &status, 1) == 1 ? status : 125;
}
