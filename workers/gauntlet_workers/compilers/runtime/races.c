/* Finds data races in an OpenMP program that was compiled with -fsanitize=thread and is linked with this file.

   ThreadSanitizer's own library is not used. It knows nothing of libgomp, and so reports races in sound programs, and
   before GCC 14 it does not start under the address randomisation of Ubuntu 22.04 and later.

   Two accesses race if they are by different threads of a team, to the same byte, between the same two barriers, one
   of them writes, and no lock, atomic operation, flush or task orders them. Every shortcut here can only miss a race:
   accesses are forgotten, and locks that hash alike count as one. Races are written to REPORT. So is a construct that
   is not understood, which ends the program. */
#define _GNU_SOURCE
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <regex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REPORT "/sandbox/scratch/gauntlet-race"
#define THREADS 64
#define CELLS 500009   /* a prime, so that no stride meets only a few */
#define LOCKS 251
#define EFFORT 6e7     /* in accesses. The run ends once it is spent, after about a second */
#define FIRST_STEPS 512
#define MOST_RACES 12

/* libgomp's entry points, by what they mean here. The linker is told to wrap those in the first three lists. */
#define REGIONS(X) X(GOMP_parallel) X(GOMP_parallel_sections) X(GOMP_parallel_loop_static) \
    X(GOMP_parallel_loop_dynamic) X(GOMP_parallel_loop_guided) X(GOMP_parallel_loop_runtime) \
    X(GOMP_parallel_loop_nonmonotonic_dynamic) X(GOMP_parallel_loop_nonmonotonic_guided) \
    X(GOMP_parallel_loop_nonmonotonic_runtime) X(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
#define BARRIERS(X) X(GOMP_barrier) X(GOMP_barrier_cancel) X(GOMP_loop_end) X(GOMP_loop_end_cancel) \
    X(GOMP_sections_end) X(GOMP_sections_end_cancel)
#define ORDERINGS(X) X(GOMP_critical_start, CRITICAL) X(GOMP_critical_end, CRITICAL) X(GOMP_critical_name_start, a) \
    X(GOMP_critical_name_end, a) X(GOMP_atomic_start, ATOMIC) X(GOMP_atomic_end, ATOMIC) X(omp_set_lock_, a) \
    X(omp_unset_lock_, a) X(omp_test_lock_, a) X(omp_set_nest_lock_, a) X(omp_unset_nest_lock_, a) \
    X(omp_test_nest_lock_, a) X(GOMP_ordered_start, ORDERED) X(GOMP_ordered_end, ORDERED) \
    X(GOMP_doacross_post, ORDERED) X(GOMP_doacross_wait, ORDERED) X(GOMP_doacross_ull_post, ORDERED) \
    X(GOMP_doacross_ull_wait, ORDERED) X(GOMP_single_copy_start, COPY) X(GOMP_single_copy_end, COPY) \
    X(GOMP_task, TASKS) X(GOMP_taskloop, TASKS) X(GOMP_taskloop_ull, TASKS) X(GOMP_taskwait, TASKS) \
    X(GOMP_taskwait_depend, TASKS) X(GOMP_taskgroup_end, TASKS) X(GOMP_target_ext, TASKS) \
    X(GOMP_target_update_ext, TASKS) X(GOMP_target_enter_exit_data, TASKS)
#define HARMLESS "GOMP_(loop_.*(start|next)|(loop|sections)_end_nowait|sections2?_(start|next)|cancel|alloc|free" \
    "|(single|scope|taskgroup)_start|cancellation_point|taskyield|teams.*|target_(data_ext|end_data)|error|warning)"
#define OF_THREADS "^(GOMP_[a-z]|omp_(fulfill|(set|unset|test)_(nest_)?lock$)|pthread_create|thrd_create)"

enum { CRITICAL, ATOMIC, ORDERED, COPY, TASKS, FLUSH };
typedef struct { uint32_t of[THREADS]; } Clock;
typedef struct { uint32_t time, place; uint8_t thread, bytes; } Access;
typedef struct { uintptr_t word; uint32_t phase; char busy; Access write, reads[2]; } Cell; /* of 8 bytes */
typedef struct { void (*body)(void *), *data; int nested; } Region;

extern char __executable_start[], etext[], gauntlet_lengths[], gauntlet_lengths_end[];
int omp_get_num_threads(void), omp_get_thread_num(void);
void __libc_free(void *), *__libc_realloc(void *, size_t);

static Cell cells[CELLS];
static Clock clocks[THREADS], locks[LOCKS];
static pthread_mutex_t of_locks = PTHREAD_MUTEX_INITIALIZER, of_report = PTHREAD_MUTEX_INITIALIZER;
static volatile uint32_t phase; /* counts regions and barriers */
static volatile uint64_t progress[THREADS];
static volatile char waiting[THREADS];
static _Atomic long spent, naps;
static char *region_body;
static __thread int me = -1, team; /* -1 outside a team of several threads */
static __thread uint32_t my_phase, steps, unpaid, depth;
static __thread char is_task[1024];

static void give_up(const char *why) {
    pthread_mutex_lock(&of_report);
    FILE *report = fopen(REPORT, "a");
    if (report) fprintf(report, "unchecked %s\n", why), fclose(report);
    _exit(0);
}

/* Four lines: what the other access does, and then the source lines of the write, of that access and of the region. */
static void found(uint32_t write, uint32_t other, int other_writes) {
    static uint32_t known[MOST_RACES][2], count;
    pthread_mutex_lock(&of_report);
    uint32_t at = 0;
    while (at < count && (known[at][0] != write || known[at][1] != other)) at++;
    if (at == count) {
        known[count][0] = write, known[count++][1] = other;
        char command[300], *start = __executable_start;
        uintptr_t base = ((ElfW(Ehdr) *)start)->e_type == ET_DYN ? 0 : (uintptr_t)start;
        snprintf(command, sizeof command, "exec >>%s; echo race %s; addr2line -e /proc/%d/exe %lx %lx %lx", REPORT,
                 other_writes ? "writes" : "reads", getpid(), base + write, base + other, base + (region_body - start));
        if (system(command) || count == MOST_RACES) _exit(0);
    }
    pthread_mutex_unlock(&of_report);
}

static void spend(uint32_t effort) {
    if ((unpaid += effort) > 1 << 16) {
        if ((spent += unpaid) > EFFORT) _exit(0);
        unpaid = 0;
    }
}

static int nap(void) { return naps++ < 3000 && !usleep(50); }

/* On a small input, or a busy host, one thread would take all the work before the next had woken. */
static void keep_in_step(void) {
    progress[me] = (uint64_t)my_phase * FIRST_STEPS + steps;
    for (int other = 0; other < team && !(steps & (steps - 1)); other++)
        while (progress[other] < progress[me] - steps / 2 && !waiting[other] && nap()) {}
}

static int races_with(Access earlier, uint8_t bytes) {
    return earlier.bytes & bytes && earlier.thread != me && earlier.time > clocks[me].of[earlier.thread];
}

static void touch_word(uintptr_t word, uint8_t bytes, int writes, uint32_t place) {
    Cell *cell = &cells[word % CELLS];
    if (__atomic_test_and_set(&cell->busy, __ATOMIC_ACQUIRE)) return;
    if (cell->word != word || cell->phase != phase) {
        cell->word = word, cell->phase = phase;
        cell->write.bytes = cell->reads[0].bytes = cell->reads[1].bytes = 0;
    }
    if (races_with(cell->write, bytes)) found(cell->write.place, place, writes);
    for (int read = 0; read < 2 && writes; read++)
        if (races_with(cell->reads[read], bytes)) found(place, cell->reads[read].place, 0);
    Access *kept = writes ? &cell->write : &cell->reads[races_with(cell->reads[0], 0xFF)];
    uint32_t time = clocks[me].of[me] + 1;
    if (kept->thread == me && kept->time == time) bytes |= kept->bytes;
    *kept = (Access){time, place, me, bytes};
    __atomic_clear(&cell->busy, __ATOMIC_RELEASE);
}

static void touch(const volatile void *address, size_t size, int writes, void *after) {
    spend(1 + size / 8);
    uintptr_t at = (uintptr_t)address, end = at + size;
    /* gfortran keeps the length of a function's string in a static variable, which no source can avoid. */
    if (me < 0 || (at >= (uintptr_t)gauntlet_lengths && at < (uintptr_t)gauntlet_lengths_end)) return;
    for (uintptr_t next; at < end; at = next) {
        next = (at | 7) + 1 < end ? (at | 7) + 1 : end;
        touch_word(at / 8, ((1 << (next - at)) - 1) << at % 8, writes, (char *)after - 1 - __executable_start);
    }
}

static void step(const volatile void *address, size_t size, int writes, void *after) {
    if (me >= 0 && ++steps < FIRST_STEPS) keep_in_step();
    touch(address, size, writes, after);
}

/* Memory that is freed may go to another thread. */
static void forget(void *block) {
    uintptr_t first = (uintptr_t)block / 8, words = block && me >= 0 ? malloc_usable_size(block) / 8 : 0;
    for (uintptr_t word = first; word < first + words && word < first + CELLS; word++) {
        Cell *cell = &cells[word % CELLS];
        if (cell->word - first < words) cell->phase = 0;
    }
    if (words) spend(words < CELLS ? words : CELLS);
}

void free(void *block) { forget(block), __libc_free(block); }
void *realloc(void *block, size_t size) { return forget(block), __libc_realloc(block, size); }

static void join(Clock *into, const Clock *from) {
    for (int thread = 0; thread < team; thread++)
        if (into->of[thread] < from->of[thread]) into->of[thread] = from->of[thread];
}

/* With `of_locks` held. */
static void acquire(uintptr_t lock) { if (me >= 0) join(&clocks[me], &locks[lock % LOCKS]); }
static void release(uintptr_t lock) { if (me >= 0) clocks[me].of[me]++, join(&locks[lock % LOCKS], &clocks[me]); }
#define LOCKED(...) (spend(20), pthread_mutex_lock(&of_locks), __VA_ARGS__, pthread_mutex_unlock(&of_locks))

/* All of libgomp's arguments are integers or pointers, and surplus ones do no harm. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l
#define REST c, d, e, f, g, h, i, j, k, l
#define WRAPPER(name) long __real_##name(); long __wrap_##name(PARAMETERS)

static void before_barrier(void) { progress[me] = (uint64_t)++my_phase * FIRST_STEPS, spend(1000); }

#define BARRIER(name) WRAPPER(name) { \
    int counts = me >= 0 && omp_get_num_threads() > 1; \
    if (counts) before_barrier(); \
    long result = __real_##name(); \
    if (counts) phase = my_phase, steps = 0; \
    return result; }
BARRIERS(BARRIER)

#define ORDERING(name, lock) WRAPPER(name) { \
    if (me >= 0) LOCKED(release(lock)), waiting[me] = 1; \
    long result = __real_##name(a, b, REST); \
    if (me >= 0) LOCKED(acquire(lock)), waiting[me] = 0; \
    return result; }
ORDERINGS(ORDERING)

static void in_region(Region *region) {
    int several = omp_get_num_threads() > 1;
    if (several) {
        if (region->nested || omp_get_num_threads() > THREADS) give_up("nested teams");
        me = omp_get_thread_num(), team = omp_get_num_threads(), my_phase = phase;
        region_body = (char *)region->body;
        __wrap_GOMP_barrier(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }
    region->body(region->data);
    if (several) before_barrier();
}

#define REGION(name) WRAPPER(name) { \
    Region region = {(void (*)(void *))a, (void *)b, me >= 0}; \
    __real_##name(in_region, &region, REST); \
    if (!region.nested) me = -1; \
    return 0; }
REGIONS(REGION)

/* What the library calls is a task. It follows its creation, and all tasks that have ended. */
void __tsan_func_entry(char *caller) {
    int task = me >= 0 && (caller < __executable_start || caller >= etext);
    if (task) LOCKED(acquire(TASKS)), nap();
    if (++depth < sizeof is_task) is_task[depth] = task;
    else if (task) give_up("tasks that are nested too deeply");
}

void __tsan_func_exit(void) { if (depth-- < sizeof is_task && is_task[depth + 1]) LOCKED(release(TASKS)); }

#define CALLER __builtin_return_address(0)
#define ACCESSES(size) \
    void __tsan_read##size(void *at) { step(at, size, 0, CALLER); } \
    void __tsan_write##size(void *at) { step(at, size, 1, CALLER); }
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16)
void __tsan_read_range(void *at, size_t size) { step(at, size, 0, CALLER); }
void __tsan_write_range(void *at, size_t size) { step(at, size, 1, CALLER); }

