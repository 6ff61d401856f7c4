/* Named series of numbers, kept in the order of their first insertion. */
#include <stdlib.h>
#include <string.h>

struct series {
    char *name;
    size_t length;
    double *values;
};

struct registry {
    size_t size;
    struct series items[64];
};

static int live;

/* How many registries have been made and not freed. */
int registry_live(void) { return live; }

struct registry *registry_new(void) {
    live++;
    return calloc(1, sizeof(struct registry));
}

void registry_free(struct registry *r) {
    for (size_t i = 0; i < r->size; i++) {
        free(r->items[i].name);
        free(r->items[i].values);
    }
    free(r);
    live--;
}

/* The series at a position from 0, or NULL past the end. The registry owns it. */
struct series *registry_at(struct registry *r, size_t position) {
    return position < r->size ? &r->items[position] : NULL;
}

/* The series of that name, or NULL. The registry owns it. */
struct series *registry_find(struct registry *r, const char *name) {
    for (size_t i = 0; i < r->size; i++)
        if (strcmp(r->items[i].name, name) == 0) return &r->items[i];
    return NULL;
}

/* Stores a copy of the values, in place of any of the same name. There is room for 64 names. */
void registry_put(struct registry *r, const char *name, const double *values, size_t length) {
    struct series *s = registry_find(r, name);
    if (!s) {
        s = &r->items[r->size++];
        s->name = strcpy(malloc(strlen(name) + 1), name);
    }
    free(s->values);
    s->values = length ? memcpy(malloc(length * sizeof *values), values, length * sizeof *values) : NULL;
    s->length = length;
}
