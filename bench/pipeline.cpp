// What an evaluation does beside the network.

#include <benchmark/benchmark.h>

#include <random>

#include "engine/base/platform.h"
#include "forming/sim/simulation.h"
#include "io/dic/text_table.h"
#include "io/gom_writer.h"
#include "stats/pca.h"
#include "stats/student_mixture.h"
#include "tests/support/motion.h"

namespace neckline::bench {
namespace {

/// Like the embeddings of one geometry: 1,920 rows in three clusters.
stats::Table clusters(int columns) {
  Random random(1);
  stats::Table rows(1920, stats::Row(columns));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (double& value : rows[i]) value = random.normal() + 3 * static_cast<double>(i % 3);
  }
  return rows;
}

void pca(benchmark::State& state) {
  const stats::Table rows = clusters(static_cast<int>(state.range(0)));
  for ([[maybe_unused]] const auto round : state) benchmark::DoNotOptimize(stats::fit_pca(rows));
}
BENCHMARK(pca)->Arg(64)->Arg(256)->Unit(benchmark::kMillisecond);

void mixture(benchmark::State& state) {
  const stats::Table rows = clusters(3);
  std::vector<int> start(rows.size());
  for (std::size_t i = 0; i < start.size(); ++i) start[i] = static_cast<int>(i % 3);
  for ([[maybe_unused]] const auto round : state)
    benchmark::DoNotOptimize(stats::fit_student_mixture(rows, start, {}));
}
BENCHMARK(mixture)->Unit(benchmark::kMillisecond);

/// The files of the folder in NECKLINE_BENCH_FOLDER, or else some small stages; on as many threads as the argument.
void reading(benchmark::State& state) {
  keep_freed_memory();  // As the program does.
  const io::Path scratch =
      std::filesystem::temp_directory_path() / ("neckline-bench-" + std::to_string(std::random_device{}()));
  const char* given = std::getenv("NECKLINE_BENCH_FOLDER");
  if (given == nullptr) io::write_gom_folder(scratch, testing::Motion(16, testing::necking_strip, 0.25));
  const std::vector<io::Path> files = io::list_folder(given != nullptr ? io::Path(given) : scratch);
  std::int64_t bytes = 0;
  for (const io::Path& file : files) bytes += static_cast<std::int64_t>(std::filesystem::file_size(file));
  ThreadPool pool(static_cast<int>(state.range(0)));
  for ([[maybe_unused]] const auto round : state)
    pool.for_each(static_cast<int>(files.size()),
                  [&](int item, int) { benchmark::DoNotOptimize(io::read_text_table(files[item], {})); });
  state.SetBytesProcessed(state.iterations() * bytes);
  std::filesystem::remove_all(scratch);
}
BENCHMARK(reading)->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

void simulation(benchmark::State& state) {
  const forming::VirtualTest test{.sheet = forming::published_sheets().back().sheet,
                                  .rig = {.width_mm = static_cast<double>(state.range(0))}};
  for ([[maybe_unused]] const auto round : state) benchmark::DoNotOptimize(run_virtual_test(test, Random(1)));
}
BENCHMARK(simulation)->Arg(30)->Arg(245)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace neckline::bench
