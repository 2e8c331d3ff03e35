#pragma once

// Writes a test as each DIC system would. The layouts are written afresh here; no system's own file is copied.

#include <hdf5.h>
#include <zlib.h>

#include <cstring>
#include <functional>

#include "engine/base/text.h"
#include "io/dic/scatter.h"
#include "io/stage_source.h"
#include "tests/support/scratch.h"

namespace neckline::testing {

/// One point of one stage. Strains are true, and NaN at the rim.
struct ExportedPoint {
  int id = 0, column = 0, row = 0;
  bool lost = true;
  io::Vector start{}, now{}, shift{};
  double major = NAN, minor = NAN;
  /// Of the major strain, from the x axis of the undeformed sheet.
  double angle_rad = 0;
};

struct ExportedStage {
  int frame, columns, rows;
  double time_s;
  /// The whole lattice, row by row.
  std::vector<ExportedPoint> points;
};

/// Strain by central differences, as a DIC system might. `source` must have its points on a square lattice in x and
/// y.
inline std::vector<ExportedStage> stages_of(const io::StageSource& source, double spacing_mm,
                                            double frame_rate_hz) {
  const io::Recording& recording = source.recording();
  const auto index = [&](const io::Point& point, int axis) {
    const auto lowest =
        std::ranges::min(recording.reference, {}, [&](const io::Point& other) { return other[axis]; });
    return static_cast<int>(std::lround((point[axis] - lowest[axis]) / spacing_mm));
  };
  std::vector<std::array<int, 2>> cells;
  int columns = 0, rows = 0;
  for (const io::Point& point : recording.reference) {
    cells.push_back({index(point, 0), index(point, 1)});
    columns = std::max(columns, cells.back()[0] + 1);
    rows = std::max(rows, cells.back()[1] + 1);
  }
  std::vector<ExportedStage> stages;
  for (int stage = 0; stage < recording.stages; ++stage) {
    const double time = recording.time_s[stage];
    std::vector<ExportedPoint> points(static_cast<std::size_t>(columns) * rows);
    for (int id = 0; id < columns * rows; ++id) points[id] = {id, id % columns, id / columns};
    const std::vector<io::Point> positions = source.read(stage).position;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      ExportedPoint& point = points[cells[i][1] * columns + cells[i][0]];
      point.lost = io::is_lost(positions[i]);
      for (int axis = 0; axis < 3; ++axis) {
        point.start[axis] = recording.reference[i][axis];
        point.now[axis] = positions[i][axis];
        point.shift[axis] = point.now[axis] - point.start[axis];
      }
    }
    for (ExportedPoint& point : points) {
      if (point.column == 0 || point.row == 0 || point.column + 1 == columns || point.row + 1 == rows) continue;
      const std::array around{points[point.id - 1], points[point.id + 1], points[point.id - columns],
                              points[point.id + columns]};
      if (point.lost || std::ranges::any_of(around, &ExportedPoint::lost)) continue;
      double xx = 0, xy = 0, yy = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double along_x =
            (around[1].now[axis] - around[0].now[axis]) / io::distance(around[1].start, around[0].start);
        const double along_y =
            (around[3].now[axis] - around[2].now[axis]) / io::distance(around[3].start, around[2].start);
        xx += along_x * along_x;
        xy += along_x * along_y;
        yy += along_y * along_y;
      }
      const double radius = std::hypot((xx - yy) / 2, xy);
      point.major = std::log((xx + yy) / 2 + radius) / 2;
      point.minor = std::log((xx + yy) / 2 - radius) / 2;
      point.angle_rad = std::atan2(2 * xy, xx - yy) / 2;
    }
    stages.push_back({static_cast<int>(std::lround(time * frame_rate_hz)), columns, rows, time, points});
  }
  return stages;
}

using Measure = double (*)(double true_strain);
inline double as_true(double strain) { return strain; }
inline double as_engineering(double strain) { return std::expm1(strain); }
inline double as_engineering_percent(double strain) { return 100 * std::expm1(strain); }
inline double as_green(double strain) { return std::expm1(2 * strain) / 2; }

/// exx, eyy and the tensor's exy.
inline io::Vector components(const ExportedPoint& point, Measure measure) {
  const double mean = (measure(point.major) + measure(point.minor)) / 2, radius = measure(point.major) - mean;
  return {mean + radius * std::cos(2 * point.angle_rad), mean - radius * std::cos(2 * point.angle_rad),
          radius * std::sin(2 * point.angle_rad)};
}

