#pragma once

// All that curves need to know of a campaign. A fresh evaluation and a stored result give the same record, to the
// last digit, so every output that is made from it says the same.

#include "forming/flc/evaluation.h"
#include "forming/flc/notice.h"

namespace neckline::forming {

/// As results store a strain or a time. Five decimals are far finer than any measured strain.
inline double as_stored(double value) { return std::round(value * 1e5) / 1e5; }

struct SpecimenRecord {
  /// One method's answer. Its limits have no stage.
  struct Answer {
    Status status = Status::invalid;
    Limit limit;
    double uncertainty = NAN;
    /// Other readings by the same method, by name.
    std::map<std::string, Limit> readings;
    /// The notices about this method's curve that must name the specimen.
    std::vector<Notice::Kind> notices;
  };

  std::string name, geometry;
  /// Set if it is one of several points of one test: the name of that test. Statistics count tests.
  std::string test;
  std::optional<Exclusion> exclusion;
  std::string default_method = kNetwork;
  std::map<std::string, Answer> methods;
  /// The notices about any curve that must name the specimen.
  std::vector<Notice::Kind> notices;

  // The rest is unset if the specimen could not be evaluated.
  std::string material, rolling_direction;
  double thickness_mm = NAN;
  bool simulated = false;
  /// False for a history.
  bool has_field = false;
  /// Whether a crack followed the last stage of the path.
  bool cracked = false;
  Curvature curvature;
  std::vector<double> time_s;
  StrainPath core_path;

  [[nodiscard]] bool counts() const { return !exclusion; }
  [[nodiscard]] bool evaluated() const { return exclusion != Exclusion::not_evaluated; }
};
using Records = std::vector<SpecimenRecord>;

/// Whether the method sets its window by the punch travel.
bool uses_travel(const std::string& method);

SpecimenRecord record_of(const SpecimenResult& result);
Records records_of(const std::vector<SpecimenResult>& results);
/// Sets each record's `test`. Where a name leaves it open, the points of one test are told by their equal times.
void find_points_of_one_test(Records& records);

/// With this `confidence`, at least this `share` of a geometry's specimens necks above the lower curve.
struct ToleranceBound {
  double share = 0.9, confidence = 0.95;

  [[nodiscard]] ToleranceBound changed_by(const io::Settings& settings) const {
    return {settings.lower_share.value_or(share), settings.lower_confidence.value_or(confidence)};
  }
};

struct CampaignRecord {
  Records specimens;
  /// The names of what was excluded by hand, or left out although it looks like a test.
  std::vector<std::string> unevaluated;
  std::string default_method = kNetwork;
  /// The method that the user wants certified. It may not have been evaluated.
  std::string wanted_method = kNetwork;
  ToleranceBound tolerance_bound;
  /// What the user has asked to see.
  bool smooth = false, mid_surface = false, flat_sheet = false;
  double steel_n = NAN;
  /// By method: why an earlier release's limits are too high.
  std::map<std::string, Notices> outdated;

  /// In the usual order.
  [[nodiscard]] std::vector<std::string> methods() const;
  [[nodiscard]] std::string certified_method() const;
  /// The specimen that gives the campaign's material and thickness.
  [[nodiscard]] SpecimenRecord sheet() const;
};

CampaignRecord record_of(const std::vector<SpecimenResult>& results, const Campaign& campaign);

}  // namespace neckline::forming
