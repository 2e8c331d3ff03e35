/* Neckline for embedding: evaluates a finished specimen or campaign as the program does, or follows a test as its
 * stages arrive and says when local necking has begun.
 *
 * The library prints nothing, writes only to an output folder that it is given, and makes no network request. No
 * exception leaves it. Evaluations may run side by side, and models and results may be shared between threads; a
 * test is for one thread at a time. All text, paths too, is UTF-8.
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
  NECKLINE_FAILED = 3,
  /* The caller's progress function asked to stop. */
  NECKLINE_STOPPED = 4
} neckline_status;

/* Where a call that fails leaves its cause. Every function also takes null for it. */
typedef struct {
  char message[512];
} neckline_error;

typedef struct neckline_model neckline_model;
typedef struct neckline_test neckline_test;

/* Strains are true, lengths are mm, and what is not known is NaN. */
typedef struct {
  /* The number of the stage just pushed. The undeformed sheet is stage 0. */
  int64_t stage;
  /* The stage at which the neck was first seen, or -1. Once set, it and the onset's strains do not change. */
  int64_t neck_stage;
  double onset_major, onset_minor;
  /* Near 0 well before the onset, a third at it, and near 1 in a full neck. */
  double score;
  /* The strains and the undeformed position of the core, which is where the sheet thins fastest now. */
  double major, minor;
  double core[3];
} neckline_state;

