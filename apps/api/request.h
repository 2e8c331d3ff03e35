#pragma once

#include <chrono>
#include <mutex>

#include "apps/api/neckline.h"
#include "apps/job/job.h"
#include "forming/part/part.h"

namespace neckline::api {

/// A caller's request while it runs. It supplies the specimens, and reports the progress.
class Request {
 public:
  explicit Request(const neckline_request& request) : request_(request) {}

  /// Gives the input and the settings to their keys.
  void apply_to(job::Keys& keys) const;
  /// Opens the part from its files or its arrays.
  [[nodiscard]] std::unique_ptr<io::PartSource> part(const io::PartOptions& options, int threads) const;

  /// Makes the campaign from its folder or its arrays.
  [[nodiscard]] forming::Campaign campaign(const job::Job& job) const;

  /// Opens a specimen from its files or its arrays. Reading a stage may throw `Stopped`.
  std::shared_ptr<const io::StageSource> open(const forming::SpecimenEntry& entry, const io::Settings& settings);
  /// The digest of a specimen in memory. The specimen must have been opened.
  [[nodiscard]] std::string digest(const forming::SpecimenEntry& entry) const;

  /// Reports the share that is done, if one is given. Throws `Stopped` if the caller wants to stop.
  void report(std::optional<double> done = {});

 private:
  [[nodiscard]] std::span<const neckline_specimen> specimens() const;

  const neckline_request& request_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point last_asked_;
  double done_ = 0;
  bool stopped_ = false;
};

}  // namespace neckline::api
