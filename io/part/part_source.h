#pragma once

// The strains of a formed part, as its files have them. A source hands them over row by row, so that a long history
// never has to fit in memory.

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>

#include "io/settings.h"
#include "io/stage_source.h"

namespace neckline::io {

inline constexpr int kMostElements = 2'000'000, kMostNodes = 4 * kMostElements, kMostPartRows = 20'000'000,
                     kMostPartIds = 60'000;

/// True strain in the sheet's plane, at one place through the thickness. NaN where the input has no number.
struct Layer {
  /// From -1 at one surface to 1 at the other, or one of the two constants below.
  float place;
  /// A tensor, or the major and minor strain with no shear.
  float xx, yy, xy = 0;
  /// The place within the element, if it has several.
  int spot = 0;
};
/// The input does not name the layer, or it only numbers it.
inline constexpr float kUnnamedLayer = 2, kNumberedLayer = 3;

/// Indices of nodes. A triangle repeats its last one.
using Corners = std::array<int, 4>;
inline constexpr Corners kNoCorners{-1, -1, -1, -1};

struct Mesh {
  std::vector<Point> nodes;
  /// Empty if the nodes have only their indices.
  std::vector<std::int64_t> node_ids;
  /// Whether the solver numbers all elements anew when it changes the mesh, and never deletes one.
  bool is_renumbered = false;
};

/// One element or measured point at one step. There may be several rows for it.
struct PartRow {
  enum class State : std::uint8_t { sound, deleted, lost, no_shell, no_step };

  /// A whole number stands for itself. Any other id is -1 minus its index in `PartFacts::labels`.
  std::int64_t id = 0;
  /// Indices into `PartFacts::sheets` and `steps`.
  int sheet = 0, step = 0;
  /// Those of one spot are adjacent.
  std::span<const Layer> layers;
  State state = State::sound;
  Point position = kLostPoint;
  Corners corners = kNoCorners;
  /// In mm: now, and before forming.
  float thickness = kMissing, initial_thickness = kMissing;
  /// The size of the true thickness strain, if the input has it beside the minor strain.
  float thinning = kMissing;
};

/// The same for all rows of one id and sheet, and for no others.
inline std::uint64_t key_of(const PartRow& row) {
  constexpr unsigned kIdBits = 48;
  return static_cast<std::uint64_t>(row.sheet) << kIdBits |
         (static_cast<std::uint64_t>(row.id) << (64 - kIdBits) >> (64 - kIdBits));
}

class PartSink {
 public:
  virtual ~PartSink() = default;
  /// The corners of the rows that follow refer to this mesh.
  virtual void begin_mesh(const Mesh& mesh) = 0;
  virtual void take(const PartRow& row) = 0;
};

/// Texts in the order of their first appearance.
class Names {
 public:
  int index_of(std::string_view name);
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> indices_;
  int last_ = -1;
};

/// What holds for the whole part. It is complete once all rows have been read.
struct PartFacts {
  /// The file or folder, for messages.
  std::string name;
  /// The ids that are text, and the solver's part ids. A file without part ids has one sheet with an empty name.
  Names labels, sheets;
  /// In time order.
  std::vector<std::string> steps;
  std::vector<std::string> assumptions;
  /// What showed a crack in a recording; else empty.
  std::string crack;
  /// Which steps a point must have. Cameras may lose a point for a while. If the order of the steps is unknown, any
  /// step may be the last.
  enum class Needs : std::uint8_t { last_step, no_gap, every_step } needs = Needs::no_gap;
  /// Whether the rows of one id may be steps, although no column says so for certain.
  bool rows_may_be_steps = false;
  bool simulated = false;

  [[nodiscard]] std::string id_text(std::int64_t id) const;
};

class PartSource {
 public:
  virtual ~PartSource() = default;
  /// Gives all rows, and the same ones each time. Throws `InputError`, naming file and line.
  virtual void read(PartSink& sink) = 0;

  PartFacts facts;
};

/// What the user says about a part.
struct PartOptions {
  Settings settings;
  /// The solver's part ids to check. Empty for all.
  std::vector<std::string> part_ids;
  /// `axes` is "sheet" or "global", and `thinning_sign` is "positive" or "negative". Empty if not given.
  std::string axes, thinning_sign;

  /// Throws `UsageError` if a setting contradicts a measure that `format` fixes.
  void require_measure(const char* format, std::string_view measure) const;
};

/// Throws `UsageError` for a value that makes no sense.
void check(const PartOptions& options);

}  // namespace neckline::io
