#include "forming/specimen/campaign.h"

#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Campaign, ReadsGeometriesFromNames) {
  for (const auto [path, material, geometry] : {std::array{"a/S050-1", "", "S050"},
                                                {"DP800_S050_12/", "DP800", "S050"},
                                                {"full-2.nkseq", "", "full"},
                                                {"dp800-notched", "", "dp800-notched"},
                                                {"S100", "", "S100"}}) {
    EXPECT_EQ(entry_for(path).material, material);
    EXPECT_EQ(entry_for(path).geometry, geometry);
  }
}

}  // namespace
}  // namespace neckline::testing
