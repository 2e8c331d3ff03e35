#include "forming/part/recorded_part.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/crack.h"
#include "forming/field/specimen_points.h"
#include "forming/part/nearest.h"
#include "forming/specimen/reference.h"

namespace neckline::forming {
namespace {

class RecordedPart final : public io::PartSource {
 public:
  RecordedPart(std::shared_ptr<const io::StageSource> source, std::string name, int threads)
      : source_(std::move(source)), has_strains_(!source_->read(0).major.empty()) {
    const int stages = source_->recording().stages;
    facts = {.name = std::move(name),
             .needs = io::PartFacts::Needs::last_step,
             .simulated = source_->recording().simulated};
    facts.sheets.index_of("");
    last_ = stages - 1;
    if (!has_strains_ || stages > 1) follow(threads);
    const io::Recording& recording = has_strains_ ? source_->recording() : fields_->recording();
    facts.assumptions.insert(facts.assumptions.begin(), recording.assumptions.begin(), recording.assumptions.end());
    for (int stage = 0; stage <= last_; ++stage) facts.steps.push_back(text("stage {}", stage));
    name_points(recording);
  }

  void read(io::PartSink& sink) override {
    std::vector<bool> was_seen(ids_.size(), has_strains_);
    for (int stage = 0; stage <= last_; ++stage) {
      const io::Stage strains = stage_at(stage);
      const std::vector<bool> lost = stage == last_ ? lost_at_end() : std::vector<bool>(ids_.size());
      for (std::size_t point = 0; point < ids_.size(); ++point) {
        const io::Layer layer{io::kUnnamedLayer, strains.major[point], strains.minor[point]};
        const bool has_value = !std::isnan(layer.xx + layer.yy);
        was_seen[point] = was_seen[point] || has_value;
        if (!has_value && !(stage == last_ && was_seen[point])) continue;
        sink.take({.id = ids_[point],
                   .step = stage,
                   .layers = {&layer, 1},
                   .state = lost[point] && has_value ? io::PartRow::State::lost : io::PartRow::State::sound,
                   .position = strains.position[point]});
      }
    }
    // Rows that are lost from the first stage on have no material point.
    const io::Recording& recording = source_->recording();
    for (auto row = std::ssize(recording.reference); row < recording.listed_points; ++row) {
      const std::string name = text("(lost row {})", row - std::ssize(recording.reference) + 1);
      sink.take({.id = -1 - facts.labels.index_of(name), .step = last_});
    }
  }

 private:
  void follow(int threads) {
    constexpr std::size_t kWindowBytes = 128 << 20;
    try {
      fields_ = std::make_unique<FieldSequence>(specimen_points(source_),
                                                FieldSequence::Resources{threads, kWindowBytes});
    } catch (const InputError& error) {
      // Exported strains need no grid. A point that is lost in a crack stays unchecked all the same.
      if (!has_strains_) throw;
      facts.assumptions.push_back(text("no crack could be looked for: {}", error.what()));
      return;
    }
    const io::Recording& recording = fields_->recording();
    if (!has_strains_ && !recording.in_pixels && recording.stages > 1)
      check_reference(fields_->grid(), recording.reference, *fields_->measured(0));
    const Ending ending = find_crack(*fields_);
    is_cut_short_ = !ending.cracked && ending.last_valid_stage < last_;
    last_ = ending.last_valid_stage;
    if (ending.cracked) facts.crack = text("after stage {}, where {}", last_, ending.sign);
    if (is_cut_short_)
      facts.assumptions.push_back(text("no point can be trusted after stage {}, where {}", last_, ending.sign));
  }

  /// A node of the grid takes the id of the export's nearest point, unless another node has taken it.
  void name_points(const io::Recording& recording) {
    const auto id_of = [&](std::size_t point) {
      const double id = recording.ids.empty() ? static_cast<double>(point + 1) : recording.ids[point];
      return id >= 0 && id < 1e14 && id == std::floor(id) ? std::llround(id)
                                                          : -1 - facts.labels.index_of(text("{}", id));
    };
    if (has_strains_) {
      for (std::size_t point = 0; point < recording.reference.size(); ++point) ids_.push_back(id_of(point));
      return;
    }
    const MaterialGrid& grid = fields_->grid();
    const Fields::Field first = fields_->measured(0);
    const Nearest nearest(recording.reference);
    std::vector<int> takers(recording.reference.size());
    for (int node = 0; node < grid.width() * grid.height(); ++node) {
      const auto [x, y, z] = grid.position_of(first->major.spot(node));
      places_.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
      std::array<std::uint32_t, 1> point{};
      const bool is_on_sheet = !std::isnan(first->major[node]) && !nearest.to(places_.back(), point).empty();
      off_sheet_ += is_on_sheet ? 0 : 1;
      const bool has_id = is_on_sheet && takers[point[0]]++ == 0;
      ids_.push_back(has_id ? id_of(point[0]) : -1 - facts.labels.index_of(text("node {}", node + 1)));
    }
    facts.assumptions.emplace_back(
        "the points are the nodes of a grid on the undeformed sheet, with the ids of the export's nearest points");
  }

  [[nodiscard]] io::Stage stage_at(int stage) const {
    if (has_strains_) return source_->read(stage);
    const Fields::Field field = fields_->measured(stage);
    return {places_, field->major.values, field->minor.values};
  }

  /// The points that have a strain in the last valid stage, but are unchecked all the same.
  [[nodiscard]] std::vector<bool> lost_at_end() const {
    std::vector<bool> lost(ids_.size(), is_cut_short_);
    if (!has_strains_) {
      for (const int node : fields_->measured(last_)->disturbed) lost[node] = true;
    }
    if (facts.crack.empty()) return lost;
    try {
      const io::Stage cracked = stage_at(last_ + 1);
      // If most of the sheet is lost, that does not show where.
      if (2 * std::ranges::count_if(cracked.major, [](float major) { return std::isnan(major); }) >
          std::ssize(lost) + off_sheet_)
        return lost;
      for (std::size_t point = 0; point < lost.size(); ++point)
        lost[point] = lost[point] || std::isnan(cracked.major[point]);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): that stage only shows where the crack lies
    }
    return lost;
  }

  std::shared_ptr<const io::StageSource> source_;
  bool has_strains_, is_cut_short_ = false;
  std::unique_ptr<FieldSequence> fields_;
  int last_, off_sheet_ = 0;
  std::vector<std::int64_t> ids_;
  std::vector<io::Point> places_;
};

}  // namespace

std::unique_ptr<io::PartSource> recorded_part(std::shared_ptr<const io::StageSource> source, std::string name,
                                              int threads) {
  return std::make_unique<RecordedPart>(std::move(source), std::move(name), threads);
}

}  // namespace neckline::forming