typedef enum {
  NECKLINE_TRACKING = 0,
  /* The place that thins fastest is out of sight, so no signal can come. */
  NECKLINE_BLIND = 1,
  /* From the signal until the crack, whether the neck is visible or not. */
  NECKLINE_NECKED = 2,
  /* That place is lost or its strain has jumped, and the sheet around it has stopped straining. The phase is taken
   * back if the place is measured again and the sheet strains again. */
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

/* The last stage's phase. A test can crack without a neck, so a press should check this and `neck_stage`. */
NECKLINE_API neckline_status neckline_test_phase(const neckline_test* test, neckline_phase* phase,
                                                 neckline_error* error);

NECKLINE_API neckline_status neckline_test_grid(const neckline_test* test, neckline_grid* grid,
                                                neckline_error* error);

/* For the last stage: the probability of a neck at each node, NaN off the specimen and beyond the network's window;
 * and 1 where it is a half or more, else 0. Either may be null. `nodes` must be the grid's width times its height.
 */
NECKLINE_API neckline_status neckline_test_maps(const neckline_test* test, float* probability, uint8_t* mask,
                                                size_t nodes, neckline_error* error);

/* One quantity of a specimen in memory. NaN marks a lost point. */
typedef struct {
  /* What a table's column would be headed: "x [mm]", "u [px]", "major [true]", "time [s]", "travel [mm]". */
  const char* heading;
  /* [stages][height][width], or [height][width] if all stages share them. Time and travel are [stages]. */
  const double* values;
  size_t count;
} neckline_column;

/* Scattered points are one row. Without x and y, the points are pixels. */
typedef struct {
  /* In a campaign, GEOMETRY-REPEAT. */
  const char* name;
  size_t stages, height, width;
  const neckline_column* columns;
  size_t column_count;
} neckline_specimen;

/* Unused members must be zero. None of the data is needed once the call has returned. */
typedef struct {
  /* Either a path as the program takes it, or specimens in memory. */
  const char* path;
  const neckline_specimen* specimens;
  size_t specimen_count;
  /* The subcommand's flags without their two dashes: "thickness=1.2", "methods=paper", "output=FOLDER". */
  const char* const* settings;
  size_t setting_count;
  /* Is called often with the share done, from any thread but one at a time. If it returns non-zero, work stops. */
  int (*progress)(double done, void* data);
  void* progress_data;
} neckline_request;

/* Texts and arrays, by name. */
typedef struct neckline_result neckline_result;

/* The last axis runs fastest. */
typedef struct {
  const float* values;
  size_t axes, shape[4];
} neckline_array;

/* `neckline flc` and `neckline onset`. They fail if no specimen can be evaluated.
 *   texts:  "result.json", "flc.csv", "specimens.csv", "flc.svg", "summary", and "warnings" with a line per fault
 *   arrays: "curve", the certified one, and "curve/METHOD" [geometry][minor, major]. They include the specimens
 *           that cracked without a neck. "summary" names their gaps */
NECKLINE_API neckline_status neckline_flc(const neckline_request* request, neckline_result** result,
                                          neckline_error* error);
NECKLINE_API neckline_status neckline_onset(const neckline_request* request, neckline_result** result,
                                            neckline_error* error);

/* One specimen's true strains on the undeformed grid, from stage 0 to the last before the crack, with the settings
 * of `onset`. It needs no thickness.
 *   texts:  "fields.json", with the grid, the times, the punch travel and what was assumed
 *   arrays: "major" and "minor" [stage][row][column], NaN off the specimen;
 *           "position" [stage][row][column][x, y, z] of the deformed sheet, NaN also where a point is lost */
NECKLINE_API neckline_status neckline_fields(const neckline_request* request, neckline_result** result,
                                             neckline_error* error);

/* What a network sees and answers over the last 6 mm of travel, in its own window around the neck. The settings are
 * those of `onset`, and must have "methods=paper" or "methods=network".
 *   arrays: "stage", "travel" and "label" [frame]; the weak label is 0 (homogeneous), 1 (necked) or NaN;
 *           "image" [frame][row][column][3]; "embedding" [frame][axis];
 *           "mask", "probability", "smoothed_probability" and "grad_cam" [frame][row][column] */
NECKLINE_API neckline_status neckline_frames(const neckline_request* request, neckline_result** result,
                                             neckline_error* error);

/* The published PCA and Student-t mixture on embeddings [frame][axis] of your own: 10 to 1,000,000 frames, and up
 * to 4,096 axes. `time` is each frame's place in its own test, from 0 for the first frame to 1 for the last.
 *   arrays: "memberships" [frame][homogeneous, transition, necking];
 *           "components" [frame][component] and "explained" [component], of those that the mixture uses */
NECKLINE_API neckline_status neckline_cluster(const double* embeddings, size_t frames, size_t axes,
                                              const double* time, neckline_result** result, neckline_error* error);

/* The same as `paper` does by default: the embeddings are averaged over `travel` [frame], in mm, and each test
 * passes through the phases in order. A new test begins wherever the travel falls. arrays: those of
 * neckline_cluster, and "own_memberships", of each frame by itself */
NECKLINE_API neckline_status neckline_cluster_in_order(const double* embeddings, size_t frames, size_t axes,
                                                       const double* travel, neckline_result** result,
                                                       neckline_error* error);

/* `neckline check`, which needs the setting "curve=RESULT". A part in memory is one specimen. It has one stage,
 * unless its history is given. For a mesh, a second specimen holds x, y and z of the nodes, and the part has the
 * columns "node idx 1" to "node idx 4", which count from 0. A part that does not pass is no failure of the call:
 * read "verdict" in check.json.
 *   texts:  "check.json", "summary", and "ids" with a line per point
 *   arrays: "points" [point][major, minor, margin, class]; 0 is safe, 1 marginal, 2 over, 3 unchecked */
NECKLINE_API neckline_status neckline_check(const neckline_request* request, neckline_result** result,
                                            neckline_error* error);

/* What these two give lives as long as the result. */
NECKLINE_API neckline_status neckline_result_text(const neckline_result* result, const char* name,
                                                  const char** content, neckline_error* error);
NECKLINE_API neckline_status neckline_result_array(const neckline_result* result, const char* name,
                                                   neckline_array* array, neckline_error* error);
NECKLINE_API void neckline_result_close(neckline_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
