#include "apps/report/maps.h"

#include <numeric>

#include <ostream>

#include "apps/report/json.h"
#include "engine/base/text.h"
#include "io/png.h"

namespace neckline::report {
namespace {

constexpr double kMapsSpanMm = 6;
constexpr int kStagesPerBatch = 8;

/// Version 1.0 of the format, whose values begin at a multiple of 64 bytes.
std::string npy_header(const char* type, int stages, const forming::MaterialGrid& grid) {
  constexpr std::size_t kLength = 118;
  const std::string words = text("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}, {}), }}", type, stages,
                                 grid.height(), grid.width());
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(kLength) + '\0' +
         text("{:<{}}\n", words, kLength - 1);
}

std::vector<std::uint8_t> levels_of(const forming::Image& probability, bool as_mask, int top) {
  std::vector<std::uint8_t> levels;
  levels.reserve(probability.values.size());
  for (const float value : probability.values)
    levels.push_back(as_mask ? (value >= 0.5F ? top : 0)
                             : static_cast<std::uint8_t>(value > 0 ? std::lround(top * double{value}) : 0));
  return levels;
}

}  // namespace

void write_maps(const forming::Specimen& specimen, const forming::Models& models, bool as_png,
                const io::Path& folder, ThreadPool& pool) {
  const forming::MaterialGrid& grid = specimen.fields.grid();
  const int first = std::max(specimen.final_span(kMapsSpanMm).first, 1), stages = specimen.last() + 1 - first;
  const auto for_batches = [&](const std::function<void(int from, const std::vector<forming::Image>&)>& write) {
    for (int from = first; from <= specimen.last(); from += kStagesPerBatch) {
      std::vector<int> batch(std::min(kStagesPerBatch, specimen.last() + 1 - from));
      std::iota(batch.begin(), batch.end(), from);
      write(from, probabilities_at(specimen, batch, models));
    }
  };
  io::create_folder_atomically(folder, [&](const io::DraftFolder& draft) {
    draft.add("grid.json", json_text({{"marker", io::marker_of(io::Output::maps)},
                                      {"first_stage", first},
                                      {"last_stage", specimen.last()},
                                      {"simulated", specimen.fields.recording().simulated},
                                      {"origin", grid.position_of({})},
                                      {"step_x", grid.offset_of({1, 0})},
                                      {"step_y", grid.offset_of({0, 1})}}));
    if (as_png) {
      for_batches([&](int from, const std::vector<forming::Image>& batch) {
        pool.for_each(static_cast<int>(batch.size()), [&](int item, int) {
          for (const bool as_mask : {false, true})
            draft.add(text("{}_{:05}.png", as_mask ? "mask" : "probability", from + item),
                      io::grey_png(grid.width(), levels_of(batch[item], as_mask, 255)));
        });
      });
      return;
    }
    draft.add("probability.npy", [&](std::ostream& values) {
      draft.add("mask.npy", [&](std::ostream& masks) {
        values << npy_header("<f4", stages, grid);
        masks << npy_header("|u1", stages, grid);
        for_batches([&](int, const std::vector<forming::Image>& batch) {
          for (const forming::Image& probability : batch) {
            values.write(reinterpret_cast<const char*>(probability.values.data()),
                         probability.size() * std::streamsize{sizeof(float)});
            masks.write(reinterpret_cast<const char*>(levels_of(probability, true, 1).data()), probability.size());
          }
        });
      });
    });
  });
}

}  // namespace neckline::report
