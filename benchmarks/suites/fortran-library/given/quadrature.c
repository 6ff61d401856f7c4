/* A quadrature rule for a function that carries a context. It may be called from within that function. */
static long uses;

/* How many times `quadrature` has been called. */
long quadrature_uses(void) { return uses; }

double quadrature(double (*f)(double x, void *context), void *context, double a, double b, int panels) {
    const double h = (b - a) / panels, offset = 0.28867513459481287 * h;
    double sum = 0;
    uses++;
    for (int i = 0; i < panels; i++) {
        const double middle = a + (i + 0.5) * h;
        sum += f(middle - offset, context);
        sum += f(middle + offset, context);
    }
    return sum * h / 2;
}
