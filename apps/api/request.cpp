#include "apps/api/request.h"

#include "apps/api/array_part.h"
#include "apps/api/array_source.h"
#include "apps/api/guard.h"
#include "io/digest.h"
#include "io/open_source.h"

namespace neckline::api {
namespace {

/// Lets the caller stop within a long specimen too.
class InterruptibleSource final : public io::StageSource {
 public:
  InterruptibleSource(std::unique_ptr<const io::StageSource> source, Request& request)
      : source_(std::move(source)), request_(request) {
    recording_ = source_->recording();
  }

  [[nodiscard]] io::Stage read(int stage) const override {
    request_.report();
    return source_->read(stage);
  }

 private:
  std::unique_ptr<const io::StageSource> source_;
  Request& request_;
};

}  // namespace

std::span<const neckline_specimen> Request::specimens() const {
  return {&given(request_.specimens, "specimens"), request_.specimen_count};
}

void Request::apply_to(job::Keys& keys) const {
  if ((request_.path == nullptr) == (request_.specimen_count == 0))
    throw UsageError("give either a path or specimens in memory");
  if (request_.setting_count > 0) given(request_.settings, "settings");
  const std::string input = request_.path != nullptr ? request_.path : "(arrays in memory)";
  std::vector<std::string> settings;
  for (const char* setting : std::span(request_.settings, request_.setting_count))
    settings.emplace_back(&given(setting, "setting"));
  // "./" keeps the input from being read as a flag, so that the recorded command can be run again.
  keys.apply(input.starts_with('-') ? "./" + input : input, settings);
}

std::unique_ptr<io::PartSource> Request::part(const io::PartOptions& options, int threads) const {
  return request_.path != nullptr ? forming::open_part(request_.path, options, threads)
                                  : open_array_part(specimens(), options, threads);
}

forming::Campaign Request::campaign(const job::Job& job) const {
  if (request_.path != nullptr) return job.open_input();
  if (!job.with_curves && specimens().size() > 1) throw UsageError("this call takes one specimen");
  std::vector<std::string> names;
  for (const neckline_specimen& specimen : specimens()) {
    const std::string name = &given(specimen.name, "name");
    if (name.empty() || name.find_first_of("/\\:") != std::string::npos || std::ranges::count(names, name) > 0)
      throw UsageError(text("\"{}\": each specimen needs a unique name, without slashes or colons", name));
    names.push_back(name);
  }
  return forming::campaign_of(names, job.settings);
}

std::shared_ptr<const io::StageSource> Request::open(const forming::SpecimenEntry& entry,
                                                     const io::Settings& settings) {
  report();
  return std::make_shared<InterruptibleSource>(
      request_.path != nullptr
          ? io::open_source(entry.path, settings)
          : open_arrays(*std::ranges::find(specimens(), entry.name, &neckline_specimen::name), settings),
      *this);
}

std::string Request::digest(const forming::SpecimenEntry& entry) const {
  const neckline_specimen& specimen = *std::ranges::find(specimens(), entry.name, &neckline_specimen::name);
  std::map<std::string, std::string> digests;
  for (const neckline_column& column : std::span(specimen.columns, specimen.column_count))
    digests[column.heading] =
        io::digest_of_text({reinterpret_cast<const char*>(column.values), sizeof(double) * column.count});
  return io::digest_of_listing(digests);
}

void Request::report(std::optional<double> done) {
  // Reporting more often would slow down a caller that has to wait for a lock each time.
  constexpr std::chrono::milliseconds kPause(50);
  if (request_.progress == nullptr) return;
  const std::scoped_lock lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); !stopped_ && (done || now - last_asked_ > kPause)) {
    done_ = done.value_or(done_);
    last_asked_ = now;
    stopped_ = request_.progress(done_, request_.progress_data) != 0;
  }
  if (stopped_) throw Stopped();
}

}  // namespace neckline::api
