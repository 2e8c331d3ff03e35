#include <algorithm>
#include <cstring>
#include <fstream>

#include "engine/base/text.h"
#include "io/dic/formats.h"
#include "io/dic/text_cells.h"
#include "io/dic/text_header.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

/// A NumPy file: "\x93NUMPY", a version, the length of a Python dictionary that describes the array, and its
/// values.
class NpyFile {
 public:
  explicit NpyFile(Path file) : path(std::move(file)) {
    const std::string head = read_bytes(path, 4096);
    if (head.size() < 12 || !head.starts_with("\x93NUMPY")) throw refusal("is not a NumPy array");
    const std::size_t start = head[6] == 1 ? 10 : 12;
    std::uint32_t length = 0;
    std::memcpy(&length, &head[8], start - 8);
    offset_ = start + length;
    std::string words = head.substr(start, length);
    std::erase(words, ' ');
    const auto says = [&](std::string_view part) { return words.find(part) != std::string::npos; };
    value_bytes_ = says("'<f4'") ? 4 : 8;
    if (!says("'<f4'") && !says("'<f8'"))
      throw refusal("holds neither float32 nor float64; save it after astype(\"<f4\")");
    if (!says("'fortran_order':False")) throw refusal("is in Fortran's order; save it after ascontiguousarray()");
    if (!says("'shape':(")) throw refusal("has no shape");
    words.erase(0, words.find("'shape':(") + 9);
    std::vector<std::string_view> extents;
    split_cells(std::string_view(words).substr(0, words.find(')')), ',', extents);
    double bytes = static_cast<double>(value_bytes_);
    for (const std::string_view extent : extents) {
      if (extent.empty()) continue;
      const double size = parse_number(extent).value_or(0);
      if (!(size >= 1 && size <= kMostPoints))
        throw refusal(text("has an axis of {}; the limit is 1 to {}", extent.substr(0, 20), kMostPoints));
      shape.push_back(static_cast<std::int64_t>(size));
      bytes *= static_cast<double>(shape.back());
    }
    if (bytes + static_cast<double>(offset_) > static_cast<double>(std::filesystem::file_size(path)))
      throw refusal("is shorter than its header says");
  }

  [[nodiscard]] std::vector<double> read(std::int64_t first, std::int64_t count) const {
    const auto read_as = [&]<class Value>(std::vector<Value> values) {
      std::ifstream stream = open_to_read(path);
      if (!stream.seekg(static_cast<std::streamoff>(offset_ + first * sizeof(Value)))
               .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(count * sizeof(Value))))
        throw refusal("cannot be read");
      std::ranges::replace_if(values, [](Value value) { return std::isinf(value); }, NAN);
      return std::vector<double>(values.begin(), values.end());
    };
    return value_bytes_ == 4 ? read_as(std::vector<float>(count)) : read_as(std::vector<double>(count));
  }

  [[nodiscard]] InputError refusal(std::string_view cause) const {
    return InputError(text("{}: {}", path.string(), cause));
  }

  Path path;
  std::vector<std::int64_t> shape;

 private:
  std::size_t offset_ = 0, value_bytes_ = 0;
};

using Extents = std::vector<std::int64_t>;

void require_stages(const NpyFile& file) {
  if (file.shape[0] > kMostStages) throw file.refusal(text("more than {} stages, which is the limit", kMostStages));
}

