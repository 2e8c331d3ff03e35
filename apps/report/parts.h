#pragma once

// What the results of `flc` and of `stages` share.

#include "apps/report/json.h"
#include "apps/report/markup.h"
#include "apps/report/report.h"

namespace neckline::report {

Json list_of(std::vector<double> values);
Json limit_json(const forming::Limit& limit, const forming::SpecimenResult& result);
Json curve_json(const forming::Curve& curve);
/// Only the positions of the points, for a curve that is derived from the means.
Json line_json(const forming::Curve& curve);
Json provenance_of(const Context& context);
Json excluded_json(const io::Settings& settings);
Json left_out_json(const Context& context);

/// Empty for NaN.
std::string optional_figure(double value, int digits);

/// Compact, and safe inside a page.
std::string json_for_page(const Json& data);
/// One of the pages of page.h, with its data inside.
std::string filled_page(std::string page, const Json& data);
/// The same with finished markup.
std::string page_with(std::string page, const std::string& content);

}  // namespace neckline::report
