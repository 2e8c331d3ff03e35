#include "apps/report/curves_html.h"

#include "apps/report/page.h"
#include "apps/report/parts.h"

namespace neckline::report {

std::string curves_html(const std::vector<Design>& designs, const forming::Curve& envelope) {
  return page_with(curves_page(), element("h1", "Forming limit curves") +
                                      element(R"(div class="columns")",
                                              element("figure", designs_diagram(designs, envelope).svg())) +
                                      designs_table(designs).html() + designs_remarks(designs));
}

}  // namespace neckline::report
