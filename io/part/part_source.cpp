#include "io/part/part_source.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/strain_measure.h"

namespace neckline::io {

int Names::index_of(std::string_view name) {
  if (last_ >= 0 && names_[last_] == name) return last_;
  const auto [entry, is_new] = indices_.emplace(name, static_cast<int>(names_.size()));
  if (is_new) names_.emplace_back(name);
  return last_ = entry->second;
}

std::string PartFacts::id_text(std::int64_t id) const {
  return id < 0 ? labels.all().at(static_cast<std::size_t>(-id - 1)) : std::to_string(id);
}

void PartOptions::require_measure(const char* format, std::string_view measure) const {
  const StrainWords said = read_strain_words(settings.strain.value_or(""));
  if (settings.strain && (said.kind != read_strain_words(measure).kind || said.factor.value_or(1) != 1))
    throw UsageError(text("{} always holds {} strain. Leave out --strain", format, measure));
}

void check(const PartOptions& options) {
  // A part has more kinds of column than a specimen, and checks their names itself.
  Settings settings = options.settings;
  settings.columns.clear();
  check(settings);
}

}  // namespace neckline::io
