#include "forming/methods/paper/paper.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/region.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/pixel_neck.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kLeastFrames = 10;
/// More frames at once would only take memory, and leave the cache.
constexpr int kFramesPerBatch = 8;

/// From which the membership stays at `level` or above. NaN if it always or never does.
double stage_reaching(const Onset& onset, const std::vector<double>& necking, double level) {
  const double index = final_run_start(necking, level);
  return index > 0 ? stats::interpolate(onset.series.at("stage"), index) : NAN;
}

/// The necking may have begun anywhere in the transition. Beyond that, the method's moment is not quite that of our
/// rule, and as published it also moves with the camera. The shares are from simulated tests.
double uncertainty_of(const PaperTrack& track) {
  constexpr double kShareOfTransition = 0.5, kShareOfLimit = 0.035, kShareOfPublishedLimit = 0.15;
  const Onset& onset = track.onset;
  std::vector<double> later_phases = onset.series.at(kPhaseNames.front());
  for (double& membership : later_phases) membership = 1 - membership;
  const double start = stats::interpolate(onset.series.at("stage"), final_run_start(later_phases, 0.5));
  const double share = track.variant == PaperVariant::published ? kShareOfPublishedLimit : kShareOfLimit;
  return std::hypot(onset.uncertainty, kShareOfTransition * (onset.limit.major - limit_at(track.path, start).major),
                    share * onset.limit.major);
}

void read_onset(PaperTrack& track) {
  Onset& onset = track.onset;
  const std::vector<double>& necking = onset.series.at(kPhaseNames.back());
  const double stage = stage_reaching(onset, necking, 0.5);
  if (std::isnan(stage)) {
    onset.reason = necking.back() < 0.5 ? "its last frame is not in the necking cluster"
                                        : "all its frames are in the necking cluster";
    return;
  }
  onset.settle(track.path, stage);
  onset.uncertainty = uncertainty_of(track);
  if (!track.segmented_path.major.empty())
    onset.other_limits[kSegmentedLimit] = limit_at(track.segmented_path, stage);
  for (const double quantile : kQuantiles) {
    if (const double at = stage_reaching(onset, necking, quantile); !std::isnan(at))
      onset.other_limits[quantile_name(quantile)] = limit_at(track.path, at);
  }
}

void fit_clusters(const std::vector<PaperTrack*>& tracks) {
  const PaperVariant variant = tracks.front()->variant;
  std::vector<EmbeddedTest> tests(tracks.size());
  std::ranges::transform(tracks, tests.begin(), &PaperTrack::embedded);
  const Clustering clustering = cluster_tests(tests, variant);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const auto add = [&](const std::string& name, const stats::Table& rows, std::size_t column) {
      for (const stats::Row& row : rows) tracks[i]->onset.series[name].push_back(row[column]);
    };
    const auto& [memberships, own_memberships, components] = clustering.tests[i];
    add("pc1", components, 0);
    add("pc2", components, 1);
    for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
      add(kPhaseNames[phase], memberships, phase);
      if (variant != PaperVariant::published) add(text("own_{}", kPhaseNames[phase]), own_memberships, phase);
    }
    read_onset(*tracks[i]);
  }
}

stats::Row row_of(const nn::Embedding& embedding) { return {embedding.begin(), embedding.end()}; }

/// Three clusters appear in any frames. If the network sees only one class, they would split a drift within it, and
/// give a limit that may be far too high. Returns that reason, or an empty string.
std::string why_one_class(const stats::Table& embeddings, const LoadedModel& model) {
  constexpr double kMostNeckedShare = 0.95;
  const auto is_necked = [&](const stats::Row& embedding) {
    double nearer = 0;
    for (std::size_t axis = 0; axis < embedding.size(); ++axis)
      nearer += std::pow(embedding[axis] - model.class_centres[0][axis], 2) -
                std::pow(embedding[axis] - model.class_centres[1][axis], 2);
    return nearer > 0;
  };
  const auto necked = static_cast<double>(std::ranges::count_if(embeddings, is_necked));
  if (necked > kMostNeckedShare * static_cast<double>(embeddings.size()))
    return "the network sees a neck from the start of its window; record more of the test";
  return necked == 0 ? "the network sees a neck in none of its frames" : "";
}

