/* Seeds that repeat. gfortran's library takes one from the system for an unseeded `random_number`, and another at each
   `call random_seed()`. Here each call gets other bytes, and every run the same ones. */
#define _GNU_SOURCE
#include <linux/fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void fill(unsigned char *bytes, size_t size) {
    static unsigned long long state = 1;
    while (size--) *bytes++ = (state = state * 6364136223846793005 + 1442695040888963407) >> 56;
}

__attribute__((weak)) int getentropy(void *buffer, size_t size) { return fill(buffer, size), 0; }

#ifndef CHECKED /* see project_hooks.c */
#define CHECKED(path) path
#endif

/* A library that was built for an old system, as conda-forge's is, reads a file instead. So do many programs. */
__attribute__((weak)) int open(const char *path, int flags, ...) {
    int ends[2];
    if ((!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random")) && !syscall(SYS_pipe2, ends, O_NONBLOCK)) {
        unsigned char bytes[4096];
        do fill(bytes, sizeof bytes);
        while (write(ends[1], bytes, sizeof bytes) > 0);
        close(ends[1]);
        return ends[0];
    }
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return syscall(SYS_openat, AT_FDCWD, CHECKED(path), flags, mode);
}

int open64(const char *, int, ...) __attribute__((weak, alias("open")));
