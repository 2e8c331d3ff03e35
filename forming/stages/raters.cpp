#include "forming/stages/raters.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/text_table.h"

namespace neckline::stages {
namespace {

using LabelRow = io::RaterLabels::Row;

InputError fault_at(const io::RaterLabels& labels, const LabelRow& row, std::string_view cause) {
  return InputError(text("{}:{}: {}", labels.file.string(), row.line, cause));
}

std::vector<io::Path> label_files(const std::vector<io::Path>& paths) {
  std::vector<io::Path> files;
  for (const io::Path& path : paths) {
    if (!std::filesystem::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const std::size_t before = files.size();
    for (const io::Path& entry : io::list_folder(path)) {
      // Ignoring a spreadsheet would drop a rater unnoticed.
      if (const std::string kind = lower_case(entry.extension().string());
          kind.starts_with(".xls") || kind == ".ods")
        throw InputError(text("{}: is a spreadsheet file. Save it as CSV, and move the original to another folder",
                              entry.string()));
      if (io::is_text_file(entry)) files.push_back(entry);
    }
    if (files.size() == before) throw InputError(text("{}: holds no CSV file of labels", path.string()));
  }
  return files;
}

/// Gives each row the campaign's own spelling of its specimen.
void match_specimens(io::RaterLabels& labels, const forming::Campaign& campaign) {
  std::vector<std::string> names;
  names.reserve(campaign.specimens.size() + campaign.settings.exclude.size() + campaign.left_out.size());
  for (const forming::SpecimenEntry& entry : campaign.specimens) names.push_back(entry.name);
  for (const auto& [name, reason] : campaign.settings.exclude) names.push_back(name);
  for (const forming::LeftOut& entry : campaign.left_out) names.push_back(entry.name);
  std::map<std::string, int> lines;
  for (LabelRow& row : labels.rows) {
    auto found = std::ranges::find(names, row.specimen);
    if (found == names.end()) found = std::ranges::find(names, lower_case(row.specimen), lower_case);
    if (found == names.end())
      throw fault_at(
          labels, row,
          text("\"{}\" is not a specimen of the campaign, such as {}", row.specimen.substr(0, 80), names.front()));
    row.specimen = *found;
    if (const auto [earlier, fresh] = lines.emplace(row.specimen, row.line); !fresh)
      throw fault_at(labels, row,
                     text("{} is labelled in line {} already; each rater needs a separate file", row.specimen,
                          earlier->second));
  }
}

/// "kim (1)", as a browser names a second download, is still Kim.
std::string rater_key(const io::Path& file) {
  std::string name = lower_case(file.stem().string());
  const std::size_t bracket = name.find_last_not_of("0123456789", name.size() - 2);
  if (!name.ends_with(')') || bracket == std::string::npos || bracket == 0 || name[bracket] != '(') return name;
  return name.substr(0, name.find_last_not_of(' ', bracket - 1) + 1);
}

}  // namespace

Raters::Raters(const std::vector<io::Path>& paths, const forming::Campaign& campaign) {
  for (const io::Path& file : label_files(paths)) {
    for (const io::RaterLabels& earlier : files_) {
      if (rater_key(earlier.file) == rater_key(file))
        throw InputError(
            text("{} and {} have the name of the same rater, who would count twice. Remove or rename one of them",
                 earlier.file.string(), file.string()));
    }
    match_specimens(files_.emplace_back(io::read_labels(file)), campaign);
  }
}

bool Raters::any_simulated() const { return std::ranges::any_of(files_, &io::RaterLabels::simulated); }

Ratings Raters::ratings_of(const std::string& specimen, int stages) const {
  Ratings ratings;
  for (int rater = 0; rater < std::ssize(files_); ++rater) {
    const auto row = std::ranges::find(files_[rater].rows, specimen, &LabelRow::specimen);
    if (row == files_[rater].rows.end()) continue;
    for (const int stage : row->marks.first) {
      if (stage >= stages && stage != StageMarks::kNever)
        throw fault_at(files_[rater], *row,
                       text("{} has no stage {}; its stages run from 0 to {}", specimen, stage, stages - 1));
    }
    ratings[rater] = row->marks;
  }
  return ratings;
}

StageMarks majority_of(const Ratings& ratings) {
  StageMarks majority;
  for (std::size_t mark = 0; mark < majority.first.size() && !ratings.empty(); ++mark) {
    std::vector<int> stages;
    for (const auto& [rater, marks] : ratings) stages.push_back(marks.first[mark]);
    std::ranges::sort(stages);
    majority.first[mark] = stages[stages.size() / 2];
  }
  return majority;
}

void count_votes(const Ratings& ratings, int stages, stats::Table& votes) {
  for (int stage = 0; stage < stages; ++stage) {
    stats::Row& row = votes.emplace_back(kClassNames.size());
    for (const auto& [rater, marks] : ratings) ++row[marks.class_at(stage)];
  }
}

}  // namespace neckline::stages
