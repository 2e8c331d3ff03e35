#pragma once

#include <future>

#include "io/open_source.h"

namespace neckline::io {

/// `digest_of_specimen` in the background, or with no threads when it is asked for. An empty path has an empty
/// digest. The work stops with this object, so that the refusal of a large input does not wait for it.
class PendingDigest {
 public:
  PendingDigest(const Path& path, const Settings& settings, int threads)
      : digest_(std::async(threads > 0 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                           [=, stop = unwanted_.get_token()] {
                             return path.empty() ? ""
                                                 : digest_of_specimen(path, settings, std::max(threads, 1), stop);
                           })) {}
  ~PendingDigest() { unwanted_.request_stop(); }
  PendingDigest(const PendingDigest&) = delete;
  PendingDigest& operator=(const PendingDigest&) = delete;

  std::string get() { return digest_.get(); }

 private:
  std::stop_source unwanted_;
  std::future<std::string> digest_;
};

}  // namespace neckline::io
