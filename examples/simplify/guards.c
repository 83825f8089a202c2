if (p != NULL && p->len > 0 && !(p == NULL || p->len < 4) && !(flags & O_EXCL)) {
