#pragma once

#include <memory>

#include "engine/base/progress.h"
#include "forming/sim/sheet.h"
#include "forming/sim/virtual_dic.h"

namespace neckline::forming {

struct VirtualTest {
  Sheet sheet;
  Rig rig;
  Camera camera;
  /// Whether to find and store the onset of diffuse necking too.
  bool finds_diffuse_neck = false;
};

/// Throws `UsageError` for settings outside the solver's range.
void check_settings(const VirtualTest& test);

/// Stretches a specimen until it cracks, and returns its surface for a `VirtualDic` to look at: the undeformed one,
/// and as many of the last as the test's own camera and the true onset need. The true onset is in `simulation`.
/// `random` draws the sheet's roughness.
std::shared_ptr<const io::StageSource> solve(const VirtualTest& test, Random random, const Progress& progress = {});

/// The same as the test's own camera records it.
std::shared_ptr<const VirtualDic> run_virtual_test(const VirtualTest& test, Random random,
                                                   const Progress& progress = {});

}  // namespace neckline::forming
