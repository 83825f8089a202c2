#define MAX(a, b) ((a) > (b) ? (a) : (b))
#if defined(MAX) && 1 << 2
typedef struct point { char x; long y[2]; } point;
#endif
enum { A, B = 4 };
point g = { .y = { 1, B }, .x = 'a' };
int f(point *p, unsigned n) { return n ? f(p, n - 1) + p->y[n % 2] : sizeof *p; }
int main(void) {
  double d = 1.5; int *q = malloc(2 * sizeof(int));
again:
  switch (*q = MAX(f(&g, 2), (int)d)) { case A: goto again; default: d /= 2; }
  assert(q[0] >> 1 != 7);
}