/* Assignments of whole arrays and of strings. */
#define COPIES(X) X(memcpy, 1) X(memmove, 1) X(memset, 0)
#define COPY(name, reads) void *__real_##name(); void *__wrap_##name(void *to, void *from, size_t size) { \
    if (reads) step(from, size, 0, CALLER); \
    return step(to, size, 1, CALLER), __real_##name(to, from, size); }
COPIES(COPY)

/* Each atomic operation is done under one mutex, and orders as a lock at its address would. An atomic read gets a
   whole value whoever writes, so it races with nothing. */
#define ATOMICALLY(type, writes, ...) { \
    type old; \
    LOCKED(acquire((uintptr_t)at), touch(at, writes * sizeof old, 1, CALLER), old = *at, __VA_ARGS__, release((uintptr_t)at));
#define UPDATE(bits, type, name, new) \
    type __tsan_atomic##bits##_##name(volatile type *at, type value) ATOMICALLY(type, 1, *at = new) return old; }
#define SWAP(bits, type, name) int __tsan_atomic##bits##_compare_exchange_##name(volatile type *at, type *if_is, type value) \
    ATOMICALLY(type, 1, *at = old == *if_is ? value : old) return old == *if_is || (*if_is = old, 0); }
#define ATOMICS(bits, type) \
    type __tsan_atomic##bits##_load(volatile type *at) ATOMICALLY(type, 0, (void)0) return old; } \
    UPDATE(bits, type, store, value) UPDATE(bits, type, exchange, value) UPDATE(bits, type, fetch_add, old + value) \
    UPDATE(bits, type, fetch_sub, old - value) UPDATE(bits, type, fetch_and, old & value) \
    UPDATE(bits, type, fetch_or, old | value) UPDATE(bits, type, fetch_xor, old ^ value) \
    SWAP(bits, type, strong) SWAP(bits, type, weak)
