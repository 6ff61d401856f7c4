/* Preloaded while a project's runs are recorded. GAUNTLET_ROUNDING sets a rounding mode, and GAUNTLET_LATER gives another
   clock, host and process id. Only the project's own programs round so, and only in their arithmetic. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define REAL(type, name) ({ static void *found; (type(*)())(found ? found : (found = dlsym(RTLD_NEXT, #name))); })
static int later, rounds;

__attribute__((constructor)) static void begin(void) {
    char path[4096] = "", name[64] = " ";
    (void)!readlink("/proc/self/exe", path, sizeof path - 1);
    strcat(strncat(name, program_invocation_short_name, 60), " ");
    int ours = !strncmp(path, SCRATCH "/", sizeof SCRATCH), modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (getenv("GAUNTLET_LATER") && (ours || strstr(" date hostname uname f951 cc1 ", name)))
        later = atoi(getenv("GAUNTLET_LATER"));
    if ((rounds = ours && getenv("GAUNTLET_ROUNDING"))) fesetround(modes[atoi(getenv("GAUNTLET_ROUNDING"))]);
}

#define NEAREST(call) ({ \
    int mode = rounds ? fegetround() : 0; \
    if (rounds) fesetround(FE_TONEAREST); \
    __auto_type result = call; \
    if (rounds) fesetround(mode); \
    result; })
#define READS(type, name) type name(const char *text, char **end) { return NEAREST(REAL(type, name)(text, end)); }
READS(float, strtof) READS(double, strtod) READS(long double, strtold)
int vsnprintf(char *, size_t, const char *, va_list);
#define PRINTS { \
    va_list rest; \
    va_start(rest, format); \
    int written = NEAREST(vsnprintf(text, size, format, rest)); \
    va_end(rest); \
    return written; }
int snprintf(char *text, size_t size, const char *format, ...) PRINTS
int __snprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, ...) PRINTS

/* MPI's own timers and addresses must stay true. */
static int is_fooled(void *caller) {
    Dl_info from;
    return later && !(dladdr(caller, &from) && from.dli_fname && strstr(from.dli_fname, "/libuc"));
}
#define FOOLED is_fooled(__builtin_return_address(0))

/* Every field of a date differs. Each look at a clock moves it on, so that even the shortest interval differs. */
static long microseconds(int of_a_date) {
    static long looks, added;
    long look = __atomic_fetch_add(&looks, 1, __ATOMIC_RELAXED);
    long step = (1100000 + 137911 * (look * (2 + later) % 11)) * later / (look < 2000 ? 1 : 100);
    long date = later * (((401 * 24L + 5) * 60 + 17) * 60 + 19) * 1000000;
    return __atomic_add_fetch(&added, step, __ATOMIC_RELAXED) + (of_a_date ? date : 0);
}
#define ADD(seconds, parts, each, of_a_date) ({ \
    long all = microseconds(of_a_date) + parts / each; \
    seconds += all / 1000000, parts = all % 1000000 * each + parts % each; })

int clock_gettime(clockid_t clock, struct timespec *now) {
    int status = REAL(int, clock_gettime)(clock, now);
    if (!status && FOOLED) ADD(now->tv_sec, now->tv_nsec, 1000, clock == CLOCK_REALTIME);
    return status;
}
int gettimeofday(struct timeval *now, void *zone) {
    int status = REAL(int, gettimeofday)(now, zone);
    if (!status && now && FOOLED) ADD(now->tv_sec, now->tv_usec, 1, 1);
    return status;
}
int getrusage(__rusage_who_t who, struct rusage *used) {
    int status = REAL(int, getrusage)(who, used);
    if (status || !FOOLED) return status;
    ADD(used->ru_utime.tv_sec, used->ru_utime.tv_usec, 1, 0), ADD(used->ru_stime.tv_sec, used->ru_stime.tv_usec, 1, 0);
    return used->ru_maxrss *= 2 + later, used->ru_minflt *= 2 + later, 0;
}
time_t time(time_t *copy) {
    time_t now = REAL(time_t, time)(0) + (FOOLED ? microseconds(1) / 1000000 : 0);
    return copy ? *copy = now : now;
}
clock_t clock(void) { return REAL(clock_t, clock)() + (FOOLED ? microseconds(0) : 0); }
clock_t times(struct tms *used) {
    clock_t now = REAL(clock_t, times)(used), more = FOOLED ? microseconds(0) / 10000 : 0;
    if (used) used->tms_utime += more, used->tms_stime += more;
    return now + more;
}

static int asks_itself(void *caller) {
    Dl_info from;
    return later && dladdr(caller, &from) && (!strstr(from.dli_fname, ".so") || strstr(from.dli_fname, "libgfortran"));
}
#define ITSELF asks_itself(__builtin_return_address(0))
int gethostname(char *name, size_t size) {
    return ITSELF ? strncpy(name, "elsewhere", size), 0 : REAL(int, gethostname)(name, size);
}
int uname(struct utsname *names) {
    int status = REAL(int, uname)(names);
    if (ITSELF) strcpy(names->nodename, "elsewhere"), strcpy(names->release, "other"), strcpy(names->version, "other");
    return status;
}
pid_t getpid(void) { return REAL(pid_t, getpid)() + (ITSELF ? 1000 * later : 0); }
