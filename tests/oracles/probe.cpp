// Computes our side of a comparison from a safetensors file, into another: oracle_probe KIND IN OUT

#include <chrono>
#include <ctime>
#include <iostream>

#include "engine/cpu/cpu_backend.h"
#include "forming/stages/training_samples.h"
#include "nn/model_file.h"
#include "nn/pair_batch.h"
#include "stats/one_class_svm.h"
#include "stats/pca.h"

namespace {

using namespace neckline;
using Arrays = std::vector<io::FloatArray>;

void add(Arrays& arrays, const std::string& name, const engine::Shape& shape, const std::vector<float>& values) {
  arrays.push_back({name, shape, [values](int) { return values; }});
}

Arrays probe_network(const io::SafetensorsFile& in) {
  const nn::Architecture architecture;
  const std::vector<nn::Parameter> parameters = nn::parameters_of(architecture);
  const auto read_all = [&](const std::string& prefix) {
    nn::Weights arrays;
    for (const auto& [name, shape, side] : parameters) arrays.push_back(in.read(prefix + name, shape));
    return arrays;
  };
  ThreadPool pool;
  engine::CpuBackend backend(pool);
  const auto upload = [&](const std::string& name, const engine::Shape& shape) {
    return backend.upload(shape, in.read(name, shape));
  };
  const int pairs = in.integer("pairs", 1, 64), side = architecture.side;
  const nn::PairBatch batch{upload("images", {2 * pairs, side, side, 3}), upload("unlike", {pairs}),
                            upload("masks", {pairs, side, side})};
  nn::Weights weights = read_all("");
  if (in.metadata().contains("vgg16")) nn::import_vgg16(in.word("vgg16"), architecture, weights);
  const nn::SiameseUNet network(backend, architecture, weights, true);

  Arrays out;
  const auto keep = [&](const std::string& name, const engine::Tensor& tensor) {
    add(out, name, tensor.shape(), backend.download(tensor));
  };
  const Random stream(1);
  const engine::Shape hidden{2 * pairs, 8 * architecture.width};
  keep("dropout",
       backend.dropout(backend.upload(hidden, std::vector<float>(engine::element_count(hidden), 1)), 0.5F, stream));
  const auto encoding = network.encode(nn::Variable::constant(backend, batch.images));
  keep("embedding", encoding.embedding.value());
  keep("probability", softmax(network.decode(encoding)).value());

  const nn::Variable loss = pair_loss(network, batch, stream);
  keep("loss", loss.value());
  loss.backward();
  for (std::size_t i = 0; i < parameters.size(); ++i)
    keep("gradient." + parameters[i].name, network.parameters()[i].gradient());
  nn::Adam(network.parameters(), {in.integer("steps", 0, 1000), read_all("mean."), read_all("variance.")})
      .step(in.number("learning_rate"));
  for (std::size_t i = 0; i < parameters.size(); ++i)
    keep("stepped." + parameters[i].name, network.parameters()[i].value());
  return out;
}

Arrays probe_layer(const io::SafetensorsFile& in) {
  const int items = in.integer("items", 1, 64), side = in.integer("side", 0, 256),
            inputs = in.integer("inputs", 1, 100'000), outputs = in.integer("outputs", 1, 100'000);
  const bool conv = side > 0;
  ThreadPool pool;
  engine::CpuBackend backend(pool);
  const auto given = [&](const char* name, const engine::Shape& shape) {
    return nn::Variable::parameter(backend, backend.upload(shape, in.read(name, shape)));
  };
  const nn::Variable x = given("x", conv ? engine::Shape{items, side, side, inputs} : engine::Shape{items, inputs});
  const nn::Variable weight =
      given("weight", conv ? engine::Shape{3, 3, inputs, outputs} : engine::Shape{outputs, inputs});
  const nn::Variable bias = given("bias", {outputs});
  const nn::Variable y = (conv ? engine::conv : engine::dense)(x, weight, bias, engine::Activation::none);
  y.backward(given("dy", y.shape()).value());
  Arrays out;
  add(out, "y", y.shape(), y.download());
  for (const auto& [name, input] : {std::pair{"x", x}, {"weight", weight}, {"bias", bias}})
    add(out, name, input.shape(), backend.download(input.gradient()));
  return out;
}

/// The array "data", of "rows" by "columns".
stats::Table table_in(const io::SafetensorsFile& in) {
  const int rows = in.integer("rows", 2, 100'000), columns = in.integer("columns", 1, 1000);
  stats::Table data;
  for (int row = 0; row < rows; ++row) {
    const std::vector<float> values = in.read_slice("data", {rows, columns}, row);
    data.emplace_back(values.begin(), values.end());
  }
  return data;
}

template <class Values>
void add_list(Arrays& arrays, const std::string& name, const Values& values) {
  add(arrays, name, {static_cast<int>(values.size())}, std::vector<float>(values.begin(), values.end()));
}

Arrays probe_pca(const io::SafetensorsFile& in) {
  const int kept = in.integer("kept", 1, 1000);
  const stats::Table data = table_in(in);
  const stats::Pca pca = stats::fit_pca(data);
  Arrays out;
  const auto keep = [&](const std::string& name, const stats::Table& table) {
    std::vector<float> values;
    for (const stats::Row& row : table) values.insert(values.end(), row.begin(), row.end());
    add(out, name, {static_cast<int>(table.size()), static_cast<int>(table.front().size())}, values);
  };
  keep("components", pca.components);
  keep("explained", {pca.explained});
  keep("projected", pca.project(data, kept));
  keep("count_for_95", {{static_cast<double>(pca.components_for(0.95))}});
  return out;
}

Arrays probe_texture(const io::SafetensorsFile& in) {
  const int height = in.integer("rows", 1, 1000), width = in.integer("columns", 1, 1000);
  const stats::Picture picture{width, height, in.read("data", {height, width})};
  const stats::BinaryPatterns patterns(picture, in.integer("radius", 1, 9), in.integer("neighbours", 8, 16));
  const stats::Box inside{1, 1, width - 2, height - 2};
  Arrays out;
  add_list(out, "sobel", sobel_magnitude(picture).values);
  add_list(out, "nri_uniform", patterns.votes(false, false).bin);
  add_list(out, "uniform", patterns.votes(true, false).bin);
  add_list(out, "var", patterns.votes(false, true).weight);
  std::vector<float> histogram, figures;
  stats::Gradients(picture).votes(10, false).count(inside, histogram);
  add_list(out, "hog", histogram);
  describe_evenness(picture, inside, figures);
  add_list(out, "evenness", figures);
  return out;
}

/// Learns the first "learnt" rows, and judges all.
Arrays probe_svm(const io::SafetensorsFile& in) {
  const stats::Table data = table_in(in);
  const stats::OneClassSvm svm = stats::fit_one_class_svm(
      {data.begin(), data.begin() + in.integer("learnt", 1, static_cast<int>(data.size()))},
      {in.number("nu"), in.number("gamma")});
  stats::Row decisions;
  for (const stats::Row& row : data) decisions.push_back(svm.decision(row));
  Arrays out;
  add_list(out, "decisions", decisions);
  return out;
}

/// A row is the four probabilities and the class.
Arrays probe_auc(const io::SafetensorsFile& in) {
  stages::HeldOut held_out;
  for (const stats::Row& row : table_in(in)) {
    std::ranges::transform(row.begin(), row.begin() + stats::kClasses,
                           held_out.probabilities.emplace_back().begin(),
                           [](double share) { return static_cast<float>(share); });
    held_out.classes.push_back(static_cast<int>(row.at(stats::kClasses)));
  }
  Arrays out;
  add_list(out, "auc", std::array{held_out.auc()});
  return out;
}

/// For each geometry of a labelled campaign: the fold that leaves its first specimen out.
Arrays probe_folds(const io::SafetensorsFile& in) {
  const io::Path folder = in.word("campaign");
  const forming::Campaign campaign = forming::open_campaign(folder, {});
  const stages::Study study(campaign, {{folder / io::kLabelsFolder}, campaign}, 1);
  const stages::Descriptor descriptor = stages::descriptors_of({in.word("feature")}, {in.word("area")}).front();
  Arrays out;
  for (const stages::Geometry& geometry : study.geometries) {
    if (geometry.biaxial || geometry.labelled.size() < 2) continue;
    const stages::TrainingSamples samples = training_samples_of(geometry, descriptor, Random(1));
    const stats::Examples examples = balanced_examples(stages::all_but(samples, 0));
    add_list(out, geometry.name + ".data", examples.values);
    add_list(out, geometry.name + ".classes", examples.classes);
    add_list(out, geometry.name + ".unseen", samples.front()->recorded);
    add_list(out, geometry.name + ".unseen_classes", samples.front()->classes);
  }
  return out;
}

Arrays probe_forest(const io::SafetensorsFile& in) {
  const auto size = [&](const char* key) { return in.integer(key, 1, 10'000'000); };
  const std::vector<float> classes = in.read("classes", {size("rows")});
  const stats::Examples examples{
      size("columns"), in.read("data", {size("rows"), size("columns")}), {classes.begin(), classes.end()}};
  ThreadPool pool(size("threads"));
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const stats::Forest forest =
      fit_forest(examples, {size("trees"), size("depth"), size("leaf")}, Random(size("seed")), pool);
  Arrays out;
  add_list(out, "seconds",
           std::array{std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                      static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC});
  std::vector<float> shares;
  for (const stats::Shares& row : forest.predict(in.read("unseen", {size("unseen_rows"), size("columns")})))
    shares.insert(shares.end(), row.begin(), row.end());
  add_list(out, "probabilities", shares);
  return out;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 4) throw std::invalid_argument("usage: oracle_probe KIND IN OUT");
    const io::SafetensorsFile in(arguments[2]);
    const std::map<std::string, Arrays (*)(const io::SafetensorsFile&)> probes{
        {"network", probe_network}, {"layer", probe_layer}, {"pca", probe_pca},     {"texture", probe_texture},
        {"svm", probe_svm},         {"auc", probe_auc},     {"folds", probe_folds}, {"forest", probe_forest}};
    io::write_safetensors(arguments[3], {}, probes.at(arguments[1])(in));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
