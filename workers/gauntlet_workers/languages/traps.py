"""The run-time part of the `checked` profile, which must hold in the answer's own code and nowhere else.

A floating-point trap is a state of the processor, so it would also stop a driver that makes an infinity on purpose, and
LAPACK, which divides by zero to see what happens. Every procedure is therefore compiled with a hook at its entry and
its return, and the hooks switch the traps. They know the answer by its address: it is linked between two marks.
"""

BEFORE_ANSWER, AFTER_ANSWER = "gauntlet_traps.c", "gauntlet_end.c"
HOOKED = ("-finstrument-functions", "-fno-reorder-functions", "-fno-function-sections", "-fno-lto")
LINKED = ("-Wl,--wrap=malloc",)

_TRAPS = """\
#define _GNU_SOURCE
#include <fenv.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#define TRAPS (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)
#define CROSSINGS 4096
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

/* The compiler poisons variables, but not what is allocated. This word is a NaN as a real of either size. */
void *__wrap_malloc(size_t bytes) {
    uint32_t *words = __real_malloc(bytes);
    size_t poisoned = words && in_answer ? (bytes < POISONED_BYTES ? bytes : POISONED_BYTES) / 4 : 0;
    for (size_t word = 0; word < poisoned; word++) words[word] = 0xFFF7FFFF;
    return words;
}

/* LAPACK's test of whether it may compute with infinities. Told no, it takes its other paths. */
__attribute__((weak)) int ieeeck_(void) { return 0; }
"""

SOURCES = {BEFORE_ANSWER: _TRAPS, AFTER_ANSWER: "void gauntlet_answer_ends(void) {}\n"}


def compiling() -> list[list[str]]:
    """Without a job's flags, which must not reorder or hook these."""
    return [["gfortran", "-c", "-O1", "-fno-inline", "-pipe", name, "-o", f"{name}.o"] for name in SOURCES]
