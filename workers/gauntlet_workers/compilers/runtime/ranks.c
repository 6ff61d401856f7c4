/* Two things that keep load from changing the verdict of a program under MPI.

   MPICH waits by polling UCX, so a rank uses up CPU time for as long as its peer waits for a core. Here a rank that has
   polled in vain sleeps until a message comes. A deadlock is then a program that sleeps for ever.

   A rank that ends without MPI_Finalize has the launcher kill the others, and give a status by chance. Here it fails. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <poll.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(name) ({ static void *found; (int (*)())(found ? found : (found = dlsym(RTLD_NEXT, #name))); })

enum { FEATURE_WAKEUP = 1 << 4, IDLE_POLLS = 16, FIRST_NAP_NS = 100000, LONGEST_NAP_NS = 20000000 };
static __thread int testing, idle;
static __thread long nap;
static pid_t rank;

/* The second field of the parameters holds the features. */
int ucp_init_version(unsigned major, unsigned minor, uint64_t *parameters, void *config, void *context) {
    parameters[1] |= FEATURE_WAKEUP;
    return REAL(ucp_init_version)(major, minor, parameters, config, context);
}

/* Naps have an end, since no message tells a sender that there is room again. */
unsigned ucp_worker_progress(void *worker) {
    unsigned events = REAL(ucp_worker_progress)(worker);
    if (events) idle = nap = 0;
    if (events || ++idle < IDLE_POLLS) return events;
    idle = 0;
    if (testing) return sched_yield(), 0;
    struct pollfd news = {-1, POLLIN};
    if ((int8_t)REAL(ucp_worker_arm)(worker) == 0) REAL(ucp_worker_get_efd)(worker, &news.fd);
    else if (!nap) return nap = FIRST_NAP_NS, 0; /* a message may just have come */
    nap = nap < FIRST_NAP_NS ? FIRST_NAP_NS : nap < LONGEST_NAP_NS ? nap + nap / 4 : nap;
    ppoll(&news, 1, &(struct timespec){0, nap}, 0);
    return 0;
}

/* A program that only asks may have work of its own between two calls, so these must not sleep. */
#define ASKS(name) \
    __attribute__((weak)) int name(void *a, void *b, void *c, void *d, void *e, void *f) { \
        testing++; \
        int status = REAL(name)(a, b, c, d, e, f); \
        return testing--, status; \
    }
#define BOTH(name) ASKS(MPI_##name) ASKS(PMPI_##name)
BOTH(Test) BOTH(Testall) BOTH(Testany) BOTH(Testsome) BOTH(Iprobe) BOTH(Improbe) BOTH(Request_get_status) BOTH(Win_test)

static void require_finalize(int status, void *nothing) {
    int began = 0, ended = 0;
    if (status || getpid() != rank || !REAL(MPI_Initialized)) return;
    REAL(MPI_Initialized)(&began);
    REAL(MPI_Finalized)(&ended);
    if (began && !ended) fputs("A rank ended without MPI_Finalize.\n", stderr), exit(1);
}

__attribute__((constructor)) static void watch(void) {
    if (getenv("PMI_RANK")) rank = getpid(), on_exit(require_finalize, 0);
}
