#include "forming/part/part.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/part/hot_spots.h"
#include "forming/part/judge.h"
#include "forming/part/layers.h"
#include "forming/part/recorded_part.h"
#include "io/open_source.h"
#include "io/part/part_formats.h"

namespace neckline::forming {
namespace {

/// Collects the strain paths of the shown hot spots, when the rows are read a second time.
class PathCollector final : public io::PartSink {
 public:
  PathCollector(Part& part, const CheckLimits& limits) : part_(part), limits_(limits) {
    for (std::size_t spot = 0; spot < std::min(part.hot_spots.size(), kShownHotSpots); ++spot)
      spots_.emplace(part.points[part.hot_spots[spot].worst].id, spot);
  }

  void begin_mesh(const io::Mesh&) override {}

  void take(const io::PartRow& row) override {
    for (auto [spot, end] = spots_.equal_range(row.id); spot != end; ++spot) {
      const Part::Point& point = part_.points[part_.hot_spots[spot->second].worst];
      if (row.sheet != point.sheet || row.step < point.first_step || row.step > point.last_step) continue;
      const LayerReading reading = read_layers(row.layers, limits_.curve);
      if (std::isnan(reading.margin)) continue;
      LayerReading& kept = readings_.try_emplace({spot->second, row.step}, reading).first->second;
      if (reading.margin < kept.margin) kept = reading;
    }
  }

  void finish() {
    for (const auto& [key, reading] : readings_)
      part_.hot_spots[key.first].path.push_back({part_.facts.steps[key.second], reading.major, reading.minor});
  }

 private:
  Part& part_;
  const CheckLimits& limits_;
  std::multimap<std::int64_t, std::size_t> spots_;
  std::map<std::pair<std::size_t, int>, LayerReading> readings_;
};

std::vector<int> worst_of(const Part& part) {
  constexpr std::size_t kWorstPoints = 20;
  const auto is_worse = [&](int a, int b) { return part.is_worse(a, b); };
  std::vector<int> worst;
  for (int i = 0; i < std::ssize(part.points); ++i) {
    if (std::isnan(part.points[i].margin) || (worst.size() == kWorstPoints && !is_worse(i, worst.back()))) continue;
    worst.insert(std::ranges::upper_bound(worst, i, is_worse), i);
    if (worst.size() > kWorstPoints) worst.pop_back();
  }
  return worst;
}

}  // namespace

PartVerdict Part::verdict() const {
  if (count(Safety::over) > 0 || !facts.crack.empty()) return PartVerdict::not_safe;
  if (count(Safety::unchecked) > 0 || std::ranges::any_of(sheets, &Sheet::too_thin_for_curve))
    return PartVerdict::incomplete;
  return count(Safety::marginal) > 0 ? PartVerdict::marginal : PartVerdict::safe;
}

bool Part::is_worse(int point, int other) const {
  const Point &a = points[point], &b = points[other];
  if (const auto own = a.badness(), others = b.badness(); own != others) return own > others;
  if (a.id < 0 && b.id < 0 && a.id != b.id) return facts.id_text(a.id) < facts.id_text(b.id);
  return std::tie(a.id, facts.sheets.all()[a.sheet]) < std::tie(b.id, facts.sheets.all()[b.sheet]);
}

Part check_part(io::PartSource& source, const CheckLimits& limits, const io::PartOptions& options) {
  Part part = judged_part(source, limits, options);
  part.worst = worst_of(part);
  part.hot_spots = hot_spots_of(part);
  if (part.facts.steps.size() > 1 && !part.hot_spots.empty()) {
    PathCollector paths(part, limits);
    source.read(paths);
    paths.finish();
  }
  return part;
}

std::unique_ptr<io::PartSource> open_part(const io::Path& path, const io::PartOptions& options, int threads) {
  io::check(options);
  if (std::unique_ptr<io::PartSource> source = io::open_part(path, options)) return source;
  io::check(options.settings);
  return recorded_part(io::open_source(path, options.settings), path.string(), threads);
}

}  // namespace neckline::forming
