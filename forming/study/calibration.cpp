#include "forming/study/calibration.h"

#include "engine/base/error.h"
#include "forming/methods/network/network.h"
#include "forming/sim/random_draws.h"
#include "io/open_source.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// NaN unless the flanks decide the onset, and the model finds it.
double error_on(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                const LoadedModel& model) {
  const std::optional<TrueOnset> truth = stored_truth(source->recording());
  if (!truth || !truth->necked || !truth->scored() || truth->decided_by != Criterion::flanks) return NAN;
  try {
    return network_onset(Specimen(source, settings), model).limit.major - truth->major;
  } catch (const Error&) {
    // A poor camera, or a model that has learnt nothing yet, must not cost the finished training.
    return NAN;
  }
}

}  // namespace

std::vector<double> onset_errors(const LoadedModel& model, const HeldOut& specimen, Random random) {
  constexpr int kCameras = 6;
  const auto source = with_true_onset(io::open_source(specimen.path, specimen.settings));
  const bool surface = is_surface(source->recording());
  std::vector<double> errors;
  for (int view = 0; view < (surface ? kCameras : 1); ++view) {
    const Random stream = random.fork(view);
    const double error = error_on(
        surface
            ? std::make_shared<VirtualDic>(source, draw_camera(source->recording(), stream.fork(0)), stream.fork(1))
            : source,
        specimen.settings, model);
    if (!std::isnan(error)) errors.push_back(error);
  }
  return errors;
}

Calibration calibration_of(const LoadedModel& model, const std::vector<HeldOut>& specimens, Random random) {
  constexpr std::size_t kLeastNecks = 20;
  std::vector<float> errors;
  for (std::size_t item = 0; item < specimens.size(); ++item) {
    for (const double error : onset_errors(model, specimens[item], random.fork(item)))
      errors.push_back(static_cast<float>(error));
  }
  if (errors.size() < kLeastNecks) return {};
  const float bias = stats::median(errors);
  double distance = 0;
  for (const float error : errors) distance += std::abs(error - bias) / static_cast<double>(errors.size());
  // The errors fall off about as Laplace's distribution does, of which 95 % lie within three mean distances.
  return {.bias = bias, .uncertainty = 1.5 * distance};
}

}  // namespace neckline::forming
