#pragma once

// The keys of campaign.toml that hold one value.

#include "io/settings.h"

namespace neckline::io {

struct NumberKey {
  std::string_view name;
  std::optional<double> Settings::* member;
  double lowest, highest;
};
inline constexpr auto kNumberKeys = std::to_array(
    {NumberKey{"thickness", &Settings::thickness_mm, 0.05, 10},
     NumberKey{"punch_speed", &Settings::punch_speed_mm_s, 1e-3, 1e4},
     NumberKey{"mm_per_px", &Settings::mm_per_px, 1e-5, 10},
     NumberKey{"frame_rate", &Settings::frame_rate_hz, 1e-3, 1e6},
     NumberKey{"steel_n", &Settings::steel_n, 0.01, 1}, NumberKey{"png_scale", &Settings::png_scale, 1e-9, 10},
     NumberKey{"png_offset", &Settings::png_offset, -1e4, 1e4},
     NumberKey{"lower_share", &Settings::lower_share, 0.5, 0.999},
     NumberKey{"lower_confidence", &Settings::lower_confidence, 0.5, 0.999},
     NumberKey{"tolerance", &Settings::tolerance, 0, 0.5}});

struct WordKey {
  std::string_view name;
  std::optional<std::string> Settings::* member;
};
inline constexpr auto kWordKeys =
    std::to_array({WordKey{"material", &Settings::material}, WordKey{"strain", &Settings::strain},
                   WordKey{"shear", &Settings::shear}, WordKey{"positions", &Settings::positions},
                   WordKey{"length_unit", &Settings::length_unit}, WordKey{"encoding", &Settings::encoding},
                   WordKey{"displacements", &Settings::displacements}, WordKey{"height", &Settings::height},
                   WordKey{"rolling_direction", &Settings::rolling_direction}, WordKey{"batch", &Settings::batch},
                   WordKey{"lubricant", &Settings::lubricant}, WordKey{"operator", &Settings::operator_name}});

struct SwitchKey {
  std::string_view name;
  bool Settings::* member;
};
inline constexpr auto kSwitchKeys =
    std::to_array({SwitchKey{"smooth", &Settings::smooth}, SwitchKey{"mid_surface", &Settings::mid_surface},
                   SwitchKey{"flat_sheet", &Settings::flat_sheet}});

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
