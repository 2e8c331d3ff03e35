#pragma once

// The C interface with ownership and exceptions. It is all inline, so it works with any C++20 compiler and library.

#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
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

/// Either a path, or specimens in memory.
struct Request {
  std::string path{};
  std::vector<neckline_specimen> specimens{};
  /// Such as "thickness=1.2".
  std::vector<std::string> settings{};
  /// An exception from this function stops the call, and is passed on.
  std::function<void(double done)> progress{};
};

/// neckline.h lists the names of its texts and arrays, which live as long as it does.
class Result {
 public:
  Result(decltype(neckline_flc) function, const Request& request) {
    std::vector<const char*> settings;
    settings.reserve(request.settings.size());
    for (const std::string& setting : request.settings) settings.push_back(setting.c_str());
    Listener listener{request, nullptr};
    const neckline_request plain{.path = request.path.empty() ? nullptr : request.path.c_str(),
                                 .specimens = request.specimens.data(),
                                 .specimen_count = request.specimens.size(),
                                 .settings = settings.data(),
                                 .setting_count = settings.size(),
                                 .progress = request.progress ? &Listener::hear : nullptr,
                                 .progress_data = &listener};
    neckline_result* made = nullptr;
    neckline_error error{};
    const neckline_status status = function(&plain, &made, &error);
    handle_.reset(made);
    if (listener.thrown) std::rethrow_exception(listener.thrown);
    if (status != NECKLINE_OK) throw Failure(status, error.message);
  }

  [[nodiscard]] std::string_view text(const std::string& name) const {
    const char* content = "";
    call(neckline_result_text, handle_.get(), name.c_str(), &content);
    return content;
  }

  struct Array {
    std::span<const float> values;
    std::vector<std::size_t> shape;
  };
  [[nodiscard]] Array array(const std::string& name) const {
    neckline_array plain{};
    call(neckline_result_array, handle_.get(), name.c_str(), &plain);
    std::size_t count = 1;
    for (std::size_t axis = 0; axis < plain.axes; ++axis) count *= plain.shape[axis];
    return {{plain.values, count}, {plain.shape, plain.shape + plain.axes}};
  }

 private:
  struct Listener {
    const Request& request;
    std::exception_ptr thrown;

    static int hear(double done, void* data) noexcept {
      Listener& listener = *static_cast<Listener*>(data);
      try {
        listener.request.progress(done);
      } catch (...) {
        listener.thrown = std::current_exception();
      }
      return listener.thrown ? 1 : 0;
    }
  };

  std::unique_ptr<neckline_result, void (*)(neckline_result*)> handle_{nullptr, neckline_result_close};
};

inline Result flc(const Request& request) { return {neckline_flc, request}; }
inline Result onset(const Request& request) { return {neckline_onset, request}; }
inline Result fields(const Request& request) { return {neckline_fields, request}; }
inline Result check(const Request& request) { return {neckline_check, request}; }
inline Result frames(const Request& request) { return {neckline_frames, request}; }

}  // namespace neckline::api