/// [stages, height, width, channels] or [stages, channels, height, width].
StageTables stack_of_channels(const NpyFile& file) {
  const Extents& shape = file.shape;
  const auto is_channels = [&](int axis) { return shape[axis] == 2 || shape[axis] == 3; };
  if (shape.size() != 4 || is_channels(1) == is_channels(3)) {
    throw file.refusal(
        "a single array needs four axes: stages, rows, columns, and 2 or 3 channels of which the first two are "
        "major and minor strain");
  }
  require_stages(file);
  const bool last = is_channels(3);
  const PointTable grid = pixel_table(file.path, kNumpyArrays, shape[last ? 1 : 2], shape[last ? 2 : 3]);
  const std::int64_t channels = shape[last ? 3 : 1];
  return {{.stages = static_cast<int>(shape[0]),
           .assumptions = {"the array's first two channels are major and minor strain"}},
          [=](int stage) {
            PointTable table = grid;
            table.number = stage;
            const std::vector<double> values = file.read(stage * channels * grid.rows, channels * grid.rows);
            for (const int channel : {0, 1}) {
              PointTable::Column& column = table[channel == 0 ? Quantity::major : Quantity::minor];
              column.present = true;
              for (int row = 0; row < grid.rows; ++row)
                column.values.push_back(values[last ? row * channels + channel : channel * grid.rows + row]);
            }
            return table;
          }};
}

void take_channel(const NpyFile& file, Quantity quantity, const std::string& unit, Recording& recording) {
  if (file.shape != Extents{recording.stages})
    throw file.refusal(text("must hold one value for each of {} stages", recording.stages));
  PointTable table{.file = file.path};
  table[quantity].unit = unit;
  const bool time = quantity == Quantity::time;
  const double factor = time ? seconds_in(table) : millimetres_of_travel(table);
  std::vector<double>& values = time ? recording.time_s : recording.travel_mm;
  for (const double value : file.read(0, recording.stages)) {
    if (!(std::abs(value) < 1e15) || (time && !values.empty() && factor * value <= values.back()))
      throw file.refusal(text("its value for stage {} is missing or out of order", values.size()));
    values.push_back(factor * value);
  }
}

}  // namespace

StageTables npy_stages(const std::vector<Path>& files, const Settings&) {
  struct Named {
    Quantity quantity;
    Heading heading;
    NpyFile file;
  };
  std::vector<Named> arrays;
  std::vector<Path> unnamed;
  for (const Path& file : files) {
    const Heading heading = read_heading(file.stem().string());
    if (!heading.quantity) {
      unnamed.push_back(file);
    } else if (std::ranges::count(arrays, *heading.quantity, &Named::quantity) > 0) {
      throw InputError(
          text("{}: another array in its folder holds the same quantity; keep one of them", file.string()));
    } else {
      arrays.push_back({*heading.quantity, heading, NpyFile(file)});
    }
  }
  const auto stack = std::ranges::find(arrays, 3, [](const Named& array) { return array.file.shape.size(); });
  if (stack == arrays.end() && unnamed.size() != 1) {
    throw InputError(
        text("{}: arrays must be named after what they hold, as major.npy and minor.npy, and have the axes stages, "
             "rows and columns",
             files.front().string()));
  }
  StageTables tables = stack == arrays.end() ? stack_of_channels(NpyFile(unnamed.front())) : StageTables();
  if (stack != arrays.end()) {
    require_stages(stack->file);
    tables.recording.stages = static_cast<int>(stack->file.shape[0]);
  }
  std::vector<Named> fields;
  for (const Named& array : arrays) {
    if (array.quantity == Quantity::time || array.quantity == Quantity::travel) {
      take_channel(array.file, array.quantity, array.heading.unit, tables.recording);
    } else if (stack != arrays.end() &&
               (array.file.shape == stack->file.shape ||
                array.file.shape == Extents(stack->file.shape.begin() + 1, stack->file.shape.end()))) {
      fields.push_back(array);
    } else {
      throw array.file.refusal("its shape does not fit the other arrays'");
    }
  }
  if (stack == arrays.end()) return tables;
  const PointTable grid = pixel_table(stack->file.path, kNumpyArrays, stack->file.shape[1], stack->file.shape[2]);
  tables.read = [grid, fields](int stage) {
    PointTable table = grid;
    table.number = stage;
    for (const auto& [quantity, heading, file] : fields) {
      table[quantity] = {heading.unit,
                         file.read(file.shape.size() == 3 ? std::int64_t{stage} * grid.rows : 0, grid.rows), true};
      if (heading.undeformed) table.positions = Positions::undeformed;
    }
    return table;
  };
  return tables;
}

}  // namespace neckline::io
