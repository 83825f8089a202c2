// A worker gives its lock back whenever it has to try
// again. Does it hold the lock after the loop?
int main(void) {
  int locked = 0;
  unsigned seen = __VERIFIER_nondet_uint();
  unsigned version = seen + 1;
  while (seen != version) {
    assert(locked == 0);
    locked = 1;
    seen = version;
    if (__VERIFIER_nondet_int()) {
      locked = 0;
      version++;
    }
  }
  assert(locked == 1);
  return 0;
}
