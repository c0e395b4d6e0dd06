// What the tests share.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zoctree.h>

#define PI 3.14159265358979323846

#define CHECK(truth)                                                                              \
  do {                                                                                            \
    if (!(truth)) {                                                                               \
      fprintf(stderr, "%s:%d: %s\nmessage: %s\n", __FILE__, __LINE__, #truth, zoctree_message()); \
      exit(1);                                                                                    \
    }                                                                                             \
  } while (0)

#define OK(call) CHECK((call) == ZOCTREE_OK)
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(zoctree_message(), words))

#define VECTOR(...) ((const double[]){__VA_ARGS__})
// A table of the doubles that follow its number of columns.
#define TABLE(columns, ...) \
  zoctree_f64(VECTOR(__VA_ARGS__), sizeof VECTOR(__VA_ARGS__) / sizeof(double) / (columns), columns)

// Whether an array holds exactly these values in that member. It is freed.
#define HOLDS(array, member, ...)                                              \
  do {                                                                         \
    const double expected[] = {__VA_ARGS__};                                   \
    CHECK((array).rows * (array).columns == sizeof expected / sizeof(double)); \
    for (size_t at = 0; at < (array).rows * (array).columns; at++)             \
      CHECK((array).data.member[at] == expected[at]);                          \
    zoctree_array_free(&(array));                                              \
  } while (0)

static inline double* random_values(size_t count) {
  double* values = malloc(count * sizeof(double));
  for (size_t at = 0; at < count; at++) values[at] = rand() / (RAND_MAX + 1.0);
  return values;
}

static inline void begin(void) {
  if (getenv("UNDER_VALGRIND")) zoctree_limit_simd_to_baseline();
}

// Ends the pool's threads, so that all that they hold is freed.
static inline int finish(void) { return zoctree_set_threads(0); }

#endif
