#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/progress.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/classical/iso.h"
#include "forming/methods/stage_view.h"
#include "forming/neck/depth.h"
#include "forming/specimen/campaign.h"

namespace neckline::forming {

/// Why no curve counts a specimen. Earlier results did not store the kind, so it may be `unknown`.
enum class Exclusion : std::uint8_t {
  off_the_apex,
  at_the_edge,
  too_slow,
  copy,
  unlike_path,
  not_evaluated,
  unknown
};

struct SpecimenResult {
  SpecimenEntry entry;
  /// Why it could not be evaluated. All its methods are then `invalid`, and the rest below is unset.
  std::string error;
  std::map<std::string, Onset> methods;
  /// The first chosen method that suits this kind of data.
  std::string default_method = kNetwork;
  /// Why no curve counts it, although it was evaluated.
  std::string left_out;
  /// The kind of that reason, or of the one that `keep` has overruled.
  std::optional<Exclusion> exclusion;
  /// Whether the test went on to a neck or a crack.
  bool failed = false;
  io::Settings settings;

  std::string format, material;
  /// False for a history. A history has no neck position, picture, pitch or depth, and needs no thickness.
  bool has_field = false;
  bool simulated = false;
  int stages = 0;
  Ending ending;
  double thickness_mm = NAN, pitch_mm = NAN;
  std::vector<double> time_s;
  std::vector<std::string> assumptions;
  std::vector<Flaw> flaws;
  bool travel_refused = false;
  /// Nodes, summed over the stages, that lacked a point and were filled in.
  long filled_nodes = 0;
  /// The core, undeformed, in the input's axes.
  std::array<double, 3> neck_mm{};
  /// At the last valid stage.
  Curvature curvature;
  Region core;
  StrainPath core_path;
  DepthHistory depths;
  /// The flanks' thinning rate as a share of the core's, at each stage.
  std::vector<double> flank_share;
  /// At the default method's onset, if it found one, and at the last valid stage.
  std::vector<StageView> views;
  /// At `EvaluationOptions::explained_stages`, with the networks' maps.
  std::vector<StageView> explained;
  Film film;
  /// The cross sections that `iso` has cut.
  std::vector<Section> sections;
  std::string sha256;
  /// What the user has decided instead of the program.
  std::vector<std::string> set_by_hand;
  /// What a simulated specimen's native file says of its test and its true onset. No method reads it.
  std::map<std::string, double> simulation;

  [[nodiscard]] const Onset& answer() const { return methods.at(default_method); }
  /// `keep` does not overrule this.
  [[nodiscard]] bool no_repeat() const {
    return exclusion == Exclusion::copy || exclusion == Exclusion::unlike_path;
  }
};

using SourceOpener =
    std::function<std::shared_ptr<const io::StageSource>(const SpecimenEntry&, const io::Settings&)>;

struct EvaluationOptions {
  std::uint64_t seed = 1;
  /// The threads that read stages ahead, for each specimen.
  int reading_threads = 1;
  /// As `chosen_methods` orders them. `network` and `paper` need their models.
  std::vector<std::string> methods = method_names();
  std::vector<int> explained_stages;
  bool makes_film = false;
  /// False if the default method's answer is only displayed, and must not decide whether a specimen is valid.
  bool judges_onset = true;
  /// The worker calls this last for each specimen with a field, while it is still open. May throw `InputError`.
  std::function<void(const Specimen&, SpecimenResult&)> also;
  /// Opens the fields instead of `io::open_source`. An entry without a path needs it.
  SourceOpener open;
  /// Gives `sha256`. The worker calls it for each specimen that has been evaluated.
  std::function<std::string(const SpecimenEntry&, const io::Settings&)> digest;
};

/// The default method of the specimens with a field, if there are any.
std::string default_method(const std::vector<SpecimenResult>& results);
/// The method that the settings ask for, if the result `any` has it. Otherwise `usual`.
std::string certified_method(const SpecimenResult& any, const std::string& usual, const io::Settings& settings);
/// Null if no specimen could be evaluated. The result gives the campaign's material and thickness.
const SpecimenResult* first_evaluated(const std::vector<SpecimenResult>& results);
/// In the usual order.
std::vector<std::string> methods_in(const SpecimenResult& result);

/// One recording, with `paper`'s clusters fitted to it alone. Bad input gives an `error`.
SpecimenResult evaluate_alone(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                              const Models& models, const EvaluationOptions& options);

/// Every method on every specimen. One that cannot be read or computed does not stop the others. Refuses a campaign
/// of several materials, thicknesses or rolling directions, whose curve would mean nothing.
///
/// As many specimens are evaluated at once as there are `workers`, which must each have a back end of their own.
/// They share one `FieldSequence::kWindowBytes` of memory. Their number changes no result.
std::vector<SpecimenResult> evaluate(const Campaign& campaign, const std::vector<Models>& workers,
                                     const EvaluationOptions& options, const Progress& progress = {});

}  // namespace neckline::forming
