#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/files.h"

namespace neckline::io {

inline constexpr const char* kSettingsFile = "campaign.toml";

/// A value of `strain`: ignore the exported strains.
inline constexpr const char* kFromPositions = "positions";
/// Values of `displacements`: each is a step from the previous image, of a material point or on a fixed grid.
inline constexpr const char *kSteps = "steps", *kStepsOnGrid = "steps-on-grid";

inline constexpr const char* kNoReason = "no reason was given";

/// The cross sections of a specimen are numbered from 1 to this.
inline constexpr int kSections = 5;

/// What is set by hand for one cross section.
struct SectionSettings {
  /// Along the neck, on the deformed sheet.
  std::optional<double> shift_mm;
  /// The ends of the two fit windows, from left to right.
  std::optional<std::array<double, 4>> windows_mm;
  /// True accepts a section that the program doubts or refuses; false drops it.
  std::optional<bool> use;
};

/// What the certificate says beside the results.
struct CertificateSettings {
  std::optional<std::string> lab, customer, report_number, date, rig, dic_system, checked_by, remarks;
  /// A plain number is in °C, mm, MPa or %; other text is printed as it is.
  std::optional<std::string> temperature, punch_diameter, yield_strength, tensile_strength, elongation, n_value,
      r_value;
  /// "en" or "de".
  std::optional<std::string> language;
  /// The method whose curve it shows. Without it, the default method is used.
  std::optional<std::string> method;
  /// The path of a picture, relative to `folder`.
  std::optional<std::string> logo;
  Path folder;

  [[nodiscard]] Path logo_file() const { return folder / logo.value_or(""); }
  /// Empty unless the logo's ending is that of a picture which browsers show.
  [[nodiscard]] std::string logo_media_type() const;
};
inline constexpr std::size_t kMostLogoBytes = 2 << 20;

/// A specimen's own table in campaign.toml.
struct OwnSettings {
  std::optional<double> thickness_mm, onset_stage;
  std::optional<std::string> rolling_direction, geometry, reason;
  std::optional<int> last_stage;
  bool keep = false;
  std::map<int, SectionSettings> sections;
};

/// What the user says about a test, by flags or in campaign.toml.
struct Settings {
  std::optional<std::string> material;
  std::optional<double> thickness_mm, punch_speed_mm_s, mm_per_px, frame_rate_hz;
  /// The hardening exponent of a steel, for Keeler and Brazier's check.
  std::optional<double> steel_n;
  /// The measure of exported strains, in the words of `read_strain_words`.
  std::optional<std::string> strain;
  /// `shear` is "tensor" or "engineering", and `positions` is "deformed" or "undeformed". `length_unit` is for
  /// lengths without a unit, and `encoding` for text that is not UTF-8.
  std::optional<std::string> shear, positions, length_unit, encoding;
  /// `displacements` is "total", `kSteps` or `kStepsOnGrid`. `height` is "none" for a sheet that stays flat.
  std::optional<std::string> displacements, height;
  /// The strain of one grey level of an image, and of black.
  std::optional<double> png_scale, png_offset;
  /// From a heading that we know, which may have a unit, to the file's own heading or the column's number from 1.
  std::map<std::string, std::string> columns;
  /// For the report. Specimens of different directions are never averaged.
  std::optional<std::string> rolling_direction, batch, lubricant, operator_name;
  CertificateSettings certificate;

  /// The share of specimens that exceeds the lower curve, and the confidence that it does.
  std::optional<double> lower_share, lower_confidence;
  /// By how much true major strain a batch may fall short of the curve that it is compared with.
  std::optional<double> tolerance;
  /// These add the smooth curves, the mid-surface curves, and the flat-sheet curve on the certificate.
  std::optional<bool> smooth, mid_surface, flat_sheet;

  /// What is set by hand for one specimen.
  std::optional<int> last_stage;
  std::optional<double> onset_stage;
  /// Why the user has decided so.
  std::optional<std::string> reason;
  /// Whether it counts although it breaks a rule of validity.
  bool keep = false;
  std::map<int, SectionSettings> sections;

  /// Names of specimens to leave out, and why.
  std::map<std::string, std::string> exclude;
  std::map<std::string, OwnSettings> specimens;
  /// Lines of campaign.toml that are given with the call, for `with_given_lines`.
  std::vector<std::string> given_lines;

  /// With that specimen's own table applied.
  [[nodiscard]] Settings of_specimen(const std::string& name) const;
  /// The campaign's settings that have a value, by their keys.
  [[nodiscard]] std::map<std::string, std::variant<double, std::string>> listed() const;
};

/// Throws `UsageError` for a value that makes no sense.
void check(const Settings& settings);

/// `flags`, completed from the folder's campaign.toml if it has one.
Settings with_settings_file(Settings flags, const Path& folder);

/// With its `given_lines` applied, which win over all else.
Settings with_given_lines(Settings settings);

void write_settings_file(const Path& folder, const Settings& settings);
/// The settings as campaign.toml would hold them, with each table as an object.
std::string settings_as_json(const Settings& settings);

}  // namespace neckline::io
