#pragma once

// The settings that hold one value. Each is a key of campaign.toml, a flag with `-` for `_`, and a keyword in
// Python.

#include "io/settings.h"

namespace neckline::io {

/// Which commands take a setting as a flag: all that read an export, `onset` and `flc`, or `flc` alone.
enum class Scope : std::uint8_t { reading, specimen, campaign };

struct NumberKey {
  std::string_view name;
  std::optional<double> Settings::* member;
  double lowest, highest;
  Scope scope;
  const char* help;
};
inline constexpr auto kNumberKeys = std::to_array<NumberKey>({
    {"thickness", &Settings::thickness_mm, 0.05, 10, Scope::reading, "Initial sheet thickness in mm"},
    {"punch_speed", &Settings::punch_speed_mm_s, 1e-3, 1e4, Scope::reading, "Punch speed in mm/s"},
    {"mm_per_px", &Settings::mm_per_px, 1e-5, 10, Scope::reading,
     "Size of one pixel in mm, for an export in pixels"},
    {"frame_rate", &Settings::frame_rate_hz, 1e-3, 1e6, Scope::reading,
     "Stages per second, if the export has no times"},
    {"steel_n", &Settings::steel_n, 0.01, 1, Scope::specimen,
     "Hardening exponent of a steel, for Keeler and Brazier's check"},
    {"png_scale", &Settings::png_scale, 1e-9, 10, Scope::reading, "The strain of one grey level of a PNG image"},
    {"png_offset", &Settings::png_offset, -1e4, 1e4, Scope::reading, "The strain of a black pixel; by default 0"},
    {"lower_share", &Settings::lower_share, 0.5, 0.999, Scope::campaign,
     "The share of specimens that lies above the lower curve; by default 0.9"},
    {"lower_confidence", &Settings::lower_confidence, 0.5, 0.999, Scope::campaign,
     "The confidence level of the lower curve; by default 0.95"},
    {"tolerance", &Settings::tolerance, 0, 0.5, Scope::campaign,
     "How far a batch may lie below the curve of --compare, in true major strain; by default 0.03"},
});

struct WordKey {
  std::string_view name;
  std::optional<std::string> Settings::* member;
  Scope scope;
  const char* help;
};
inline constexpr auto kWordKeys = std::to_array<WordKey>({
    {"material", &Settings::material, Scope::specimen, "The name of the sheet"},
    {"strain", &Settings::strain, Scope::reading,
     "The measure of the exported strains: true, engineering or green, or for % and mm/m as in engineering-percent "
     "and true-permille. `positions` computes the strains from the positions instead"},
    {"shear", &Settings::shear, Scope::reading, "Whether exported shear is `tensor` or `engineering`"},
    {"positions", &Settings::positions, Scope::reading, "Whether x, y and z are `deformed` or `undeformed`"},
    {"length_unit", &Settings::length_unit, Scope::reading,
     "The unit of length, if the files name none: mm, cm, m, um, in or px"},
    {"encoding", &Settings::encoding, Scope::reading,
     "The encoding of text that is not UTF-8, such as windows-1252 or utf-16"},
    {"displacements", &Settings::displacements, Scope::reading,
     "Whether displacements are `total`, or from image to image: `steps` of material points, or `steps-on-grid` on "
     "a grid that is fixed in space"},
    {"height", &Settings::height, Scope::reading, "`none` says that the sheet stays flat, so that it needs no z"},
    {"rolling_direction", &Settings::rolling_direction, Scope::specimen,
     "The specimens' angle to the rolling direction"},
    {"batch", &Settings::batch, Scope::specimen, "The batch or coil, for the report"},
    {"lubricant", &Settings::lubricant, Scope::specimen, "The lubricant, for the report"},
    {"operator", &Settings::operator_name, Scope::specimen, "Who ran the tests, for the report"},
});

struct SwitchKey {
  std::string_view name;
  std::optional<bool> Settings::* member;
  Scope scope;
  const char* help;
};
inline constexpr auto kSwitchKeys = std::to_array<SwitchKey>({
    {"smooth", &Settings::smooth, Scope::campaign,
     "Also give the curves in the usual shape of a line and a rising branch"},
    {"mid_surface", &Settings::mid_surface, Scope::campaign,
     "Also give the curves for the middle of the sheet thickness, which a shell solver uses"},
    {"flat_sheet", &Settings::flat_sheet, Scope::campaign, "Show the flat-sheet curve on the certificate too"},
});

struct CertificateKey {
  std::string_view name;
  std::optional<std::string> CertificateSettings::* member;
};
inline constexpr auto kCertificateKeys = std::to_array(
    {CertificateKey{"language", &CertificateSettings::language},
     CertificateKey{"method", &CertificateSettings::method}, CertificateKey{"lab", &CertificateSettings::lab},
     CertificateKey{"logo", &CertificateSettings::logo}, CertificateKey{"customer", &CertificateSettings::customer},
     CertificateKey{"report_number", &CertificateSettings::report_number},
     CertificateKey{"date", &CertificateSettings::date}, CertificateKey{"rig", &CertificateSettings::rig},
     CertificateKey{"dic_system", &CertificateSettings::dic_system},
     CertificateKey{"checked_by", &CertificateSettings::checked_by},
     CertificateKey{"temperature", &CertificateSettings::temperature},
     CertificateKey{"punch_diameter", &CertificateSettings::punch_diameter},
     CertificateKey{"yield_strength", &CertificateSettings::yield_strength},
     CertificateKey{"tensile_strength", &CertificateSettings::tensile_strength},
     CertificateKey{"elongation", &CertificateSettings::elongation},
     CertificateKey{"n_value", &CertificateSettings::n_value},
     CertificateKey{"r_value", &CertificateSettings::r_value},
     CertificateKey{"remarks", &CertificateSettings::remarks}});

}  // namespace neckline::io
