#include "io/own_files.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/safetensors.h"

namespace neckline::io {
namespace {

using namespace std::string_view_literals;

/// How a kind begins, and what it says soon after; both without white space.
struct Signature {
  Output kind;
  std::string_view opening, words;
};

constexpr std::array kSignatures{
    Signature{Output::result, R"({"format":)", R"(,"default_method":)"},
    Signature{Output::crossval, R"({"format":)", R"(,"sheets":[{"sheet":)"},
    Signature{Output::validation, R"({"format":)", R"(,"provenance":{)"},
    Signature{Output::validation, "", "simulatedspecimens;majorstrainagainstthetrueonset"},
    Signature{Output::report, "<!doctypehtml>", "'unsafe-inline'\"><title>Necklinereport</title>"},
    Signature{Output::report, "<!doctypehtml>", "'unsafe-inline'\"><title>Failurestages</title>"},
    Signature{Output::certificate, "<!doctypehtml>", "'unsafe-inline'\"><title>Necklinecertificate</title>"},
    Signature{Output::label_page, "<!doctypehtml>", "'unsafe-inline'\"><title>Labelthefailurestages</title>"},
    Signature{Output::curves, "method,reading,geometry,major,minor,major_deviation,", ""},
    Signature{Output::diagram, "<svgxmlns=", R"(fill="#222"><rectwidth="100%"height="100%"fill="white"/>)"},
    Signature{Output::paths, "specimen,stage,time[s],major[true],minor[true]", ""},
    Signature{Output::truth, "specimen,status,travel_mm,lead_mm,", ""},
    Signature{Output::maps, R"({"first_stage":)", R"(,"step_x":)"}};

/// A solver's deck may begin with one of our cards. It then has more lines of words than the card alone.
struct CardSignature {
  std::string_view title, words;
  int word_lines;
};

constexpr std::array kCardSignatures{CardSignature{"*KEYWORD\n$ FLC ", "\n*DEFINE_CURVE\n", 3},
                                     CardSignature{"** FLC ", "\n*DAMAGE INITIATION, CRITERION=FLD\n", 1},
                                     CardSignature{"\nFLC ", "# Minor and major true strain\n/FUNCT/", 3},
                                     CardSignature{"\n$ FLC ", "$FORM LIMIT DIAGRAM\n", 0},
                                     CardSignature{"# FLC ", "\nminor [true],major [true]\n", 1}};

bool is_card(const std::string& content) {
  int word_lines = 0;
  std::istringstream stream(content);
  for (std::string line; std::getline(stream, line);) {
    const bool remark = line.starts_with('#') || line.starts_with('$') || line.starts_with("**");
    if (!remark && line.find_first_not_of("0123456789+-., ") != std::string::npos) ++word_lines;
  }
  return std::ranges::any_of(kCardSignatures, [&](const CardSignature& card) {
    return content.find(card.title) != std::string::npos && content.find(card.words) != std::string::npos &&
           word_lines <= card.word_lines;
  });
}

/// Released pictures bear no mark. But they lie in `necks`, and have the bare layout of our encoder: 8-bit colour,
/// and one chunk of data straight after the header.
bool is_neck_picture(const Path& file, std::string_view head) {
  constexpr std::size_t kDepthAt = 24, kLengthAt = 33, kDataAt = 37, kFramingBytes = 57;
  if (file.parent_path().filename() != "necks" || head.size() < kFramingBytes) return false;
  std::uintmax_t length = 0;
  for (const unsigned char byte : head.substr(kLengthAt, 4)) length = 256 * length + byte;
  return head.substr(kDepthAt).starts_with("\x08\x02") && head.substr(kDataAt).starts_with("IDATx^") &&
         length + kFramingBytes == std::filesystem::file_size(file);
}

Output kind_of_arrays(const Path& file) {
  const std::string format = SafetensorsFile(file).word("format");
  if (format == "neckline-model") return Output::model;
  if (format == "neckline-checkpoint") return Output::checkpoint;
  return format == "neckline-forests" ? Output::forests : Output::none;
}

Output kind_of_file(const Path& file) {
  constexpr std::size_t kLongestCard = 1 << 14, kOpeningBytes = 600;
  const std::string head = read_bytes(file, kLongestCard);
  if (head.starts_with("\x89PNG")) return is_neck_picture(file, head) ? Output::picture : Output::none;
  if (head.find("\0{\"__metadata__\""sv) == 7) return kind_of_arrays(file);
  if (head.size() < kLongestCard && is_card(head)) return Output::card;
  std::string opening = head.substr(0, kOpeningBytes);
  std::erase_if(opening, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  const auto* found = std::ranges::find_if(kSignatures, [&](const Signature& signature) {
    // One kind opens with a count.
    const std::size_t at = opening.find(signature.words);
    return signature.opening.empty() ? at == opening.find_first_not_of("0123456789") && at != std::string::npos
                                     : opening.starts_with(signature.opening) && at != std::string::npos;
  });
  return found == kSignatures.end() ? Output::none : found->kind;
}

}  // namespace

Output output_kind(const Path& path) {
  std::error_code absent;
  const bool folder = std::filesystem::is_directory(path, absent);
  const Path file = folder ? path / "grid.json" : path;
  if (!std::filesystem::is_regular_file(file, absent)) return Output::none;
  try {
    const Output kind = kind_of_file(file);
    return folder && kind != Output::maps ? Output::none : kind;
  } catch (const InputError&) {
    return Output::none;
  }
}

void require_replaceable(const Path& file, std::initializer_list<Output> kinds) {
  std::error_code absent;
  if (!std::filesystem::exists(std::filesystem::symlink_status(file, absent))) return;
  require_closed(file);
  if (std::filesystem::is_regular_file(file, absent) && std::filesystem::is_empty(file, absent)) return;
  if (std::ranges::count(kinds, output_kind(file)) > 0) return;
  throw UsageError(text("{}: exists, and is {}, so it is not replaced. Move it, or give another output",
                        file.string(),
                        kinds.size() == 0 ? "perhaps the only copy of a test" : "no earlier output of this kind"));
}

}  // namespace neckline::io
