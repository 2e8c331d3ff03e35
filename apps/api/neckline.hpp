#pragma once

// The C interface with ownership and exceptions. It is all inline, so it works with any C++20 compiler and library.

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "neckline.h"

namespace neckline::api {

struct Failure : std::runtime_error {
  Failure(neckline_status code, const char* message) : std::runtime_error(message), status(code) {}
  neckline_status status;
};

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  neckline_error error{};
  if (const neckline_status status = function(arguments..., &error); status != NECKLINE_OK)
    throw Failure(status, error.message);
}

class Model {
 public:
  explicit Model(const std::string& path) {
    neckline_model* opened = nullptr;
    call(neckline_model_open, path.c_str(), &opened);
    handle_.reset(opened);
  }

 private:
  friend class Test;
  std::unique_ptr<neckline_model, void (*)(neckline_model*)> handle_{nullptr, neckline_model_close};
};

/// Positions are x, y and z of each point in turn.
class Test {
 public:
  Test(const Model& model, std::span<const float> undeformed, double thickness_mm, int threads = 0) {
    neckline_test* opened = nullptr;
    call(neckline_test_open, model.handle_.get(), undeformed.data(), points_in(undeformed), thickness_mm, threads,
         &opened);
    handle_.reset(opened);
    call(neckline_test_grid, opened, &grid_);
  }

  neckline_state push(std::span<const float> positions) {
    neckline_state state{};
    call(neckline_test_push, handle_.get(), positions.data(), points_in(positions), &state);
    return state;
  }

  [[nodiscard]] neckline_phase phase() const {
    neckline_phase now = NECKLINE_TRACKING;
    call(neckline_test_phase, handle_.get(), &now);
    return now;
  }

  [[nodiscard]] const neckline_grid& grid() const { return grid_; }

  struct Maps {
    std::vector<float> probability;
    std::vector<std::uint8_t> mask;
  };
  [[nodiscard]] Maps maps() const {
    const std::size_t nodes = static_cast<std::size_t>(grid_.width) * grid_.height;
    Maps result{std::vector<float>(nodes), std::vector<std::uint8_t>(nodes)};
    call(neckline_test_maps, handle_.get(), result.probability.data(), result.mask.data(), nodes);
    return result;
  }

 private:
  static std::size_t points_in(std::span<const float> positions) {
    if (positions.size() % 3 != 0) throw Failure(NECKLINE_BAD_ARGUMENT, "each point needs x, y and z");
    return positions.size() / 3;
  }

  std::unique_ptr<neckline_test, void (*)(neckline_test*)> handle_{nullptr, neckline_test_close};
  neckline_grid grid_{};
};

}  // namespace neckline::api
