#pragma once

#include <chrono>
#include <mutex>

#include "apps/api/neckline.h"
#include "apps/cli/job.h"
#include "forming/part/part.h"

namespace neckline::api {

/// A caller's request while it is worked on: where its specimens come from, and who hears of the progress.
class Request {
 public:
  explicit Request(const neckline_request& request) : request_(request) {}

  /// The input and the settings as a command line.
  [[nodiscard]] std::vector<std::string> arguments() const;
  /// From its file or its arrays.
  [[nodiscard]] forming::Part part(const io::Settings& settings) const;

  /// Parses the settings with the flags of the subcommand `name`, opens the input, and passes both to `work`.
  void run(const std::string& name, void (*add_flags)(cli::Command&, cli::JobOptions&),
           const std::function<void(const cli::JobOptions&, const forming::Campaign&)>& work) const;

  /// From its files or its arrays. Reading a stage may throw `Stopped`.
  std::shared_ptr<const io::StageSource> open(const forming::SpecimenEntry& entry, const io::Settings& settings);
  /// Of a specimen in memory that has been opened.
  [[nodiscard]] std::string digest(const forming::SpecimenEntry& entry) const;

  /// Tells the caller which share is done, or without one only asks whether to go on. Throws `Stopped` if not.
  void report(std::optional<double> done = {});

 private:
  [[nodiscard]] forming::Campaign campaign_in_memory(const cli::JobOptions& options) const;
  [[nodiscard]] std::span<const neckline_specimen> specimens() const;

  const neckline_request& request_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point last_asked_;
  double done_ = 0;
  bool stopped_ = false;
};

}  // namespace neckline::api
