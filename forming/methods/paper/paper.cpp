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
/// A new random stream begins after so many frames.
constexpr int kFramesPerStream = 32;
static_assert(kFramesPerStream % kFramesPerBatch == 0);
constexpr int kAugmentedCopies = 3;
constexpr std::array kPhases{"homogeneous", "transition", "necking"};

/// The embeddings of a geometry in a row, each with its place in its own sequence, from 0 to 1.
struct Embeddings {
  stats::Table points;
  std::vector<double> time;

  void add(const stats::Table& rows, std::size_t frames) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      points.push_back(rows[i]);
      time.push_back(static_cast<double>(i % frames) / static_cast<double>(frames - 1));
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
    quieter.settle(track.path, stage - 0.5);
  track.onset.widen_for({quieter});
}

void fit_clusters(const std::vector<PaperTrack*>& tracks) {
  Embeddings embedded;
  for (const PaperTrack* track : tracks) {
    embedded.add(track->embeddings, track->embeddings.size());
    embedded.add(track->augmented, track->embeddings.size());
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
    half.onset.series["stage"].push_back(track.onset.series.at("stage")[i]);
  }
  for (std::size_t i = 0; i < track.augmented.size(); ++i) {
    if (i % frames >= frames / 2) half.augmented.push_back(track.augmented[i]);
  }
  return half;
}

/// Fills the track's embeddings, and returns each frame's pixel probabilities.
std::vector<Image> run_network(const Specimen& specimen, const DifferenceFrames& frames, const LoadedModel& model,
                               const Random& random, PaperTrack& track) {
  const Image measured = frames.window().crop(specimen.final_increment);
  std::vector<Image> probabilities;
  track.augmented.resize(static_cast<std::size_t>(kAugmentedCopies) * frames.count());
  track.quieter.resize(frames.count());
  std::vector<Random> streams(kAugmentedCopies, random);
  for (int done = 0; done < frames.count(); done += kFramesPerBatch) {
    const auto batch_of = [&](const std::function<nn::Frame(int stage)>& frame_at) {
      std::vector<nn::Frame> batch;
      for (int i = done; i < std::min(done + kFramesPerBatch, frames.count()); ++i)
        batch.push_back(frame_at(frames.first() + i));
      return batch;
    };
    const auto embed_into = [&](stats::Table& table, int row, const std::vector<nn::Frame>& batch) {
      for (const nn::Embedding& embedding : nn::embed(model.network, batch))
        table[row++].assign(embedding.begin(), embedding.end());
    };
    for (const nn::Prediction& prediction :
         nn::predict(model.network, batch_of([&](int stage) { return frames.frame(stage); }))) {
      track.embeddings.emplace_back(prediction.embedding.begin(), prediction.embedding.end());
      probabilities.push_back(probability_image(prediction.probability, measured));
    }
    embed_into(track.quieter, done, batch_of([&](int stage) { return frames.quieter_frame(stage); }));
    for (int copy = 0; copy < kAugmentedCopies; ++copy) {
      Random& draws = streams[copy];
      if (done % kFramesPerStream == 0) draws = random.fork(copy).fork(done);
      embed_into(track.augmented, copy * frames.count() + done, batch_of([&](int stage) {
                   const nn::Frame crop = frames.random_crop(stage, draws);
                   return nn::mirrored(crop, kDifferenceRecipe.side, nn::mirrored_pose(draws));
                 }));
    }
  }
  return probabilities;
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
  const std::vector<Image> probabilities = run_network(specimen, frames, model, random, track);

  Image in_core(specimen.final_increment.width, specimen.final_increment.height, 0);
  for (const int node : specimen.core.nodes) in_core[node] = 1;
  Region core{centre_pixel(probabilities.front())};
  for (const Region& part : parts_above(frames.window().crop(in_core), 0.5F))
    core.insert(core.end(), part.begin(), part.end());
  const PixelNeck neck = trace_pixel_neck(probabilities, core);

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
