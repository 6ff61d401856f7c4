/* Part of project_hooks.c. It notes places in a project's programs, as a line with an address and a program for each.

   While tests run, HARNESS/endings gets `+` for each program that starts. At its exit it gets `-` for a failure, `=` if
   the main program returned, and else the place that stopped it. While runs are sampled, HARNESS/samples gets the place
   that is running at each tick of CPU time. Nothing is noted in a file that does not exist. */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <sys/time.h>

enum { FRAMES = 12, MOST_SAMPLES = 1 << 15 };
static void *(*samples)[FRAMES];
static int sampled;

static int notes(const char *path) { return syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CLOEXEC); }

/* The innermost frame that is the project's, so that time in a library counts for the caller. */
static void note_place(int file, void **frames, int count) {
    static char program[PATH_MAX];
    if (!program[0]) (void)!readlink("/proc/self/exe", program, sizeof program - 1);
    for (int at = 0; at < count && frames[at]; at++) {
        Dl_info symbol;
        struct link_map *object;
        if (!dladdr1(frames[at], &symbol, (void **)&object, RTLD_DL_LINKMAP)) continue;
        const char *name = object->l_name[0] ? object->l_name : program;
        if (name != program && (!strncmp(name, "/usr/", 5) || !strstr(name, "/project/"))) continue;
        dprintf(file, "%lx\t%s\n", (unsigned long)frames[at] - object->l_addr - 1, name);
        return;
    }
    dprintf(file, "=\n");
}

static void note_ending(int status, void *unused) {
    void *frames[4 * FRAMES];
    int file = notes(HARNESS "/endings"), count = backtrace(frames, 4 * FRAMES);
    if (status) dprintf(file, "-\n");
    else note_place(file, frames + 1, count - 1);
    close(file);
}

static void tick(int signal) {
    int at = __atomic_fetch_add(&sampled, 1, __ATOMIC_RELAXED), error = errno;
    if (at < MOST_SAMPLES) backtrace(samples[at], FRAMES);
    errno = error;
}

static void note_samples(void) {
    setitimer(ITIMER_PROF, &(struct itimerval){0}, 0);
    int file = notes(HARNESS "/samples");
    for (int at = 0; at < sampled && at < MOST_SAMPLES; at++) note_place(file, samples[at] + 1, FRAMES - 1);
    close(file);
}

SHARED int gauntlet_noting;

static void note_places(int testing) {
    if (gauntlet_noting++) return;
    int file = notes(testing ? HARNESS "/endings" : HARNESS "/samples");
    if (file < 0) return;
    if (testing && getenv("GAUNTLET_EXIT")) _exit(atoi(getenv("GAUNTLET_EXIT"))); /* do the tests notice that? */
    if (testing) dprintf(file, "+\n"), on_exit(note_ending, 0);
    else if ((samples = calloc(MOST_SAMPLES, sizeof *samples))) {
        void *frame;
        backtrace(&frame, 1); /* its first call loads a library, which a signal's handler must not */
        sigaction(SIGPROF, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, 0);
        setitimer(ITIMER_PROF, &(struct itimerval){{0, 2000}, {0, 2000}}, 0);
        atexit(note_samples);
    }
    close(file);
}
