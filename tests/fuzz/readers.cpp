// libFuzzer's entry into every parser of our own. The input's first byte picks the format, and a form feed parts
// two files. Anything but a result or an `InputError` is a fault.

#include <fstream>
#include <numeric>
#include <random>

#include "engine/base/error.h"
#include "forming/part/part.h"
#include "io/history.h"
#include "io/open_source.h"
#include "io/stage_feed.h"
#include "io/stage_labels.h"
#include "nn/model_file.h"

namespace {

using namespace neckline;

void write(const io::Path& file, std::string_view content) { std::ofstream(file, std::ios::binary) << content; }

void read_all(const io::Path& path, const io::Settings& settings) {
  const auto source = io::open_source(path, settings);
  for (int stage = 0; stage < std::min(source->recording().stages, 3); ++stage) {
    if (source->read(stage).position.size() != source->recording().reference.size()) std::abort();
  }
}

/// Gives each of `names` the next part of `content`, while there is one.
void write_parts(const io::Path& folder, std::initializer_list<const char*> names, std::string_view content) {
  for (const char* name : names) {
    const std::size_t end = content.find('\f');
    write(folder / name, content.substr(0, end));
    if (end == std::string_view::npos) return;
    content.remove_prefix(end + 1);
  }
}

void follow_all(const io::Path& folder) {
  io::StageFeed feed(folder, {});
  while (const std::optional<io::StageFeed::Arrival> arrival = feed.next(true)) {
    const bool is_stage = arrival->error.empty() && !arrival->left_out;
    if (is_stage && arrival->stage.position.size() != feed.recording().reference.size()) std::abort();
  }
}

/// Every point must be in one class, and every corner in the mesh.
void check_all(const io::Path& path, const io::PartOptions& options) {
  forming::CheckLimits limits;
  limits.set_curve({{"", 0.4, -0.2}, {"", 0.2, 0}, {"", 0.3, 0.3}});
  const forming::Part part = check_part(*forming::open_part(path, options), limits, options);
  if (std::reduce(part.classes.begin(), part.classes.end()) != std::ssize(part.points)) std::abort();
  for (const forming::Part::Point& point : part.points) {
    if (std::ranges::max(point.corners) >= std::ssize(part.nodes)) std::abort();
    if (point.safety == forming::Safety::safe && !(point.margin > 0)) std::abort();
  }
}

void try_part(char format, std::string_view content, const io::Path& folder) {
  if (format == 'P') write_parts(folder, {"a.csv"}, content);
  if (format == 'T') write_parts(folder, {"1.csv", "2.csv", "3.csv"}, content);
  if (format == 'A')
    write_parts(folder, {"1_ElementData.csv", "1_NodeData.csv", "2_ElementData.csv", "2_NodeData.csv"}, content);
  if (format == 'R') write_parts(folder, {"1.rpt", "2.rpt"}, content);
  if (format == 'D') write_parts(folder, {"1.dynain", "2.dynain", "3.dynain"}, content);
  if (format == 'V') write_parts(folder, {"1.vtk", "2.vtk", "3.vtk"}, content);
  check_all(format == 'P' ? folder / "a.csv" : folder, {});
}

void try_reading(char format, std::string_view content, const io::Path& folder) {
  if (std::string_view("tigf").find(format) != std::string_view::npos) {
    write_parts(folder, {"0.csv", "1.csv", "2.csv", "line.csv"}, content);
    if (format == 't') read_all(folder, {});
    if (format == 'i' || format == 'g')
      read_all(folder, {.displacements = format == 'i' ? io::kSteps : io::kStepsOnGrid});
    if (format == 'f') follow_all(folder);
  } else if (std::string_view("PTARDV").find(format) != std::string_view::npos) {
    try_part(format, content, folder);
  } else if (format == 'x') {
    write_parts(folder,
                {"0_X[mm].csv", "0_Y[mm].csv", "0_U[mm].csv", "0_V[mm].csv", "1_X[mm].csv", "1_Y[mm].csv",
                 "1_U[mm].csv", "1_V[mm].csv"},
                content);
    read_all(folder, {});
  } else if (format == 'h') {
    write(folder / "a.csv", content);
    io::read_history(folder / "a.csv", {});
  } else if (format == 'l') {
    write(folder / "a.csv", content);
    io::read_labels(folder / "a.csv");
  } else if (format == 'n' || format == 's') {
    const io::Path file = folder / (format == 'n' ? "a.npy" : "a.nkseq");
    write(file, content);
    read_all(file, {.strain = "true"});
  } else if (format == 'm') {
    write(folder / "a.safetensors", content);
    nn::load_model(folder / "a.safetensors");
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const io::Path folder =
      std::filesystem::temp_directory_path() / ("neckline-fuzz-" + std::to_string(std::random_device{}()));
  if (size == 0) return 0;
  std::filesystem::create_directory(folder);
  try {
    try_reading(data[0], {data + 1, size - 1}, folder);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  std::filesystem::remove_all(folder);
  return 0;
}
