/* Neckline for embedding: follows a test as its stages arrive, and says when local necking has begun.
 *
 * The library keeps no global state, reads no file but the model that it is given, writes none, and makes no
 * network request. No exception leaves it. A model may be shared between threads; a test is for one thread at a
 * time.
 *
 * Within a major version, functions and the layout of the structures stay as they are.
 */
#ifndef NECKLINE_H
#define NECKLINE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C */
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define NECKLINE_API __attribute__((visibility("default")))
#else
#define NECKLINE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NECKLINE_OK = 0,
  NECKLINE_BAD_ARGUMENT = 1,
  NECKLINE_BAD_INPUT = 2,
  NECKLINE_FAILED = 3
} neckline_status;

/* Where a call that fails leaves its cause. Every function also takes null for it. */
typedef struct {
  char message[512];
} neckline_error;

typedef struct neckline_model neckline_model;
typedef struct neckline_test neckline_test;

/* Strains are true, lengths are mm, and what is not known is NaN. */
typedef struct {
  /* Of the stage just pushed. The undeformed sheet is stage 0. */
  int64_t stage;
  /* The stage at which the neck was first seen, or -1. Once set, it and the onset's strains stay. */
  int64_t neck_stage;
  double onset_major, onset_minor;
  /* Near 0 well before the onset, a third at it, and near 1 in a full neck. */
  double score;
  /* Of the core, which is where the sheet thins fastest now. Its place is undeformed. */
  double major, minor;
  double core[3];
} neckline_state;

typedef enum {
  NECKLINE_TRACKING = 0,
  /* The place that thins fastest is out of sight, so no signal can come. */
  NECKLINE_BLIND = 1,
  /* From the signal until the crack, in sight or not. */
  NECKLINE_NECKED = 2,
  /* That place is lost or its strain has jumped, and the sheet around it rests. It is taken back if both end. */
  NECKLINE_CRACKED = 3
} neckline_phase;

/* The grid of the maps: node (column, row) is value row * width + column, and lies, undeformed, at
 * origin + column * step_x + row * step_y. */
typedef struct {
  int32_t width, height;
  double origin[3], step_x[3], step_y[3];
} neckline_grid;

NECKLINE_API const char* neckline_version(void);

/* `path` is a model of the method `network`, such as the shipped network.safetensors. */
NECKLINE_API neckline_status neckline_model_open(const char* path, neckline_model** model, neckline_error* error);
NECKLINE_API void neckline_model_close(neckline_model* model);

/* `undeformed` holds x, y and z of each of `points` material points. `threads` of 0 takes every core. The test
 * keeps its own copy of the model. A sheet that is a dome already, or whose size cannot be in mm, is bad input. */
NECKLINE_API neckline_status neckline_test_open(const neckline_model* model, const float* undeformed, size_t points,
                                                double thickness_mm, int threads, neckline_test** test,
                                                neckline_error* error);
NECKLINE_API void neckline_test_close(neckline_test* test);

/* The next stage: x, y and z of the same points, in the same order, with NaN, or zeros, for one that is lost. */
NECKLINE_API neckline_status neckline_test_push(neckline_test* test, const float* positions, size_t points,
                                                neckline_state* state, neckline_error* error);

/* Of the last stage. A test can crack without a neck, so a press should heed this as well as `neck_stage`. */
NECKLINE_API neckline_status neckline_test_phase(const neckline_test* test, neckline_phase* phase,
                                                 neckline_error* error);

NECKLINE_API neckline_status neckline_test_grid(const neckline_test* test, neckline_grid* grid,
                                                neckline_error* error);

/* For the last stage: the probability of a neck at each node, NaN off the specimen and beyond the network's window;
 * and 1 where it is a half or more, else 0. Either may be null. `nodes` must be the grid's width times its height.
 */
NECKLINE_API neckline_status neckline_test_maps(const neckline_test* test, float* probability, uint8_t* mask,
                                                size_t nodes, neckline_error* error);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
