/* The run-time part of the `checked` profile, which must hold in the answer's own code and nowhere else.

   A floating-point trap is a state of the processor, so it would also stop a driver that makes an infinity on purpose,
   and LAPACK, which divides by zero to see what happens. Every procedure is therefore compiled with a hook at its entry
   and its return, and the hooks switch the traps. They know the answer by its address: it is linked between this file
   and traps_end.c. */
#define _GNU_SOURCE
#include <fenv.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#define TRAPS (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)
#define CROSSINGS 4096
#define LARGE_ARRAYS 256
#define POISONED_BYTES (1 << 20) /* of each allocation: more would use up memory that the answer never touches */

void gauntlet_answer_begins(void) {}
void gauntlet_answer_ends(void);
void *__real_malloc(size_t);

static __thread int in_answer, crossings, cannot_trap;
static __thread long depth; /* of calls since the last crossing into the answer or out of it */
static __thread struct { long depth; int traps; } before[CROSSINGS];

/* Most Arm processors cannot trap. They still note an exception, which is then acted on late. */
__attribute__((destructor)) static void act_on_flags(void) {
    if (in_answer && cannot_trap && fetestexcept(TRAPS)) raise(SIGFPE);
}

static void cross(int traps) {
    act_on_flags();
    in_answer = !in_answer;
    fedisableexcept(TRAPS);
    if (in_answer) feclearexcept(TRAPS);
    if (traps && feenableexcept(traps) == -1) cannot_trap = 1;
}

void __cyg_profile_func_enter(void *procedure, void *caller) {
    uintptr_t address = (uintptr_t)procedure;
    int own = address > (uintptr_t)gauntlet_answer_begins && address < (uintptr_t)gauntlet_answer_ends;
    if (own != in_answer && crossings < CROSSINGS) {
        before[crossings].depth = depth;
        before[crossings++].traps = fegetexcept();
        depth = 0;
        cross(own ? TRAPS : 0);
    }
    depth++;
}

void __cyg_profile_func_exit(void *procedure, void *caller) {
    if (--depth == 0 && crossings) {
        depth = before[--crossings].depth;
        cross(before[crossings].traps);
    }
}

/* This word is a NaN as a real of either size. */
static void poison(uint32_t *words, size_t bytes) {
    for (size_t word = 0; word < (bytes < POISONED_BYTES ? bytes : POISONED_BYTES) / 4; word++) words[word] = 0xFFF7FFFF;
}

/* The compiler poisons variables, but not what is allocated. */
void *__wrap_malloc(size_t bytes) {
    void *block = __real_malloc(bytes);
    if (block && in_answer) poison(block, bytes);
    return block;
}

/* For a static array that is too large for the compiler to poison. Only the first call for each does anything. */
void gauntlet_poison_(void **array) {
    static void *done[LARGE_ARRAYS];
    for (int at = 0; at < LARGE_ARRAYS && done[at] != *array; at++)
        if (__sync_bool_compare_and_swap(&done[at], 0, *array)) return poison(*array, POISONED_BYTES);
}

/* LAPACK's test of whether it may compute with infinities. Told no, it takes its other paths. */
__attribute__((weak)) int ieeeck_(void) { return 0; }
