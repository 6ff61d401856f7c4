/* Gathers the static variables in which gfortran keeps the lengths of strings, for races.c to pass over. */
SECTIONS { .lengths : { gauntlet_lengths = .; *(.bss.slen.*) gauntlet_lengths_end = .; } } INSERT BEFORE .bss;
