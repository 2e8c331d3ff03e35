#include "forming/methods/paper/paper.h"

#include <algorithm>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/region.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/phases.h"
#include "forming/methods/paper/pixel_neck.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kLeastFrames = 10;
/// More frames at once would only take memory, and leave the cache.
constexpr int kFramesPerBatch = 8;
constexpr std::array kPhases{"homogeneous", "transition", "necking"};

/// The embeddings of a geometry in a row, each with its place in its own sequence, from 0 to 1.
struct Embeddings {
  stats::Table points;
  std::vector<double> time;

  void add(const stats::Table& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      points.push_back(rows[i]);
      time.push_back(static_cast<double>(i) / static_cast<double>(rows.size() - 1));
    }
  }
};

/// From which the membership stays at `level` or above. NaN if it always or never does.
double stage_reaching(const Onset& onset, const std::vector<double>& necking, double level) {
  const double index = final_run_start(necking, level);
  return index > 0 ? stats::interpolate(onset.series.at("stage"), index) : NAN;
}

void read_onset(PaperTrack& track) {
  Onset& onset = track.onset;
  const std::vector<double>& necking = onset.series.at(kPhases[Phases::kNecking]);
  const double stage = stage_reaching(onset, necking, 0.5);
  if (std::isnan(stage)) {
    onset.reason = necking.back() < 0.5 ? "its last frame is not in the necking cluster"
                                        : "all its frames are in the necking cluster";
    return;
  }
  onset.settle(track.path, stage);
  for (const double quantile : kQuantiles) {
    if (const double at = stage_reaching(onset, necking, quantile); !std::isnan(at))
      onset.other_limits[quantile_name(quantile)] = limit_at(track.path, at);
  }
}

/// The method fires when the neck rises above the camera's noise, so its limit moves with that noise.
void widen_for_noise(PaperTrack& track, const stats::Table& quieter_memberships) {
  std::vector<double> necking;
  for (const stats::Row& row : quieter_memberships) necking.push_back(row[Phases::kNecking]);
  Onset quieter;
  if (const double stage = stage_reaching(track.onset, necking, 0.5); !std::isnan(stage))
    quieter.settle(track.path, stage);
  track.onset.widen_for({quieter});
}

void fit_clusters(const std::vector<PaperTrack*>& tracks) {
  Embeddings embedded;
  for (const PaperTrack* track : tracks) {
    embedded.add(track->embeddings);
    embedded.add(track->augmented);
  }
  const Phases phases(embedded.points, embedded.time);
  for (PaperTrack* track : tracks) {
    const stats::Table own = phases.pca().project(track->embeddings, 2);
    const stats::Table memberships = phases.memberships(track->embeddings);
    for (std::size_t frame = 0; frame < own.size(); ++frame) {
      track->onset.series["pc1"].push_back(own[frame][0]);
      track->onset.series["pc2"].push_back(own[frame][1]);
      for (std::size_t phase = 0; phase < kPhases.size(); ++phase)
        track->onset.series[kPhases[phase]].push_back(memberships[frame][phase]);
    }
    read_onset(*track);
    if (!track->quieter.empty()) widen_for_noise(*track, phases.memberships(track->quieter));
  }
}

void cluster(std::span<PaperTrack> tracks) {
  std::vector<PaperTrack*> open;
  for (PaperTrack& track : tracks) {
    if (!track.embeddings.empty()) open.push_back(&track);
  }
  if (open.empty()) return;
  try {
    fit_clusters(open);
  } catch (const NumericError& error) {
    for (PaperTrack* track : open)
      track->onset.reason = text("three clusters could not be fitted: {}", error.what());
  }
}

/// The track of a window half as long. One twice as long would double the cost of the method.
PaperTrack later_half(const PaperTrack& track) {
  const std::size_t frames = track.embeddings.size();
  PaperTrack half{.path = track.path};
  for (std::size_t i = frames / 2; i < frames && frames / 2 >= kLeastFrames; ++i) {
    half.embeddings.push_back(track.embeddings[i]);
    if (!track.augmented.empty()) half.augmented.push_back(track.augmented[i]);
    half.onset.series["stage"].push_back(track.onset.series.at("stage")[i]);
  }
  return half;
}

/// Fills the track's embeddings. It works backwards, so that the decoder can stop where the neck begins.
PixelNeck run_network(const Specimen& specimen, const DifferenceFrames& frames, const LoadedModel& model,
                      const Random& random, PaperTrack& track) {
  const Image measured = frames.window().crop(specimen.final_increment);
  Image in_core(specimen.final_increment.width, specimen.final_increment.height, 0);
  for (const int node : specimen.core.nodes) in_core[node] = 1;
  Region core{centre_pixel(measured)};
  for (const Region& part : parts_above(frames.window().crop(in_core), 0.5F))
    core.insert(core.end(), part.begin(), part.end());

  std::vector<Image> probabilities(frames.count());
  for (stats::Table* table : {&track.embeddings, &track.augmented, &track.quieter}) table->resize(frames.count());
  PixelTrace trace(std::move(core), frames.count());
  for (int end = frames.count(); end > 0; end -= kFramesPerBatch) {
    const int first = std::max(end - kFramesPerBatch, 0);
    // Each of the `others` stands for two frames: first a random crop, then a difference over both steps.
    std::vector<nn::Frame> own, others;
    for (int frame = first; frame < end; ++frame) own.push_back(frames.frame(frames.first() + frame));
    for (int frame = end - 1; frame >= first; frame -= 2) {
      Random draws = random.fork(frame);
      const nn::Frame crop = frames.random_crop(frames.first() + frame, draws);
      others.push_back(nn::mirrored(crop, kDifferenceRecipe.side, nn::mirrored_pose(draws)));
      others.push_back(frames.quieter_frame(frames.first() + frame));
    }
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
    const std::vector<nn::Embedding> more = nn::embed(model.network, others);
    const auto row_of = [](const nn::Embedding& embedding) {
      return stats::Row(embedding.begin(), embedding.end());
    };
    for (int frame = first; frame < end; ++frame) {
      const int pair = (end - 1 - frame) / 2;
      track.embeddings[frame] = row_of(embeddings[frame - first]);
      track.augmented[frame] = row_of(more[2 * pair]);
      track.quieter[frame] = row_of(more[2 * pair + 1]);
    }
  }
  return trace.neck();
}

}  // namespace

std::string quantile_name(double quantile) { return text("quantile_{:.2f}", quantile); }

PaperTrack track_paper(const Specimen& specimen, const LoadedModel& model, Random random) {
  const DifferenceFrames frames(specimen);
  if (frames.count() < kLeastFrames) {
    return {.onset = Onset::invalid(
                text("its window holds {} frames; three clusters need {}", frames.count(), kLeastFrames))};
  }
  PaperTrack track{.onset = {.window = frames.basis()}};
  const PixelNeck neck = run_network(specimen, frames, model, random, track);

  Onset& onset = track.onset;
  onset.area = frames.window().nodes_in(neck.area, specimen.final_increment);
  if (onset.area.empty())
    return {.onset = Onset::invalid("the network segments no neck where the sheet thins fastest")};
  track.path = strain_path(specimen.fields, onset.area);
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
  std::vector<PaperTrack> halves(tracks.size());
  std::ranges::transform(tracks, halves.begin(), later_half);
  cluster(tracks);
  cluster(halves);
  for (std::size_t i = 0; i < tracks.size(); ++i) tracks[i].onset.widen_for({halves[i].onset});
}

}  // namespace neckline::forming
