#pragma once

// Generated parts, and their files in each format.

#include <numeric>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "forming/part/part.h"
#include "tests/support/scratch.h"

namespace neckline::testing {

inline forming::CheckLimits part_limits() {
  forming::CheckLimits limits{.measured_from = -0.2, .measured_to = 0.3};
  limits.set_curve({{"", 0.425, -0.25}, {"", 0.4, -0.2}, {"", 0.2, 0}, {"", 0.32, 0.3}, {"", 0.32, 0.35}});
  return limits;
}

inline forming::Part checked_part(const io::Path& path, const io::PartOptions& options = {},
                                  const forming::CheckLimits& limits = part_limits()) {
  return check_part(*forming::open_part(path, options), limits, options);
}

template <class Value>
void shuffle(std::vector<Value>& values, Random& random) {
  for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[random.below(i)]);
}

/// A fold with a vertical wall, of triangles and quadrangles, that is strained over several steps.
struct MadeUpPart {
  using Vector = std::array<double, 3>;
  struct Strain {
    double major, minor;
  };
  struct Element {
    int id;
    io::Corners corners;
    /// Of the mid-surface at each step. The direction of the major strain is an angle in the element's plane.
    std::vector<Strain> strains;
    double direction;
    /// Damage: the step at which it has no row, and the one at which it has no number.
    int absent_at = -1, blank_at = -1;
  };

  std::vector<Vector> nodes;
  std::vector<Element> elements;
  int steps;

  explicit MadeUpPart(Random& random) : steps(1 + random.below(4)) {
    constexpr int kColumns = 7, kRows = 4;
    constexpr std::array<std::array<double, 2>, kColumns> kProfile{
        {{0, 0}, {2, 0}, {4, 0}, {4, 2}, {4, 4}, {5, 6}, {7, 6}}};
    for (const auto [x, z] : kProfile) {
      for (int row = 0; row < kRows; ++row) nodes.push_back({x, 2.0 * row, z});
    }
    const double severity = random.uniform(0.08, 0.4);
    const auto add = [&](const io::Corners& corners) {
      Element element{static_cast<int>(elements.size()) + 1, corners, {}, random.uniform(0, 3)};
      const double end = random.uniform(0.02, severity), ratio = random.uniform(-1.5, 0.9);
      for (int step = 1; step <= steps; ++step) {
        // Some paths turn, and some go back, so that an earlier step is the worst.
        const double major = end * (random.chance(0.05) ? 1.3 : 1.0 * step / steps);
        element.strains.push_back({major, major * (random.chance(0.02) ? -ratio / 2 : ratio)});
      }
      elements.push_back(element);
    };
    for (int a = 0; a < (kColumns - 1) * kRows; ++a) {
      const int b = a + kRows;
      if (a % kRows == kRows - 1) continue;
      const bool is_split = random.chance(0.4);
      add({a, b, b + 1, is_split ? b + 1 : a + 1});
      if (is_split) add({a, b + 1, a + 1, a + 1});
    }
  }

