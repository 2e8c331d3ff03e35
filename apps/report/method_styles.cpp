#include "apps/report/method_styles.h"

#include <algorithm>
#include <array>

namespace neckline::report {
namespace {

/// Okabe and Ito's colours, and dashes, so that the curves differ in grey print too.
constexpr std::array<MethodStyle, 11> kStyles{
    {{"network", "#0072b2", "none", "Neural network on thinning rates", "Ausdünnratenverhältnis, neuronales Netz"},
     {"paper", "#d55e00", "8 4", "Pattern recognition (Jaremenko et al.)", "Mustererkennung (Jaremenko u. a.)"},
     {"rate_rise", "#332288", "6 2 2 2", "Rise of the strain rate at one point",
      "Anstieg der Dehnrate an einem Punkt"},
     {"line_fit", "#009e73", "2 3", "Line-fit method (Volk and Hora)", "Line-Fit-Methode (Volk und Hora)"},
     {"rate_ratio", "#56b4e9", "12 3", "Thinning-rate ratio", "Ausdünnratenverhältnis"},
     {"iso", "#222", "5 2", "Cross-section method (based on ISO 12004-2)",
      "Schnittlinienmethode (angelehnt an ISO 12004-2)"},
     {"correlation", "#cc79a7", "9 3 2 3", "Correlation method (Merklein et al.)",
      "Korrelationsmethode (Merklein u. a.)"},
     {"height_difference", "#e69f00", "4 4", "Height difference (Wang et al.)", "Höhendifferenz (Wang u. a.)"},
     {"two_zone", "#777", "1 4", "Two-zone method (Zhang et al.)", "Zwei-Zonen-Methode (Zhang u. a.)"},
     {"flat_valley", "#882255", "9 2 2 2 2 2", "Flat-valley method (Martínez-Donaire et al.)",
      "Flat-Valley-Methode (Martínez-Donaire u. a.)"},
     {"hog_svm", "#999933", "14 3 4 3", "One-class SVM (Jaremenko et al.)", "Einklassen-SVM (Jaremenko u. a.)"}}};

}  // namespace

const MethodStyle& style_of(const std::string& method) {
  return kStyles.at(std::ranges::find(kStyles, method, &MethodStyle::method) - kStyles.begin());
}

}  // namespace neckline::report
