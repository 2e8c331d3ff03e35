#include "forming/stages/features.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::stages {
namespace {

using stats::Box;
using stats::Picture;
using Rows = std::vector<std::vector<float>>;

Feature histogram_of(std::string name, std::string family, std::function<stats::Votes(Texture&)> vote) {
  return {std::move(name), std::move(family),
          [vote = std::move(vote)](Texture& texture, const std::vector<Box>& patches, Rows& rows) {
            vote(texture).count(patches, rows);
          }};
}

void describe_homogeneity(const Texture& texture, const std::vector<Box>& patches, Rows& rows) {
  const Picture& picture = texture.picture;
  const Picture edges = sobel_magnitude(picture);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    describe_evenness(picture, patches[i], rows[i]);
    describe_evenness(edges, patches[i], rows[i]);
  }
}

std::vector<Feature> listed_features() {
  std::vector<Feature> features{
      histogram_of("histogram", "plain",
                   [](Texture& texture) { return level_votes(texture.picture, kLostStrain, 0.01F, 256); }),
      {"homogeneity", "plain", describe_homogeneity}};
  for (unsigned kind = 0; kind < 16; ++kind) {
    const int radius = (kind & 2U) != 0 ? 3 : 1, neighbours = (kind & 1U) != 0 ? 16 : 8;
    const bool invariant = (kind & 8U) != 0, by_variance = (kind & 4U) != 0;
    const std::string circle = text("r{}-n{}", radius, neighbours);
    features.push_back(histogram_of(text("lbp-{}{}-{}", invariant ? "riu" : "u", by_variance ? "-var" : "", circle),
                                    circle, [=](Texture& texture) {
                                      if (!texture.patterns)
                                        texture.patterns.emplace(texture.picture, radius, neighbours);
                                      return texture.patterns->votes(invariant, by_variance);
                                    }));
  }
  for (const int turn : {180, 360}) {
    for (const int degrees : {5, 10})
      features.push_back(histogram_of(text("hog-{}-{}", turn, degrees), "hog", [=](Texture& texture) {
        if (!texture.gradients) texture.gradients.emplace(texture.picture);
        return texture.gradients->votes(degrees, turn == 360);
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

Rows describe(std::span<const Descriptor> kin, const ImageStack& images, std::span<const AugmentedStage> pictures) {
  Rows values(kin.size()), rows;
  std::vector<std::vector<Box>> patches(kin.size());
  for (std::size_t i = 0; i < kin.size(); ++i) {
    patches[i] = images.patches_of(*kin[i].area);
    values[i].reserve(pictures.size() * patches[i].size() * kin[i].columns());
    rows.resize(std::max(rows.size(), patches[i].size()));
  }
  for (const auto& [stage, turn] : pictures) {
    const Cutout cutout = images.cut(stage, *kin.front().area, turn);
    std::array<Texture, 3> textures{{{cutout.strains[0]}, {cutout.strains[1]}, {cutout.strains[2]}}};
    for (std::size_t i = 0; i < kin.size(); ++i) {
      for (Texture& texture : textures) kin[i].feature->describe(texture, patches[i], rows);
      for (std::vector<float>& row : rows) {
        values[i].insert(values[i].end(), row.begin(), row.end());
        row.clear();
      }
    }
  }
  return values;
}

int Descriptor::columns() const {
  const Picture pixel{1, 1, {0}};
  Texture texture{pixel};
  Rows row(1);
  feature->describe(texture, {{0, 0, 1, 1}}, row);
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
