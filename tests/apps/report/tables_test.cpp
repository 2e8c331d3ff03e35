// Every output shows the same summary of a campaign.

#include <regex>

#include "io/sequence_file.h"
#include "tests/apps/program.h"
#include "tests/support/repeats.h"

namespace neckline::testing {
namespace {

using Summary = Program;

TEST_F(Summary, IsTheSameInTerminalReportCertificateCardAndResult) {
  // Nothing lies near plane strain.
  int repeat = 0;
  for (const auto& [name, ratio] : {std::pair{"A-1", -0.45}, {"A-2", -0.45}, {"B-1", 0.5}, {"B-2", 0.5}})
    io::write_sequence(scratch_ / text("tests/{}.nkseq", name), strip_repeat(repeat++, ratio));
  scratch_.write("tests/campaign.toml",
                 "thickness = 1.2\n[certificate]\nmethod = 'line_fit'\n[specimens.A-1]\nonset_stage = 55\nreason = "
                 "'a scratch'\n");
  scratch_.write("other.csv", "minor [true],major [true]\n-0.1,0.4\n0.12,0.4\n");
  ASSERT_EQ(run("flc tests -o out --methods network,line_fit --compare other.csv"), 0) << errors();
  const std::string terminal = scratch_.read("stdout");
  EXPECT_EQ(run("export out -o card.csv"), 1);
  ASSERT_EQ(run("export out -o card.csv --accept-gaps"), 0) << errors();

  const nlohmann::json result = json_in("out/result.json"), &summary = result["summary"];
  EXPECT_EQ(summary["method"], "line_fit");
  EXPECT_EQ(result["comparison"]["verdict"], "rejected");
  EXPECT_TRUE(result["flc0"]["line_fit"].is_null());
  ASSERT_EQ(summary["gaps"].size(), 1);
  ASSERT_EQ(summary["curve"].size(), 2);
  EXPECT_EQ(result["specimens"][0]["methods"]["line_fit"]["stage"], 55);

  std::string card = scratch_.read("card.csv"), gap = summary["gaps"][0]["reason"];
  for (const std::string& output :
       {terminal, std::regex_replace(scratch_.read("out/report.html"), std::regex(R"(\\u003c)"), "<"),
        scratch_.read("out/certificate.html")}) {
    EXPECT_THAT(output, ::testing::AllOf(HasSubstr(gap), HasSubstr("The batch is rejected"), HasSubstr("withheld"),
                                         HasSubstr("a scratch")));
    for (const nlohmann::json& point : summary["curve"])
      EXPECT_THAT(output,
                  ::testing::ContainsRegex(text("{}[^0-9]+2[^0-9]+{:.3f}", point["geometry"].get<std::string>(),
                                                number(point["major"]))));
  }
  for (const nlohmann::json& point : summary["curve"])
    EXPECT_THAT(card, HasSubstr(text("\n{:.5f},{:.5f}\n", number(point["minor"]), number(point["major"]))));
  // A card's remarks have no commas, and run over several lines.
  std::erase_if(card, [](char letter) { return letter == '#' || letter == '\n' || letter == ' '; });
  std::erase_if(gap, [](char letter) { return letter == ',' || letter == ' '; });
  EXPECT_THAT(card, ::testing::AllOf(HasSubstr(gap), HasSubstr("Thebatchisrejected"), HasSubstr("ascratch")));
}

}  // namespace
}  // namespace neckline::testing