/// The paper's random crops, which fill the space between the frames. Each stands for two frames.
stats::Table embedded_crops(const DifferenceFrames& frames, const LoadedModel& model, const Random& random) {
  stats::Table rows(frames.count());
  for (int end = frames.count(); end > 0; end -= 2 * kFramesPerBatch) {
    const int first = std::max(end - 2 * kFramesPerBatch, 0);
    std::vector<nn::Frame> crops;
    for (int frame = end - 1; frame >= first; frame -= 2) {
      Random draws = random.fork(frame);
      const nn::Frame crop = frames.random_crop(frames.first() + frame, draws);
      crops.push_back(nn::mirrored(crop, kDifferenceRecipe.side, nn::mirrored_pose(draws)));
    }
    const std::vector<nn::Embedding> embeddings = nn::embed(model.network, crops);
    for (int frame = first; frame < end; ++frame) rows[frame] = row_of(embeddings[(end - 1 - frame) / 2]);
  }
  return rows;
}

/// Fills `rows` with the embeddings. It works backwards, so that the decoder can stop where the neck begins.
PixelNeck run_network(const Specimen& specimen, const DifferenceFrames& frames, const LoadedModel& model,
                      stats::Table& rows) {
  const Image measured = frames.window().crop(specimen.final_increment);
  Image in_core(specimen.final_increment.width, specimen.final_increment.height, 0);
  for (const int node : specimen.core.nodes) in_core[node] = 1;
  Region core{centre_pixel(measured)};
  for (const Region& part : parts_above(frames.window().crop(in_core), 0.5F))
    core.insert(core.end(), part.begin(), part.end());

  std::vector<Image> probabilities(frames.count());
  rows.resize(frames.count());
  PixelTrace trace(std::move(core), frames.count());
  for (int end = frames.count(); end > 0; end -= kFramesPerBatch) {
    const int first = std::max(end - kFramesPerBatch, 0);
    const std::vector<nn::Frame> own = specimen.fields.in_parallel(
        end - first, [&](int frame) { return frames.frame(frames.first() + first + frame); });
    std::vector<nn::Embedding> embeddings;
    if (trace.has_ended()) {
      embeddings = nn::embed(model.network, own);
    } else {
      for (nn::Prediction& prediction : nn::predict(model.network, own)) {
        probabilities[first + embeddings.size()] = probability_image(prediction.probability, measured);
        embeddings.push_back(std::move(prediction.embedding));
      }
      // A frame needs the one before it too.
      trace.follow_back_to(first > 0 ? first + 1 : 0, probabilities);
    }
    std::ranges::transform(embeddings, rows.begin() + first, row_of);
  }
  return trace.neck();
}

}  // namespace

std::string quantile_name(double quantile) { return text("quantile_{:.2f}", quantile); }

PaperTrack track_paper(const Specimen& specimen, const LoadedModel& model, Random random) {
  const DifferenceFrames frames(specimen, model.variant);
  if (frames.count() < kLeastFrames) {
    return {.onset = Onset::invalid(
                text("its window holds {} frames; three clusters need {}", frames.count(), kLeastFrames))};
  }
  PaperTrack track{
      .onset = {.window = frames.basis()}, .embedded = {.travel_mm = frames.travel_mm()}, .variant = model.variant};
  const PixelNeck neck = run_network(specimen, frames, model, track.embedded.frames);

  Onset& onset = track.onset;
  onset.area = frames.window().nodes_in(neck.area, specimen.final_increment);
  if (onset.area.empty())
    return {.onset = Onset::invalid("the network segments no neck where the sheet thins fastest")};
  if (model.variant == PaperVariant::published) {
    track.embedded.crops = embedded_crops(frames, model, random);
  } else if (std::string reason = why_one_class(track.embedded.frames, model); !reason.empty()) {
    return {.onset = Onset::invalid(std::move(reason))};
  }
  track.segmented_path = strain_path(specimen.fields, onset.area);
  track.path = model.variant == PaperVariant::published ? track.segmented_path : specimen.core_path;
  if (neck.first_frame > 0)
    onset.other_limits[kPixelLimit] = limit_at(track.path, frames.first() + neck.first_frame);
  onset.series["pixel_probability"] = neck.peak;
  for (int frame = 0; frame < frames.count(); ++frame) {
    const int stage = frames.first() + frame;
    onset.series["stage"].push_back(stage);
    onset.series["area_mm2"].push_back(neck.pixels[frame] * DifferenceFrames::kPitchMm *
                                       DifferenceFrames::kPitchMm);
    onset.series["major"].push_back(track.path.major[stage]);
    onset.series["minor"].push_back(track.path.minor[stage]);
  }
  return track;
}

void cluster_paper(std::span<PaperTrack> tracks) {
  std::vector<PaperTrack*> open;
  for (PaperTrack& track : tracks) {
    if (!track.embedded.frames.empty()) open.push_back(&track);
  }
  if (open.empty()) return;
  try {
    fit_clusters(open);
  } catch (const NumericError& error) {
    for (PaperTrack* track : open)
      track->onset.reason = text("three clusters could not be fitted: {}", error.what());
  }
}

}  // namespace neckline::forming
