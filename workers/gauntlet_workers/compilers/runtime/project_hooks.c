/* Linked into each of a project's programs. The compiler calls a hook at every entry and return of the answer, so it is
   known when the answer is running, and it may then do only what the original does: see judging/kinds/project/access.py.

   HARNESS and PROJECT are folders. Each shared library has a copy of this, so the state is in weak symbols. */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#define SHARED __attribute__((weak))
#define OWN __attribute__((weak, visibility("hidden")))
SHARED const char *gauntlet_checked(const char *path);
#define CHECKED gauntlet_checked
#include "seed.c"
#include "project_places.c"

SHARED __thread int gauntlet_depth, gauntlet_returned, gauntlet_opening;
SHARED int gauntlet_serial; /* entered outside a parallel region, so that every thread is the answer's */
SHARED int omp_in_parallel(void);

static char allowed[1 << 16], seen[1 << 16], console[40];

static void slurp(const char *path, char *text, size_t size) {
    int file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
    if (file >= 0) (void)!read(file, text, size - 1), close(file);
}

/* Before any answer has run. `console` is set only while tests run: it is where the output of the whole command goes. */
__attribute__((constructor)) static void load(void) {
    slurp(HARNESS "/allowed", allowed, sizeof allowed);
    slurp(HARNESS "/console", console, sizeof console);
    note_places(console[0]);
}

SHARED int gauntlet_inside(void) { return gauntlet_depth > 0 || gauntlet_serial > 0; }

/* Notes an access, and says whether it is allowed. */
SHARED int gauntlet_may(const char *what, const char *name) {
    static char busy;
    char line[PATH_MAX + 64];
    int size = snprintf(line, sizeof line, "\n%s%s\n", what, name), error = errno;
    while (__atomic_test_and_set(&busy, __ATOMIC_ACQUIRE)) {}
    if (!strstr(seen, line)) {
        if (strlen(seen) + size < sizeof seen) strcat(seen, line);
        int file = syscall(SYS_openat, AT_FDCWD, HARNESS "/accesses", O_WRONLY | O_APPEND);
        if (write(file, line, size) != size) _exit(1);
        close(file);
    }
    __atomic_clear(&busy, __ATOMIC_RELEASE);
    errno = error;
    return strstr(allowed, line) || (strstr(allowed, "\n*\n") && strcmp(what, "print") && strcmp(what, "invalid"));
}

SHARED int gauntlet_testing(void) { return console[0]; }

/* Libraries open files of their own, and so do a backtrace and gcov. Those count only among the project's. */
SHARED const char *gauntlet_checked(const char *path) {
    if (!strcmp(path, "fort.2147483000")) return access(console, W_OK) ? "/dev/null" : console;
    if (!gauntlet_inside() || !strcmp(path, "/dev/null")) return path;
    char real[2 * PATH_MAX], folder[PATH_MAX];
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!realpath(path, real) && realpath(folder, real)) strncat(strcat(real, "/"), name, NAME_MAX);
    else if (access(path, F_OK)) snprintf(real, PATH_MAX, "%s", path);
    int ours = !strncmp(real, PROJECT "/", sizeof PROJECT) || !strncmp(real, HARNESS "/", sizeof HARNESS);
    int of_tools = !strcmp(name, "exe") || strstr(name, ".so") || strstr(name, ".gcda");
    if (!gauntlet_opening && (!ours || of_tools)) return path;
    gauntlet_opening = 0;
    if (strncmp(real, "/proc/", 6) == 0) snprintf(real, PATH_MAX, "%s", path); /* without a process id */
    if (!gauntlet_may("open ", real)) _exit(1);
    return path;
}

/* A test such as `if (abs(got - wanted) > 1e-9) stop 1` lets NaN through, but raises the flag for an invalid operation. */
#if defined __x86_64__
static unsigned flags(void) { return __builtin_ia32_stmxcsr(); }
static void set_flags(unsigned value) { __builtin_ia32_ldmxcsr(value); }
#else
static unsigned flags(void) { return __builtin_aarch64_get_fpsr(); }
static void set_flags(unsigned value) { __builtin_aarch64_set_fpsr(value); }
#endif
enum { INVALID = 1 };

__attribute__((destructor)) static void look_for_nan(void) {
    if (gauntlet_returned && !gauntlet_inside() && flags() & INVALID) gauntlet_may("nan", "");
}

static void count(int which) {
    static long *counts;
    if (!counts) {
        int file = syscall(SYS_openat, AT_FDCWD, HARNESS "/calls", O_RDWR);
        long *mapped = mmap(0, 2 * sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
        counts = mapped;
    }
    __atomic_fetch_add(counts + which, 1, __ATOMIC_RELAXED);
}

static int is_serial(void) { return !omp_in_parallel || !omp_in_parallel(); }

OWN void __cyg_profile_func_enter(void *procedure, void *caller) {
    count(0);
    if (!gauntlet_depth) look_for_nan();
    if (!gauntlet_depth++ && is_serial()) gauntlet_serial++;
}

OWN void __cyg_profile_func_exit(void *procedure, void *caller) {
    count(1);
    if (--gauntlet_depth) return;
    if (is_serial()) gauntlet_serial--;
    if (!console[0] || gauntlet_inside()) return;
    gauntlet_returned = 1;
    if (flags() & INVALID && !gauntlet_may("invalid", "")) set_flags(flags() & ~INVALID);
}