ATOMICS(8, uint8_t) ATOMICS(16, uint16_t) ATOMICS(32, uint32_t) ATOMICS(64, uint64_t) ATOMICS(128, __uint128_t)
void __tsan_atomic_thread_fence(void) { LOCKED(acquire(FLUSH), release(FLUSH)); }

#define ALTERNATIVE(name, ...) #name "|"
void __tsan_init(void) {}

/* A function that orders threads in a way that is not known here would make sound accesses look like a race. */
__attribute__((constructor)) static void refuse_unknown_functions(void) {
    const char *names = 0;
    size_t size = 0;
    for (ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag; entry++) {
        if (entry->d_tag == DT_STRTAB) names = (char *)entry->d_un.d_ptr;
        if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
    regex_t of_threads, known;
    regcomp(&of_threads, OF_THREADS, REG_EXTENDED | REG_NOSUB);
    regcomp(&known, "^(" REGIONS(ALTERNATIVE) BARRIERS(ALTERNATIVE) ORDERINGS(ALTERNATIVE) HARMLESS ")$",
            REG_EXTENDED | REG_NOSUB);
    for (const char *name = names; name < names + size; name += strlen(name) + 1)
        if (!regexec(&of_threads, name, 0, 0, 0) && regexec(&known, name, 0, 0, 0)) give_up(name);
}
