// A tank is filled in five steps and drained in three, with a valve that may stick.
// The failure lies eight rounds deep, so its condition travels back through both loops.
int main(void) {
  int level = 0;
  for (int i = 0; i < 5; i++) {
    level += 4;
  }
  int stuck = __VERIFIER_nondet_int();
  for (int j = 0; j < 3; j++) {
    if (j == stuck) level -= 1;
    else level -= 6;
  }
  assert(level <= 5);
  return 0;
}
