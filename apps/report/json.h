#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "io/own_files.h"

namespace neckline::report {

/// Keeps its keys in the order given. NaN is written as null.
using Json = nlohmann::ordered_json;

/// The start of an output of that kind.
inline Json output_json(io::Output kind) { return {{"format", 1}, {"marker", io::marker_of(kind)}}; }

/// Five decimals are far finer than any measured strain, and keep files short.
inline double rounded(double value) { return std::round(value * 1e5) / 1e5; }

/// Bytes of a name that are not UTF-8 are replaced.
inline std::string json_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Replaces the bytes that are not UTF-8, by converting to JSON and back.
inline std::string valid_utf8(const std::string& words) { return Json::parse(json_text(words)).get<std::string>(); }

}  // namespace neckline::report
