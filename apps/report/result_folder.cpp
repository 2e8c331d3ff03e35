#include "apps/report/result_folder.h"

#include <algorithm>
#include <array>
#include <span>

#include "forming/specimen/campaign_folder.h"
#include "io/own_files.h"

namespace neckline::report {
namespace {

using io::Output;

constexpr std::array kRunFiles{kResultFile, kReportFile,    kCertificateFile,
                               kCurvesFile, kSpecimensFile, kDiagramFile};

Output kind_at(const io::Path& name) {
  if (name == kResultFile) return Output::result;
  if (name == kReportFile) return Output::report;
  if (name == kCertificateFile) return Output::certificate;
  if (name == kCurvesFile) return Output::curves;
  if (name == kSpecimensFile) return Output::specimens;
  return name == kDiagramFile ? Output::diagram : Output::picture;
}

}  // namespace

std::string display_name(const io::Path& file) {
  const io::Path named = forming::named_path(file);
  return (named.filename() == kResultFile ? named.parent_path() : named).filename().string();
}

void require_result_folder(const io::Path& folder, bool with_curves) {
  for (const char* name : std::span(kRunFiles).first(with_curves ? kRunFiles.size() : 2))
    io::require_replaceable(folder / name, {kind_at(name)});
}

void replace_results(const io::Path& folder, std::map<io::Path, std::string> files) {
  const io::Path pictures = folder / kPicturesFolder;
  const io::HeldFolder held(folder);
  held.remove_abandoned_drafts(pictures);
  std::vector<io::Path> stale(kRunFiles.begin(), kRunFiles.end());
  if (std::filesystem::is_directory(pictures)) {
    for (const io::Path& picture : io::list_folder(pictures)) stale.push_back(kPicturesFolder / picture.filename());
  }
  std::erase_if(stale, [&](const io::Path& name) {
    // If the file system ignores case, a new picture replaces one whose name differs only in case.
    const auto replaces = [&](const auto& file) {
      std::error_code absent;
      return std::filesystem::equivalent(folder / file.first, folder / name, absent);
    };
    return io::output_kind(folder / name) != kind_at(name) || std::ranges::any_of(files, replaces);
  });
  std::map<io::Path, std::string> placed;
  for (auto& [name, content] : files) {
    io::require_replaceable(folder / name, {kind_at(name)});
    placed[folder / name] = std::move(content);
  }
  for (const io::Path& name : stale) io::require_closed(folder / name);
  io::write_together(placed);
  for (const io::Path& name : stale) std::filesystem::remove(folder / name);
  if (std::filesystem::is_directory(pictures) && std::filesystem::is_empty(pictures))
    std::filesystem::remove(pictures);
}

std::vector<io::Path> exports_in(const io::Path& folder) {
  std::vector<io::Path> files = io::list_folder(folder);
  std::erase_if(files, [](const io::Path& file) {
    const Output kind = io::output_kind(file);
    return kind != Output::card && kind != Output::paths;
  });
  return files;
}

}  // namespace neckline::report
