#define N 3
int main(void) {
  int i = 0, a[N];
  while (i < N) a[i++] = 1;
  assert(i == N);
}
i <= N && a[0] == 1