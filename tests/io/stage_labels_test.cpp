#include "io/stage_labels.h"

#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

constexpr int kNever = io::StageMarks::kNever;

io::RaterLabels labels_in(const std::string& content) {
  const Scratch scratch;
  scratch.write("kim.csv", content);
  return io::read_labels(scratch / "kim.csv");
}

TEST(Labels, AreReadAsSpreadsheetsSaveThem) {
  for (const char* content : {"specimen,diffuse,local,crack\nA-1,10,20,30\nA-2,none,5,none\nA-3,,,\n",
                              "\xEF\xBB\xBFKim's specimens: diffuse, local and "
                              "crack;;;;\r\n\r\nCrack;Specimen;Remark;Local necking;DIFFUSE\r\n"
                              "30,0;A-1;\"late; unsure\";20;10\r\n;;;;\r\n-;A-2;;5;\r\n",
                              "specimen\tdiffuse\tlocal\tcrack\n A-1 \t10.00\t20\t30\nA-2\t\t5\t"}) {
    const io::RaterLabels labels = labels_in(content);
    ASSERT_EQ(labels.rows.size(), 2) << content;
    EXPECT_EQ(labels.rows[0].specimen, "A-1");
    EXPECT_EQ(labels.rows[0].marks.first, (std::array{10, 20, 30}));
    EXPECT_EQ(labels.rows[1].marks.first, (std::array{5, 5, kNever}));
    EXPECT_FALSE(labels.simulated);
  }
}

TEST(Labels, FaultsNameFileAndLine) {
  const std::string head = "specimen;diffuse;local;crack\n";
  for (const auto& [content, words] : std::map<std::string, std::string>{
           {head + "\nA-1;30;20;40\n",
            "kim.csv:3: the stages of A-1 are out of order: diffuse begins at 30, after local at 20"},
           {head + "A-1;30;;20\n", "after crack at 20"},
           {head + "A-1;1;2,5;3\n", "kim.csv:2: \"2,5\" is not a stage"},
           {head + "A-1;-1;2;3\n", "\"-1\" is not a stage"},
           {head + "A-1;1;1.000;3\n", "ambiguous"},
           {head + "A-1;1;2\n", "kim.csv:2: this row has 3 cells"},
           {head, "no specimen is labelled"},
           {"specimen;diffuse [s];local [s];crack [s]\n", "kim.csv:1: the column \"diffuse [s]\" must hold"},
           {"specimen;local;crack\nA-1;1;2\n", "kim.csv:1: no header row"},
           {"# Neckline stage labels format 2\n" + head, "newer Neckline"},
           {std::string(1U << 21U, 'x'), "limit"}}) {
    EXPECT_THAT([&file = content] { labels_in(file); }, refuses(words));
  }
}

TEST(Labels, KeepANameThatLooksLikeAFormulaAsText) {
  const Scratch scratch;
  io::write_labels({scratch / "kim.csv", false, {{"=a,\"b\"-1", {{3, 3, 9}}}}});
  EXPECT_THAT(scratch.read("kim.csv"), ::testing::EndsWith("\n\"'=a,\"\"b\"\"-1\",none,3,9\n"));
  EXPECT_EQ(io::read_labels(scratch / "kim.csv").rows.at(0).specimen, "=a,\"b\"-1");
}

TEST(StoredFormats, LabelsOfVersion1) {
  const io::RaterLabels labels = io::read_labels(NECKLINE_SOURCE_DIR "/tests/stored/labels-1.csv");
  EXPECT_TRUE(labels.simulated);
  EXPECT_EQ(labels.rows.at(2).specimen, "S020-3");
  EXPECT_EQ(labels.rows.at(2).marks.first, (std::array{1, 34, 41}));
  EXPECT_EQ(io::read_labels(NECKLINE_SOURCE_DIR "/tests/stored/labels-2.csv").rows.at(2).marks.first,
            (std::array{41, 53, 56}));
  EXPECT_EQ(io::read_labels(NECKLINE_SOURCE_DIR "/tests/stored/labels-3.csv").rows.at(2).marks.first,
            (std::array{9, 43, 56}));
}

}  // namespace
}  // namespace neckline::testing