  /// Turns and moves it, and reorders its nodes and elements. The ids grow by `first_id`.
  void rearrange(Random& random, int first_id) {
    for (int axis = 0; axis < 3; ++axis) {
      const double angle = random.uniform(0, 6.3), shift = random.uniform(-50, 50);
      for (Vector& node : nodes) {
        const double a = node[axis], b = node[(axis + 1) % 3];
        node[axis] = shift + a * std::cos(angle) - b * std::sin(angle);
        node[(axis + 1) % 3] = a * std::sin(angle) + b * std::cos(angle);
      }
    }
    std::vector<int> order(nodes.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle(order, random);
    const std::vector<Vector> before = nodes;
    for (std::size_t node = 0; node < nodes.size(); ++node) nodes[order[node]] = before[node];
    for (Element& element : elements) {
      element.id += first_id;
      for (int& corner : element.corners) corner = order[corner];
    }
    shuffle(elements, random);
  }

  /// xx, yy and xy in the element's own axes, at a place through the thickness.
  [[nodiscard]] static Vector local(const Element& element, int step, double place) {
    constexpr double kBending = 0.004;
    const double major = element.strains[step].major + kBending * place,
                 minor = element.strains[step].minor + kBending * place;
    const double mean = (major + minor) / 2, radius = (major - minor) / 2;
    return {mean + radius * std::cos(2 * element.direction), mean - radius * std::cos(2 * element.direction),
            radius * std::sin(2 * element.direction)};
  }

  /// xx, yy, zz, xy, yz and zx.
  [[nodiscard]] std::array<double, 6> global(const Element& element, int step, double place) const {
    const auto cross = [](const Vector& a, const Vector& b) {
      const Vector c{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
      const double length = std::hypot(c[0], c[1], c[2]);
      return Vector{c[0] / length, c[1] / length, c[2] / length};
    };
    const auto edge = [&](int to) {
      const Vector &a = nodes[element.corners[0]], &b = nodes[element.corners[to]];
      return Vector{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    };
    const Vector n = cross(edge(1), edge(2)), v = cross(n, edge(1)), u = cross(v, n),
                 e = local(element, step, place);
    const auto at = [&](int i, int j) {
      return e[0] * u[i] * u[j] + e[1] * v[i] * v[j] + e[2] * (u[i] * v[j] + v[i] * u[j]) -
             (e[0] + e[1]) * n[i] * n[j];
    };
    return {at(0, 0), at(1, 1), at(2, 2), at(0, 1), at(1, 2), at(2, 0)};
  }
};

/// Each writes the part into the folder `name` of `scratch`, and returns the path to check.
class PartWriter {
 public:
  using Element = MadeUpPart::Element;

  PartWriter(const MadeUpPart& part, const Scratch& scratch, std::string name, Random& random)
      : part_(part), scratch_(scratch), name_(std::move(name)), random_(random) {}

  /// All steps in one table, whose rows are shuffled.
  io::Path long_table() {
    return shuffled("part.csv", "id;time;major [eng %];e3 [true]\n", [&](const Element& element, int step) {
      const auto [major, minor] = element.strains[step];
      std::string row = text("{};{:.1f};{};{:.7f}\n", element.id, 0.5 * step,
                             cell(element, step, 100 * std::expm1(major), ""), -major - minor);
      std::ranges::replace(row, '.', ',');
      return std::vector{row};
    });
  }

  io::Path abaqus_csv() {
    return shuffled(
        "part.csv",
        "ODB Name,Step,Frame,Part Instance Name, Element Label, IntPt,Section Point,LE-LE11,LE-LE22,LE-LE12\n",
        [&](const Element& element, int step) {
          std::vector<std::string> rows;
          for (const double place : {-1, 1}) {
            const auto [xx, yy, xy] = MadeUpPart::local(element, step, place);
            rows.push_back(
                text("a.odb,form,Increment {:6}: Step Time = {},\"BLANK-1\",{:9}, 1,\"shell < S > : X, (fraction = "
                     "{:.1f})\",{},{:.7f},{:.7f}\n",
                     5 * step, step, element.id, place,
                     place < 0 ? text("{:.7f}", xx) : cell(element, step, xx, ""), yy, 2 * xy));
          }
          return rows;
        });
  }

  io::Path abaqus_report() {
    std::string report;
    for (int step = 0; step < part_.steps; ++step) {
      report += text(
          "{:*^80}\nField Output Report, written Mon\n\nSource 1\n---------\n\n   ODB: a.odb\n   Step: form\n   "
          "Frame: Increment {:6}: Step Time = {}\n\n"
          "Loc 1 : Integration point values at shell < S > : SNEG, (fraction = -1.0)\nLoc 2 : Integration point "
          "values at shell < S > : SPOS, (fraction = 1.0)\n\n"
          "Output sorted by column \"Element Label\".\n\nField Output reported at integration points for part: "
          "BLANK-1\n\n"
          "  Element    Int    LE.Max. In-P    LE.Max. In-P    LE.Min. In-P    LE.Min. In-P   S.Mises\n"
          "    Label     Pt          @Loc 1          @Loc 2          @Loc 1          @Loc 2    @Loc 1\n{:-^90}\n",
          "", 5 * step, step, "");
      report += rows_at(step, [&](const Element& element) {
        const auto [major, minor] = element.strains[step];
        return text("{:9}      1 {:15.6E} {:>15} {:15.6E} {:15.6E} 312.\n", element.id, major - 0.004,
                    cell(element, step, major + 0.004, "NoValue"), minor - 0.004, minor + 0.004);
      });
      report +=
          "\n\n  Minimum   0.1  0.1  0.1  0.1  1.\n      At Element   3  3  3  3  3\n\n      Int Pt  1  1  1  1  "
          "1\n  Total  9.  9.  9.  9.  9.\n";
    }
    return write("part.rpt", report);
  }

  io::Path autoform() { return element_tables("majorstrain [true],minorstrain [true]", false); }
  io::Path tensor_tables() {
    return element_tables("exx [true],eyy [true],ezz [true],exy [true tensor],eyz [true],ezx [true]", true);
  }

  /// With two surfaces in fields that touch.
  io::Path dynain() {
    return cards([&](const Element& element, int step) {
      std::string rows = text("{:10}\n", element.id);
      for (const double place : {-1, 1}) {
        for (const double value : part_.global(element, step, place))
          rows += element.blank_at == step ? "       NaN" : text("{:10.7f}", value);
        rows += '\n';
      }
      return rows;
    });
  }

  /// As OpenRadioss writes it, with two spots and four layers, none of which is the mid-surface.
  io::Path large_dynain() {
    return cards([&](const Element& element, int step) {
      std::string rows = text("{:8}{:8}{:8}{:8}\n", element.id, 2, 4, 1);
      for (const double place : {-0.9, -0.9, -0.3, -0.3, 0.3, 0.3, 0.9, 0.9}) {
        const auto [xx, yy, zz, xy, yz, zx] = part_.global(element, step, place);
        rows += text("{:>16}{:16.9E}{:16.9E}{:16.9E}{:16.9E}\n{:16.9E}{:12.9f}    \n", cell(element, step, xx, ""),
                     yy, zz, xy, yz, zx, place);
      }
      return rows;
    });
  }

  io::Path vtk() {
    for (int step = 0; step < part_.steps; ++step) {
      const std::size_t count =
          std::ranges::count_if(part_.elements, [&](const Element& element) { return element.absent_at != step; });
      std::string file = text(
          "# vtk DataFile Version 3.0\nvtk output\nASCII\nDATASET UNSTRUCTURED_GRID\nFIELD FieldData 1\nTIME 1 1 "
          "double\n{}\nPOINTS {} float\n",
          step, part_.nodes.size());
      for (const auto [x, y, z] : part_.nodes) file += text("{} {} {}\n", x, y, z);
      file += text("CELLS {} {}\n", count, 5 * count) + rows_at(step, [](const Element& element) {
                return text("4 {} {} {} {}\n", element.corners[0], element.corners[1], element.corners[2],
                            element.corners[3]);
              });
      file += text("CELL_TYPES {}\n", count) + rows_at(step, [](const Element&) { return "9\n"; });
      file += text("CELL_DATA {}\nSCALARS ELEMENT_ID int 1\nLOOKUP_TABLE default\n", count) +
              rows_at(step, [](const Element& element) { return text("{}\n", element.id); });
      for (const double place : {1, -1}) {
        file += text("TENSORS 2DELEM_Strain_({}) float\n", place > 0 ? "upper" : "lower") +
                rows_at(step, [&](const Element& element) {
                  const auto [xx, yy, xy] = MadeUpPart::local(element, step, place);
                  return text("{0} {2} 0\n{2} {1} 0\n0 0 0\n", cell(element, step, xx, "nan"), yy, xy);
                });
      }
      // The names sort against the time.
      write(text("{}.vtk", 9 - step), file);
    }
    return scratch_ / name_;
  }

 private:
  static std::string cell(const Element& element, int step, double value, const char* blank) {
    return element.blank_at == step ? blank : text("{:.7f}", value);
  }

  io::Path write(const std::string& file, const std::string& content) const {
    scratch_.write(name_ + '/' + file, content);
    return scratch_ / name_ / file;
  }

  std::string rows_at(int step, const std::function<std::string(const Element&)>& row) const {
    std::string rows;
    for (const Element& element : part_.elements) rows += element.absent_at == step ? "" : row(element);
    return rows;
  }

  io::Path shuffled(const char* file, std::string table,
                    const std::function<std::vector<std::string>(const Element&, int)>& rows_of) {
    std::vector<std::string> rows;
    for (const Element& element : part_.elements) {
      for (int step = 0; step < part_.steps; ++step) {
        if (element.absent_at != step) std::ranges::copy(rows_of(element, step), std::back_inserter(rows));
      }
    }
    shuffle(rows, random_);
    for (const std::string& row : rows) table += row;
    return write(file, table);
  }

  io::Path element_tables(const char* headings, bool as_tensor) {
    for (int step = 0; step < part_.steps; ++step) {
      std::string nodes = "Node Idx,XCoord,YCoord,ZCoord,,Info\n";
      for (int node = 0; const auto [x, y, z] : part_.nodes) nodes += text("{},{},{},{},,\n", node++, x, y, z);
      write(text("x_{}_Sheet_NodeData.csv", 9 - step), nodes);
      write(text("x_{}_Sheet_ElementData.csv", 9 - step),
            text("Element Idx,Node Idx 1,Node Idx 2,Node Idx 3,Node Idx 4,{},,Info\n", headings) +
                rows_at(step, [&](const Element& element) {
                  const auto [a, b, c, d] = element.corners;
                  const auto [xx, yy, zz, xy, yz, zx] = part_.global(element, step, 0);
                  const auto [major, minor] = element.strains[step];
                  return text("{},{},{},{},{},{},{},,| Step Index: {}\n", element.id, a, b, c,
                              c == d ? "" : text("{}", d), cell(element, step, as_tensor ? xx : major, ""),
                              as_tensor ? text("{},{},{},{},{}", yy, zz, xy, yz, zx) : text("{}", minor), step);
                }));
    }
    return scratch_ / name_;
  }

  io::Path cards(const std::function<std::string(const Element&, int)>& strains_of) {
    for (int step = 0; step < part_.steps; ++step) {
      std::string nodes = "*NODE\n";
      for (int node = 0; const auto [x, y, z] : part_.nodes)
        nodes += text("{:8}{:16.9E}{:16.9E}{:16.9E}\n", 10 * ++node, x, y, z);
      std::vector blocks{nodes,
                         "*INITIAL_STRAIN_SHELL\n$ comment\n" +
                             rows_at(step, [&](const Element& element) { return strains_of(element, step); }),
                         "*ELEMENT_SHELL\n" + rows_at(step, [](const Element& element) {
                           std::string row = text("{:8}{:8}", element.id, 1);
                           for (const int corner : element.corners) row += text("{:8}", 10 * (corner + 1));
                           return row + '\n';
                         })};
      shuffle(blocks, random_);
      write(text("op{}.dynain", 10 * step), "*KEYWORD\n" + blocks[0] + blocks[1] + blocks[2] + "*END\n");
    }
    return scratch_ / name_;
  }

  const MadeUpPart& part_;
  const Scratch& scratch_;
  std::string name_;
  Random& random_;
};

inline constexpr auto kPartFormats = std::to_array(
    {&PartWriter::long_table, &PartWriter::abaqus_csv, &PartWriter::abaqus_report, &PartWriter::autoform,
     &PartWriter::tensor_tables, &PartWriter::dynain, &PartWriter::large_dynain, &PartWriter::vtk});

}  // namespace neckline::testing
