#pragma once

#include <memory>

#include "apps/job/common_options.h"
#include "apps/report/report.h"

namespace neckline::job {

/// What the commands that evaluate share.
struct MethodOptions {
  std::vector<std::string> methods, models;
  bool as_published = false;

  void add_to(Keys& keys);
};

/// The models, once for each specimen that is evaluated at the same time.
class Workers {
 public:
  Workers(const CommonOptions& common, const MethodOptions& wanted, int specimens);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  std::vector<forming::Models> models;
  forming::EvaluationOptions options;
  report::Provenance provenance;

 private:
  struct Worker;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace neckline::job
