#include <hdf5.h>

#include <mutex>

#include "engine/base/text.h"
#include "io/dic/formats.h"
#include "io/dic/stage_files.h"

namespace neckline::io {
namespace {

/// Any of HDF5's objects; negative if it could not be opened.
class Handle {
 public:
  explicit Handle(hid_t opened) : id(opened) {}
  ~Handle() {
    if (id >= 0) H5Idec_ref(id);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  const hid_t id;
};

class IstraFile {
 public:
  explicit IstraFile(const Path& path) : lock_(prepared_library()), path_(path), file_(open(path)) {
    if (file_.id < 0) throw damaged("it is not a complete HDF5 file");
  }

  /// Only data in the file itself counts, since a link could lead to any other file.
  [[nodiscard]] bool has(const std::string& name) const {
    for (const std::string& part : {name.substr(0, name.find('/')), name}) {
      H5L_info_t link{};
      if (H5Lexists(file_.id, part.c_str(), H5P_DEFAULT) <= 0 ||
          H5Lget_info(file_.id, part.c_str(), &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
        return false;
    }
    return true;
  }

  /// Istra4D counts in tenths of a microsecond since 1601. Taking 2000 as the start keeps the digits.
  [[nodiscard]] std::optional<double> time_s() const {
    constexpr std::int64_t kYear2000 = 125'911'584'000'000'000;
    const Handle stamp(H5Aopen(file_.id, "acquisition_start", H5P_DEFAULT));
    std::int64_t ticks = 0;
    if (stamp.id < 0 || H5Sget_simple_extent_npoints(Handle(H5Aget_space(stamp.id)).id) != 1 ||
        H5Aread(stamp.id, H5T_NATIVE_INT64, &ticks) < 0 || ticks <= 0)
      return std::nullopt;
    return static_cast<double>(ticks - kYear2000) * 1e-7;
  }

  [[nodiscard]] std::array<hsize_t, 2> shape_of(const std::string& name) const {
    if (!has(name)) throw damaged(text("it lacks {}", name));
    const Handle array(H5Dopen2(file_.id, name.c_str(), H5P_DEFAULT)), space(H5Dget_space(array.id)),
        storage(H5Dget_create_plist(array.id));
    std::array<hsize_t, 2> shape{}, chunk{1, 1};
    if (H5Sget_simple_extent_ndims(space.id) != 2 ||
        H5Sget_simple_extent_dims(space.id, shape.data(), nullptr) < 0 ||
        H5Pget_layout(storage.id) == H5D_VIRTUAL || H5Pget_external_count(storage.id) != 0)
      throw damaged(text("{} is not a 2D array that is stored in this file", name));
    H5Pget_chunk(storage.id, 2, chunk.data());
    for (const auto& [height, width] : {shape, chunk}) {
      if (width == 0 || height > kMostPoints / width)
        throw damaged(text("{} has more than {} points, which is the limit", name, kMostPoints));
    }
    return shape;
  }

  /// NaN where its group's mask is not set.
  [[nodiscard]] std::vector<double> masked(const std::string& name, const std::array<hsize_t, 2>& shape) const {
    std::vector<double> values = read(name, shape);
    const std::vector<double> mask = read(name.substr(0, name.find('/')) + "/mask", shape);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = mask[i] == 1 && std::isfinite(values[i]) ? values[i] : NAN;
    return values;
  }

 private:
  /// The library must not print, load plug-ins, or be used by two threads at once.
  static std::unique_lock<std::mutex> prepared_library() {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    H5PLset_loading_state(0);
    return lock;
  }

  /// Without a lock, which a network drive may not grant.
  static hid_t open(const Path& path) {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(access.id, false, true);
    return H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, access.id);
  }

  [[nodiscard]] InputError damaged(std::string_view how) const {
    return InputError(text("{}: cannot be read as an Istra4D export: {}", path_.string(), how));
  }

  [[nodiscard]] std::vector<double> read(const std::string& name, const std::array<hsize_t, 2>& shape) const {
    if (shape_of(name) != shape) throw damaged(text("{} differs in size from the coordinates", name));
    std::vector<double> values(shape[0] * shape[1]);
    const Handle array(H5Dopen2(file_.id, name.c_str(), H5P_DEFAULT));
    if (H5Dread(array.id, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
      throw damaged(text("{} is damaged", name));
    return values;
  }

  std::unique_lock<std::mutex> lock_;
  Path path_;
  Handle file_;
};

constexpr const char* kIstraPlaces = "coordinates/coordinate_x";

std::optional<PointTable> peek_step(const Path& path) {
  const IstraFile file(path);
  if (!file.has(kIstraPlaces)) return std::nullopt;
  return PointTable{.file = path, .time_s = file.time_s()};
}

PointTable read_step(const Path& path) {
  using enum Quantity;
  const IstraFile file(path);
  const std::array<hsize_t, 2> shape = file.shape_of(kIstraPlaces);
  PointTable table =
      pixel_table(path, "Istra4D", static_cast<std::int64_t>(shape[0]), static_cast<std::int64_t>(shape[1]));
  table.positions = Positions::deformed;
  for (const auto& [quantity, name] : {std::pair{x, kIstraPlaces},
                                       {y, "coordinates/coordinate_y"},
                                       {z, "coordinates/coordinate_z"},
                                       {u, "displacements/displacement_x"},
                                       {v, "displacements/displacement_y"},
                                       {w, "displacements/displacement_z"},
                                       {major, "strains/strain_p1"},
                                       {minor, "strains/strain_p2"}}) {
    if (quantity <= y || file.has(name))
      table[quantity] = {is_strain(quantity) ? "mm/m" : "mm", file.masked(name, shape), true};
  }
  return table;
}

}  // namespace

StageTables istra4d_stages(const std::vector<Path>& files, const Settings&) {
  return order_stage_files(files, {peek_step, read_step});
}

}  // namespace neckline::io
