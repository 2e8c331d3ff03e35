#include "forming/stages/features.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::stages {
namespace {

using stats::Box;
using stats::Picture;
using Rows = std::vector<std::vector<float>>;

Feature histogram_of(std::string name, std::function<stats::Votes(const Picture&)> vote) {
  return {std::move(name),
          [vote = std::move(vote)](const Picture& picture, const std::vector<Box>& patches, Rows& rows) {
            const stats::Votes votes = vote(picture);
            for (std::size_t i = 0; i < patches.size(); ++i) votes.count(patches[i], rows[i]);
          }};
}

void describe_homogeneity(const Picture& picture, const std::vector<Box>& patches, Rows& rows) {
  const Picture edges = sobel_magnitude(picture);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    describe_evenness(picture, patches[i], rows[i]);
    describe_evenness(edges, patches[i], rows[i]);
  }
}

std::vector<Feature> listed_features() {
  std::vector<Feature> features{
      histogram_of("histogram",
                   [](const Picture& picture) { return level_votes(picture, kLostStrain, 0.01F, 256); }),
      {"homogeneity", describe_homogeneity}};
  for (unsigned kind = 0; kind < 16; ++kind) {
    const stats::PatternOptions options{.radius = (kind & 2U) != 0 ? 3 : 1,
                                        .neighbours = (kind & 1U) != 0 ? 16 : 8,
                                        .rotation_invariant = (kind & 8U) != 0,
                                        .by_variance = (kind & 4U) != 0};
    features.push_back(histogram_of(text("lbp-{}{}-r{}-n{}", options.rotation_invariant ? "riu" : "u",
                                         options.by_variance ? "-var" : "", options.radius, options.neighbours),
                                    [=](const Picture& picture) { return pattern_votes(picture, options); }));
  }
  for (const int turn : {180, 360}) {
    for (const int degrees : {5, 10})
      features.push_back(histogram_of(text("hog-{}-{}", turn, degrees), [=](const Picture& picture) {
        return gradient_votes(picture, degrees, turn == 360);
      }));
  }
  return features;
}

template <class List>
auto picked(const List& all, const std::vector<std::string>& names, std::string_view kind) {
  std::vector<const typename List::value_type*> chosen;
  std::string known;
  for (const auto& item : all) {
    known += text(" {}", item.name);
    if (names.empty() || std::ranges::count(names, item.name) > 0) chosen.push_back(&item);
  }
  for (const std::string& name : names) {
    if (std::ranges::none_of(chosen, [&](const auto* item) { return name == item->name; }))
      throw UsageError(text("\"{}\" is not one of the {}:{}", name, kind, known));
  }
  return chosen;
}

}  // namespace

const std::vector<Feature>& all_features() {
  static const std::vector<Feature> features = listed_features();
  return features;
}

void Descriptor::describe(const ImageStack& images, int stage, const Turn& turn, std::vector<float>& values) const {
  const Cutout cutout = images.cut(stage, *area, turn);
  Rows rows(cutout.patches.size());
  for (const Picture& strain : cutout.strains) feature->describe(strain, cutout.patches, rows);
  for (const std::vector<float>& row : rows) values.insert(values.end(), row.begin(), row.end());
}

int Descriptor::columns() const {
  Rows row(1);
  feature->describe({1, 1, {0}}, {{0, 0, 1, 1}}, row);
  return static_cast<int>(Cutout().strains.size() * row.front().size());
}

std::vector<Descriptor> descriptors_of(const std::vector<std::string>& features,
                                       const std::vector<std::string>& areas) {
  std::vector<Descriptor> descriptors;
  for (const Feature* feature : picked(all_features(), features, "features")) {
    for (const Area* area : picked(kAreas, areas, "areas")) descriptors.push_back({feature, area});
  }
  return descriptors;
}

}  // namespace neckline::stages
