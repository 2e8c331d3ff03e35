#include "io/gom_writer.h"

#include "engine/base/text.h"

namespace neckline::io {
namespace {

std::string gom_stage(const StageSource& source, int index) {
  const Recording& recording = source.recording();
  std::string csv = text(
      "# Units: length:mm angle:deg time:s\n# Stage: Stage {0}\nstage;index;relative_time\n\"Stage "
      "{0}\";{0};{1:.5f}\n"
      "# Name : {2}\nid;x;y;z;displacement_x;displacement_y;displacement_z\n",
      index + 1, recording.time_s.at(index), recording.simulated ? "Simulated surface" : "Surface");
  const Stage stage = source.read(index);
  for (std::size_t id = 0; id < stage.position.size(); ++id) {
    if (is_lost(stage.position[id])) continue;
    const auto [x, y, z] = stage.position[id];
    const Point& start = recording.reference[id];
    csv += text("{};{:.5f};{:.5f};{:.5f};{:.5f};{:.5f};{:.5f}\n", id, x, y, z, x - start[0], y - start[1],
                z - start[2]);
  }
  return csv;
}

}  // namespace

void write_gom_folder(const Path& folder, const StageSource& source) {
  create_folder_atomically(folder, [&](const DraftFolder& draft) {
    for (int stage = 0; stage < source.recording().stages; ++stage) {
      draft.add(text("stage_{:04}.csv", stage), gom_stage(source, stage));
    }
  });
}

}  // namespace neckline::io
