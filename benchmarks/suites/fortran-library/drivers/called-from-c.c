#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct peak {
    int16_t row, column;
    double height;
    bool unique;
};

int FindPeak(const float *cells, int rows, int columns, size_t stride, const bool *mask, struct peak *best,
             char *label, size_t capacity);

int main(void) {
    static float cells[400];
    static bool mask[400];
    struct peak best = {-1, -1, 99.5, false};
    char label[12];
    int rows, columns, stride, masked, capacity, flag;

    if (scanf("%d %d %d %d %d", &rows, &columns, &stride, &masked, &capacity) != 5) return 1;
    for (int i = 0; i < rows * stride; i++)
        if (scanf("%f", &cells[i]) != 1) return 1;
    for (int i = 0; masked && i < rows * columns; i++) {
        if (scanf("%d", &flag) != 1) return 1;
        mask[i] = flag;
    }
    memset(label, '#', sizeof label);
    int count = FindPeak(cells, rows, columns, stride, masked ? mask : NULL, &best, label, capacity);
    printf("%d %d %d %.17g %d <", count, best.row, best.column, best.height, best.unique);
    /* The string and its terminator, and then whatever lies past the capacity. */
    for (int i = 0; i < capacity; i++) {
        putchar(label[i] ? label[i] : '$');
        if (!label[i]) break;
    }
    printf("> <%.*s>\n", (int)sizeof label - capacity, label + capacity);
    return 0;
}
