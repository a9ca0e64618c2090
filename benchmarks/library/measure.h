/* What the benchmark programs share. Each prints lines of "name value" for report.py. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { REPEATS = 7 };

static inline double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* A name may come several times. The report takes the median. */
static inline void report(const char* name, double value) {
  printf("%s %.4f\n", name, value);
}

#define TIME(name, statement)       \
  do {                              \
    double start = now_ms();        \
    statement;                      \
    report(name, now_ms() - start); \
  } while (0)

static inline void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "benchmark failed: %s\n", what);
  exit(1);
}