inline std::string joined(std::string_view separator, std::initializer_list<double> values) {
  std::string line;
  for (const double value : values) line += text("{}{:.8g}", line.empty() ? "" : separator, value);
  return line;
}
inline std::string joined(std::string_view separator, const io::Vector& v) {
  return joined(separator, {v[0], v[1], v[2]});
}

struct TextLayout {
  /// With {} for the frame's number.
  std::string file_name;
  std::function<std::string(const ExportedStage&)> head;
  /// Empty for a point that gets no row.
  std::function<std::string(const ExportedPoint&)> row;

  void write(const Scratch& scratch, const std::string& folder, const std::vector<ExportedStage>& stages) const {
    for (const ExportedStage& stage : stages) {
      std::string content = head(stage) + '\n';
      for (const ExportedPoint& point : stage.points) {
        if (const std::string line = row(point); !line.empty()) content += line + '\n';
      }
      scratch.write(folder + '/' + text(fmt::runtime(file_name), stage.frame), content);
    }
  }
};

inline std::string npy_of(const std::string& shape, const std::vector<float>& values) {
  std::string head = text("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", shape);
  head.resize(117, ' ');
  return std::string("\x93NUMPY\1\0\x76\0", 10) + head + '\n' +
         std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size());
}

inline std::string png_of(int width, const std::vector<std::uint16_t>& pixels) {
  const auto big_endian = [](std::size_t value, int bytes) {
    std::string digits;
    while (bytes-- > 0) digits += static_cast<char>(value >> (8 * bytes));
    return digits;
  };
  const auto chunk = [&](const std::string& body) {
    return big_endian(body.size() - 4, 4) + body +
           big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
  };
  std::string rows;
  for (std::size_t i = 0; i < pixels.size(); ++i)
    rows += std::string(i % width == 0 ? 1 : 0, '\0') + big_endian(pixels[i], 2);
  uLongf size = compressBound(rows.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(rows.data()),
           rows.size());
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR" + big_endian(width, 4) + big_endian(pixels.size() / width, 4) +
               std::string("\x10\0\0\0\0", 5)) +
         chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

inline void write_istra_step(const io::Path& path, const ExportedStage& stage) {
  std::filesystem::create_directories(path.parent_path());
  const hid_t file = H5Fcreate(path.string().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT),
              links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links, 1);
  const std::array<hsize_t, 2> shape{static_cast<hsize_t>(stage.rows), static_cast<hsize_t>(stage.columns)};
  const hid_t image = H5Screate_simple(2, shape.data(), nullptr), scalar = H5Screate(H5S_SCALAR);
  const auto add = [&](const std::string& name, const std::function<double(const ExportedPoint&)>& value_of) {
    std::vector<double> values;
    values.reserve(stage.points.size());
    for (const ExportedPoint& point : stage.points)
      values.push_back(point.lost || std::isnan(value_of(point)) ? 0 : value_of(point));
    const hid_t array = H5Dcreate2(file, name.c_str(), H5T_NATIVE_DOUBLE, image, links, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(array, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Dclose(array);
  };
  for (int axis = 0; axis < 3; ++axis) {
    add(text("coordinates/coordinate_{}", "xyz"[axis]),
        [&](const ExportedPoint& point) { return point.now[axis]; });
    add(text("displacements/displacement_{}", "xyz"[axis]),
        [&](const ExportedPoint& point) { return point.shift[axis]; });
  }
  for (const char* mask : {"coordinates/mask", "displacements/mask"})
    add(mask, [](const ExportedPoint&) { return 1; });
  add("strains/mask", [](const ExportedPoint& point) { return 1 + 0 * point.major; });
  add("strains/strain_p1", [](const ExportedPoint& point) { return 1000 * as_green(point.major); });
  add("strains/strain_p2", [](const ExportedPoint& point) { return 1000 * as_green(point.minor); });
  const std::int64_t ticks = 133'000'000'000'000'000 + std::llround(1e7 * stage.time_s);
  const hid_t stamp = H5Acreate2(file, "acquisition_start", H5T_NATIVE_UINT64, scalar, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(stamp, H5T_NATIVE_INT64, &ticks);
  for (const hid_t open : {stamp, scalar, image, links, file}) H5Idec_ref(open);
}

}  // namespace neckline::testing
