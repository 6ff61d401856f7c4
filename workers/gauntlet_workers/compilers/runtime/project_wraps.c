/* What stands between a project's code and the libraries' ways out of the process. See project_hooks.c. */
#include <unistd.h>

int gauntlet_inside(void), gauntlet_testing(void), gauntlet_may(const char *, const char *);
extern __thread int gauntlet_opening;
#define OWN __attribute__((weak, visibility("hidden")))

static void require(const char *what, const char *name) {
    if (gauntlet_inside() && !gauntlet_may(what, name)) _exit(1);
}

#define ARGUMENTS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h
#define X(name, what) \
    long __real_##name(ARGUMENTS); \
    OWN long __wrap_##name(ARGUMENTS) { return require("call ", #what), __real_##name(a, b, c, d, e, f, g, h); }
X(system, command) X(popen, command) X(fork, command) X(posix_spawn, command) X(execv, command) X(execvp, command)
X(_gfortran_execute_command_line_i4, command) X(_gfortran_execute_command_line_i8, command)
X(_gfortran_system, command) X(_gfortran_system_sub, command)
X(_gfortran_rename_i4, rename) X(_gfortran_rename_i4_sub, rename) X(_gfortran_rename_i8, rename)
X(_gfortran_rename_i8_sub, rename) X(_gfortran_unlink, unlink) X(_gfortran_unlink_i4_sub, unlink)
X(_gfortran_unlink_i8_sub, unlink) X(_gfortran_link_i4, link) X(_gfortran_link_i4_sub, link) X(_gfortran_link_i8, link)
X(_gfortran_link_i8_sub, link) X(_gfortran_symlnk_i4, link) X(_gfortran_symlnk_i4_sub, link)
X(_gfortran_symlnk_i8, link) X(_gfortran_symlnk_i8_sub, link) X(_gfortran_chdir_i4, chdir)
X(_gfortran_chdir_i4_sub, chdir) X(_gfortran_chdir_i8, chdir) X(_gfortran_chdir_i8_sub, chdir)
X(_gfortran_chmod_func, chmod) X(_gfortran_chmod_i4_sub, chmod) X(_gfortran_chmod_i8_sub, chmod)
X(_gfortran_kill, kill) X(_gfortran_kill_sub, kill) X(_gfortran_perror_sub, perror) X(_gfortran_fseek_sub, fseek)
#define SIZES(name) X(_gfortran_##name, name) X(_gfortran_##name##_i1_sub, name) X(_gfortran_##name##_i2_sub, name) \
    X(_gfortran_##name##_i4_sub, name) X(_gfortran_##name##_i8_sub, name)
SIZES(fget) SIZES(fgetc) SIZES(fput) SIZES(fputc)

/* The start of the parameters of every I/O statement. Units -1 and -2 are strings. */
typedef struct { int flags, unit; } statement;
static int is_external(statement *io) { return io->unit != -1 && io->unit != -2; }

#define IO(name, opens) \
    void __real__gfortran_st_##name(statement *); \
    OWN void __wrap__gfortran_st_##name(statement *io) { \
        if (is_external(io) || opens) require("unit", ""); \
        gauntlet_opening = opens, __real__gfortran_st_##name(io), gauntlet_opening = 0; \
    }
IO(open, 1) IO(close, 0) IO(read, 0) IO(rewind, 0) IO(backspace, 0) IO(endfile, 0)

/* An answer may print, but the tests do not see it: it goes to a unit that leads past them. */
void __real__gfortran_st_write(statement *);
OWN void __wrap__gfortran_st_write(statement *io) {
    if (gauntlet_inside() && gauntlet_testing() && is_external(io))
        if (!gauntlet_may(io->unit == 0 || io->unit == 6 ? "print" : "write", "")) io->unit = 2147483000;
    __real__gfortran_st_write(io);
}
