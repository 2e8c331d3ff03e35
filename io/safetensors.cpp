#include "io/safetensors.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::io {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are stored as they lie in memory");

constexpr std::uint64_t kMostHeaderBytes = 16U << 20U;
constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);

std::uint64_t bytes_of(const std::vector<int>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{sizeof(float)}, std::multiplies<>());
}

}  // namespace

void write_safetensors(const Path& file, const Metadata& metadata, const std::vector<FloatArray>& arrays) {
  nlohmann::json header{{"__metadata__", metadata}};
  std::uint64_t offset = 0;
  for (const FloatArray& array : arrays) {
    const std::uint64_t end = offset + bytes_of(array.shape);
    header[array.name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string json = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  json.append((kLengthBytes - json.size() % kLengthBytes) % kLengthBytes, ' ');

  write_atomically(file, [&](std::ostream& stream) {
    const std::uint64_t length = json.size();
    stream.write(reinterpret_cast<const char*>(&length), kLengthBytes) << json;
    for (const FloatArray& array : arrays) {
      for (int part = 0; part < array.parts; ++part) {
        const std::vector<float> values = array.values(part);
        const std::size_t bytes = values.size() * sizeof(float);
        if (bytes * array.parts != bytes_of(array.shape)) {
          throw ShapeError(text("safetensors: the values of {} do not fill its shape", array.name));
        }
        stream.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(bytes));
      }
    }
  });
}

SafetensorsFile::SafetensorsFile(Path file) : file_(std::move(file)) {
  const auto damaged = [&](std::string_view cause) {
    return InputError(text("{}: damaged, or not a safetensors file: {}", file_.string(), cause));
  };
  const std::string prefix = read_bytes(file_, kLengthBytes);
  if (prefix.size() < kLengthBytes) throw damaged("it is too short");
  std::uint64_t length = 0;
  std::memcpy(&length, prefix.data(), kLengthBytes);
  const std::uint64_t size = std::filesystem::file_size(file_);
  if (length > kMostHeaderBytes || length > size - kLengthBytes)
    throw damaged("its header is longer than possible");
  data_offset_ = kLengthBytes + length;

  try {
    const auto header = nlohmann::json::parse(read_bytes(file_, data_offset_).substr(kLengthBytes));
    for (const auto& [name, value] : header.items()) {
      if (name == "__metadata__") {
        value.get_to(metadata_);
        continue;
      }
      Entry entry{value.at("dtype"), value.at("shape"), value.at("data_offsets").at(0),
                  value.at("data_offsets").at(1)};
      if (entry.begin > entry.end || entry.end > size - data_offset_) throw damaged("it is cut short");
      entries_[name] = std::move(entry);
    }
  } catch (const nlohmann::json::exception&) {
    throw damaged("its header cannot be read");
  }
}

const std::string& SafetensorsFile::word(const std::string& key) const {
  const auto found = metadata_.find(key);
  if (found == metadata_.end()) throw InputError(text("{}: its header lacks \"{}\"", file_.string(), key));
  return found->second;
}

double SafetensorsFile::number(const std::string& key) const {
  if (const auto value = parse_number(word(key))) return *value;
  throw InputError(text("{}: \"{}\" in its header is not a number", file_.string(), key));
}

int SafetensorsFile::integer(const std::string& key, int lowest, int highest) const {
  const double value = number(key);
  if (value < lowest || value > highest || value != std::floor(value)) {
    throw InputError(text("{}: \"{}\" is {}, but must be a whole number from {} to {}", file_.string(), key, value,
                          lowest, highest));
  }
  return static_cast<int>(value);
}

void SafetensorsFile::require_format(const std::string& kind, int version) const {
  if (!metadata_.contains("format") || word("format") != kind) {
    throw InputError(text("{}: not a {} file", file_.string(), kind));
  }
  if (integer("version", 1, std::numeric_limits<int>::max()) > version) {
    throw InputError(text("{}: written in format {} by a newer Neckline; this one reads up to format {}",
                          file_.string(), word("version"), version));
  }
}

void SafetensorsFile::require_array(const std::string& name, const std::vector<int>& shape) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw InputError(text("{}: lacks the array \"{}\"", file_.string(), name));
  const Entry& entry = found->second;
  if (entry.type != "F32" || !std::ranges::equal(entry.shape, shape) ||
      entry.end - entry.begin != bytes_of(shape)) {
    throw InputError(
        text("{}: \"{}\" is not a float32 array of shape {}", file_.string(), name, nlohmann::json(shape).dump()));
  }
}

std::vector<float> SafetensorsFile::read(const std::string& name, const std::vector<int>& shape) const {
  require_array(name, shape);
  return read_floats(entries_.at(name).begin, bytes_of(shape) / sizeof(float));
}

std::vector<float> SafetensorsFile::read_slice(const std::string& name, const std::vector<int>& shape,
                                               int index) const {
  require_array(name, shape);
  if (index < 0 || index >= shape.at(0)) throw ShapeError(text("safetensors: {} has no slice {}", name, index));
  const std::uint64_t bytes = bytes_of(shape) / shape[0];
  return read_floats(entries_.at(name).begin + bytes * index, bytes / sizeof(float));
}

std::vector<float> SafetensorsFile::read_floats(std::uint64_t offset, std::size_t count) const {
  std::vector<float> values(count);
  std::ifstream stream = open_to_read(file_);
  stream.seekg(static_cast<std::streamoff>(data_offset_ + offset));
  if (!stream.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(count * sizeof(float)))) {
    throw InputError(text("{}: could not be read to its end", file_.string()));
  }
  return values;
}

}  // namespace neckline::io
