// The C functions for a test in progress.

#include <algorithm>
#include <cstring>

#include "apps/api/guard.h"
#include "engine/cpu/cpu_backend.h"
#include "forming/methods/network/follower.h"

using namespace neckline;
using api::given;
using api::guarded;

// NOLINTBEGIN(readability-identifier-naming): the C header's names
struct neckline_model {
  nn::Model stored;
};

struct neckline_test {
  // NOLINTEND(readability-identifier-naming)
  neckline_test(const nn::Model& stored, std::vector<io::Point> undeformed, double thickness_mm, int threads)
      : reference(std::move(undeformed)),
        pool(threads),
        backend(pool),
        model(backend, stored, forming::kRateRecipe),
        live(model, reference, thickness_mm) {}

  std::vector<io::Point> reference;
  ThreadPool pool;
  engine::CpuBackend backend;
  forming::LoadedModel model;
  forming::Follower live;
};

namespace {

std::vector<io::Point> points_of(const float& coordinates, std::size_t count) {
  if (count == 0 || count > io::kMostPoints)
    throw UsageError(text("there must be 1 to {} points", io::kMostPoints));
  std::vector<io::Point> points(count);
  std::memcpy(points.data(), &coordinates, count * sizeof(io::Point));
  return points;
}

}  // namespace

const char* neckline_version() { return NECKLINE_VERSION; }

neckline_status neckline_model_open(const char* path, neckline_model** model, neckline_error* error) {
  return guarded(error, [&] {
    given(model, "model") = nullptr;
    nn::Model stored = forming::read_model(&given(path, "path"));
    if (stored.recipe != forming::kRateRecipe.name)
      throw InputError(text("{}: is not a model of the method `network`", path));
    *model = new neckline_model{std::move(stored)};
  });
}

void neckline_model_close(neckline_model* model) { delete model; }

neckline_status neckline_test_open(const neckline_model* model, const float* undeformed, size_t points,
                                   double thickness_mm, int threads, neckline_test** test, neckline_error* error) {
  return guarded(error, [&] {
    given(test, "test") = nullptr;
    if (threads < 0 || threads > 1024) throw UsageError("there must be 0 to 1024 threads");
    *test = new neckline_test(given(model, "model").stored, points_of(given(undeformed, "undeformed"), points),
                              thickness_mm, threads);
  });
}

void neckline_test_close(neckline_test* test) { delete test; }

neckline_status neckline_test_push(neckline_test* test, const float* positions, size_t points,
                                   neckline_state* state, neckline_error* error) {
  return guarded(error, [&] {
    if (points != given(test, "test").reference.size())
      throw UsageError(text("the test has {} points, not {}", test->reference.size(), points));
    neckline_state& answer = given(state, "state");
    io::Stage stage{.position = points_of(given(positions, "positions"), points)};
    io::lose_points_at_origin(stage.position, test->reference);
    const forming::LiveState& now = test->live.push(stage);
    answer = {now.stage, now.neck_stage, now.onset_major, now.onset_minor,
              now.score, now.major,      now.minor,       {now.core_mm[0], now.core_mm[1], now.core_mm[2]}};
  });
}

neckline_status neckline_test_phase(const neckline_test* test, neckline_phase* phase, neckline_error* error) {
  return guarded(error, [&] {
    constexpr std::array kPhases{NECKLINE_TRACKING, NECKLINE_BLIND, NECKLINE_NECKED, NECKLINE_CRACKED};
    given(phase, "phase") = kPhases.at(static_cast<std::size_t>(given(test, "test").live.state().phase));
  });
}

neckline_status neckline_test_grid(const neckline_test* test, neckline_grid* grid, neckline_error* error) {
  return guarded(error, [&] {
    const forming::MaterialGrid& own = given(test, "test").live.grid();
    given(grid, "grid") = {.width = own.width(), .height = own.height()};
    std::ranges::copy(own.position_of({}), grid->origin);
    std::ranges::copy(own.offset_of({1, 0}), grid->step_x);
    std::ranges::copy(own.offset_of({0, 1}), grid->step_y);
  });
}

neckline_status neckline_test_maps(const neckline_test* test, float* probability, uint8_t* mask, size_t nodes,
                                   neckline_error* error) {
  return guarded(error, [&] {
    const std::vector<float> values = given(test, "test").live.probability().values;
    if (nodes != values.size()) throw UsageError(text("the grid has {} nodes, not {}", values.size(), nodes));
    if (probability != nullptr) std::ranges::copy(values, probability);
    if (mask != nullptr) std::ranges::transform(values, mask, [](float value) { return value >= 0.5F ? 1 : 0; });
  });
}
