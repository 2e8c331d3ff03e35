#pragma once

// A table of settings. Each key has a name, and fills one typed variable. The program makes its flags from such a
// table, and the library takes the same names from C and Python.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace neckline::job {

struct Key {
  enum class Kind : std::uint8_t { value, list, flag };

  /// As in "-o,--output". A name without dashes is the command's input.
  std::string names;
  Kind kind;
  std::string help, group, type, default_value;
  bool required = false;
  /// Throws `UsageError` for a word that is not a valid value.
  std::function<void(const std::string&)> store;
  std::vector<std::string> given;

  [[nodiscard]] std::string name() const { return names.substr(names.find(',') + 1); }
  void set(const std::string& word);
};

/// Variables must outlive the table. What they hold beforehand is the default.
class Keys {
 public:
  explicit Keys(std::string command) : command_(std::move(command)) {}

  template <class Value>
  void option(const std::string& names, Value& value, const std::string& help);
  void required(const std::string& names, std::string& value, const std::string& help);
  void required(const std::string& names, std::vector<std::string>& values, const std::string& help);
  /// Whole numbers from `lowest` to `highest`.
  void count(const std::string& names, int& value, int lowest, int highest, const std::string& help);
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  /// A key that may be repeated. Commas also separate numbers, and text if `words` is set.
  template <class Value>
  void list(const std::string& names, std::vector<Value>& values, const std::string& help, bool words = false);
  /// NAME=VALUE, given more than once.
  void pairs(const std::string& names, std::map<std::string, std::string>& values, const std::string& help);
  /// Takes `=false` too.
  template <class Value>
  void flag(const std::string& names, Value& value, const std::string& help);
  /// Sets the heading under which the help lists the keys that follow.
  void group(const std::string& heading) { group_ = heading; }

  /// Sets the input, and each of `settings`, which are NAME=VALUE or the name of a flag.
  void apply(const std::string& input, std::span<const std::string> settings);
  /// The returned function gives the shell command, once the keys are set. It leaves out what cannot change a
  /// result: output, threads and quiet.
  [[nodiscard]] std::function<std::string()> recorder() const;
  [[nodiscard]] const std::shared_ptr<std::vector<Key>>& all() const { return keys_; }

  /// Shows the user a remark. The library has none.
  void (*remark)(std::string_view) = nullptr;

 private:
  Key& add(const std::string& names, Key::Kind kind, const std::string& help,
           std::function<void(const std::string&)> store);

  std::string command_, group_ = "Options";
  std::shared_ptr<std::vector<Key>> keys_ = std::make_shared<std::vector<Key>>();
};

/// The message for an unknown setting. It suggests the nearest of the `known` ones.
std::string no_such_setting(const std::string& command, const std::string& name,
                            const std::vector<std::string>& known);

}  // namespace neckline::job
