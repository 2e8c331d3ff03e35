#include "io/settings.h"

#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/strain_measure.h"
#include "io/settings_keys.h"

namespace neckline::io {

void check(const Settings& settings) {
  for (const auto& [name, member, lowest, highest, scope, help] : kNumberKeys) {
    const std::optional<double>& value = settings.*member;
    if (value && !(*value >= lowest && *value <= highest)) {
      throw UsageError(text("{} is {:g}, but must lie between {:g} and {:g}", name, *value, lowest, highest));
    }
  }
  if (settings.strain && settings.strain != kFromPositions && !read_strain_words(*settings.strain).kind)
    throw UsageError(
        "strain must be true, engineering or green, with -percent or -permille added for % or mm/m; or positions");
  if (settings.shear && settings.shear != "tensor" && settings.shear != "engineering")
    throw UsageError("shear must be tensor or engineering");
  if (settings.positions && settings.positions != "deformed" && settings.positions != "undeformed")
    throw UsageError("positions must be deformed or undeformed");
  if (const auto& kind = settings.displacements; kind && kind != "total" && kind != kSteps && kind != kStepsOnGrid)
    throw UsageError("displacements must be total, steps or steps-on-grid");
  if (const auto& language = settings.certificate.language; language && language != "en" && language != "de")
    throw UsageError("language must be en or de");
  if (settings.height && settings.height != "none") throw UsageError("height can only be none, for a flat test");
  if (const auto& unit = settings.length_unit; unit && !is_pixel_unit(*unit) && !millimetres_per(*unit))
    throw UsageError("length_unit must be mm, cm, m, um, in or px");
  if (settings.encoding && !to_utf8("", *settings.encoding))
    throw UsageError(text("\"{}\" is not a known encoding; try windows-1252 or utf-16", *settings.encoding));
  for (const auto& [meaning, source] : settings.columns) {
    if (!read_heading(meaning).quantity)
      throw UsageError(text("columns: \"{}\" is not a quantity such as x, u, major or time", meaning));
  }
}

Settings Settings::of_specimen(const std::string& name) const {
  Settings all = *this;
  all.specimens.clear();
  const auto own = specimens.find(name);
  if (own == specimens.end()) return all;
  if (!last_stage) all.last_stage = own->second.last_stage;
  if (own->second.thickness_mm) all.thickness_mm = own->second.thickness_mm;
  if (own->second.rolling_direction) all.rolling_direction = own->second.rolling_direction;
  all.onset_stage = own->second.onset_stage;
  all.reason = own->second.reason;
  all.keep = own->second.keep;
  all.sections = own->second.sections;
  return all;
}

std::map<std::string, std::variant<double, std::string>> Settings::listed() const {
  std::map<std::string, std::variant<double, std::string>> values;
  const auto add = [&](const auto& keys) {
    for (const auto& key : keys) {
      if (const auto& value = this->*key.member) values[std::string(key.name)] = *value;
    }
  };
  add(kNumberKeys);
  add(kWordKeys);
  return values;
}

std::string CertificateSettings::logo_media_type() const {
  const std::string ending = lower_case(logo_file().extension().string());
  if (ending == ".png") return "image/png";
  if (ending == ".jpg" || ending == ".jpeg") return "image/jpeg";
  return ending == ".svg" ? "image/svg+xml" : "";
}

}  // namespace neckline::io
