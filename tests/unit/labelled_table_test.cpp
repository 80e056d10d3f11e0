// Tables with a label and features.
#include <pullarm/io/load_arms.hpp>

#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

io::LoadedArms labelled(const std::string& text, io::TableOptions options = {}) {
  const Scratch scratch;
  options.label_column = "label";
  return io::load_arms(scratch.write("table.csv", text), options);
}

std::vector<std::vector<double>> contexts_of(const io::LoadedArms& loaded) {
  const Contexts& contexts = std::get<LabelledArms>(loaded.arms.alternatives()).rows().contexts;
  std::vector<std::vector<double>> all;
  for (std::size_t row = 0; row < contexts.size(); ++row) all.push_back(contexts[row]);
  return all;
}

std::string many_rows(const std::string& header, const std::function<std::string(int)>& row) {
  std::string text = header + "\n";
  for (int i = 0; i < 200; ++i) text += row(i) + "\n";
  return text;
}

}  // namespace

TEST_CASE("columns are encoded as worked by hand, however the file was saved") {
  const io::LoadedArms clean =
      labelled("size,colour,label,new\n1.5,red,y,1\n?,blue,x,0\n3.5,,y,\n9,red,,1\n");
  const std::vector<std::vector<double>> expected{
      {1, -1, 1, 0, 0, 1}, {1, 0, 0, 1, 0, 0}, {1, 1, 0, 0, 1, 0}};
  CHECK(contexts_of(clean) == expected);
  CHECK(clean.arms.names() == std::vector<std::string>{"x", "y"});
  CHECK(clean.columns[0].missing == 1);
  const io::LoadedArms coded = labelled("zip,label\n01234,1\n90210,1.0\n90210,0.0\n");
  CHECK(coded.arms.names() == std::vector<std::string>{"0", "1"});
  CHECK(coded.columns[0].levels == 2);
  const io::LoadedArms cased = labelled("city,code,label\nOslo,a,Yes\nOSLO,A,yes\nLima,a,No\n");
  CHECK(cased.arms.names() == std::vector<std::string>{"No", "Yes"});
  CHECK(cased.arms.features() == 1 + 2 + 2);
  CHECK(
      contexts_of(labelled(
          "My "
          "table\r\n\r\nSize;Colour;Label;New\r\n1,5;red;y;1\r\n\r\nNA;blue;x;0\r\n3,5;;y;\r\n")) ==
      expected);
  CHECK(contexts_of(
            labelled("size,colour,label,new,x\n$1.50,red,y,1,5\n-99,blue,x,0,6\n$3.50,-99,y,,7\n",
                     {.rows = {.missing = {"-99"}}, .ignore_columns = {"x"}})) == expected);
}

TEST_CASE("ids are not features, and many categories are hashed") {
  const std::string text = many_rows(",email,order,store_id,town,amount,label", [](int i) {
    return fmt::format("{},u{}@x,{},{},t{},{},{}", i, i, 5000 + 37 * i, 900 + i % 4, i % 80,
                       i * 7919 % 10'007, i / 100);
  });
  using enum io::FeatureColumn::Kind;
  std::vector<io::FeatureColumn::Kind> kinds;
  const io::LoadedArms loaded = labelled(text);
  for (const io::FeatureColumn& column : loaded.columns) kinds.push_back(column.kind);
  CHECK(kinds == std::vector{id, id, id, category, hashed, number});
  CHECK(loaded.arms.features() == 1 + 4 + 64 + 1);
  CHECK(contains(loaded.notes.at(0), "'email', 'order'"));
  CHECK(labelled(text, {.rows = {.as_is = true}}).arms.features() == 1 + 4 + 2 * 64);
}

TEST_CASE("a table that cannot be labelled rows is refused with the cause") {
  CHECK_REFUSED(
      labelled(many_rows(
          "x,label",
          [](int i) { return fmt::format("{},a", i == 50 ? "12 kg" : to_text(i / 8.0)); })),
      "line 52, column 'x': '12 kg' is among numbers");
  CHECK_REFUSED(
      labelled(many_rows("x,label", [](int i) { return fmt::format("{},{}", i % 3, i); })),
      "not a column of labels");
  CHECK_REFUSED(labelled("id,label\n7,a\n9,b\n"), "no features");
  CHECK_REFUSED(labelled("x,y\n1,2\n"), "no column 'label'");
  CHECK_REFUSED(labelled("x,label\n1,a\n", {.minimise = true}), "do not apply");
}

TEST_CASE("a run is one shuffled pass, and regret counts mistakes") {
  const Scratch scratch;
  const std::string arms = " --label-column label --arms " +
                           scratch.write("t.csv", many_rows("x,label", [](int i) {
                                           return fmt::format("{},{}", i < 50 ? "low" : "high",
                                                              i < 50 ? "rare" : "usual");
                                         }));
  const std::vector<Record> rows = csv_from(
      "simulate --horizon observed --at 200,20 --runs 50 --policy fixed:arm=usual --policy linucb" +
      arms);
  CHECK(std::abs(rows.at(0).number("regret") - 5) < 4 * rows[0].number("regret_se"));
  CHECK(rows.at(1).number("regret") == 50);
  CHECK(rows.at(1).number("regret_sd") == 0);
  CHECK(rows.at(3).number("regret") < 5);
  check_rejected("simulate --horizon 201" + arms, "--reuse-rows");
  CHECK(csv_from("simulate --horizon 600 --reuse-rows --policy fixed:arm=usual" + arms)
            .at(0)
            .number("regret") == 150);
  CHECK(contains(command_line("arms" + arms).out, "category"));
  check_rejected("simulate --horizon 9 --group-by x" + arms, "--where");
}
