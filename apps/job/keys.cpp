#include "apps/job/keys.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/terminal.h"
#include "engine/base/text.h"
#include "io/nearest_word.h"

namespace neckline::job {
namespace {

template <class Value>
struct Plain {
  using Type = Value;
};
template <class Value>
struct Plain<std::optional<Value>> : Plain<Value> {};

template <class Value>
constexpr const char* kTypeName =
    std::is_integral_v<Value> ? "INT" : (std::is_arithmetic_v<Value> ? "FLOAT" : "TEXT");

/// Parsing does not depend on the locale of the embedding program. The key's name is put before each message.
template <class Value>
Value parsed(const std::string& word) {
  if constexpr (std::is_same_v<Value, std::string>) {
    return word;
  } else if constexpr (std::is_same_v<Value, bool>) {
    for (const char* yes : {"true", "yes", "on", "1"}) {
      if (lower_case(word) == yes) return true;
    }
    for (const char* no : {"false", "no", "off", "0"}) {
      if (lower_case(word) == no) return false;
    }
    throw UsageError("it must be true or false");
  } else if constexpr (std::is_integral_v<Value>) {
    Value number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size())
      throw UsageError(std::is_signed_v<Value> ? "it must be a whole number"
                                               : "it must be a whole number, 0 or more");
    return number;
  } else {
    if (const std::optional<double> number = parse_number(word)) return *number;
    throw UsageError("it must be a number without a unit, written with a decimal point");
  }
}

template <class Values>
std::string joined(const Values& values, std::string_view between) {
  std::string line;
  for (const auto& item : values) line += text("{}{}", line.empty() ? "" : between, item);
  return line;
}

}  // namespace

void Key::set(const std::string& word) {
  if (kind == Kind::value && !given.empty()) throw UsageError(text("{} is given more than once", name()));
  try {
    store(word);
  } catch (const UsageError& error) {
    throw UsageError(text("{} is \"{}\", but {}", name(), word, error.what()));
  }
  given.push_back(word);
}

Key& Keys::add(const std::string& names, Key::Kind kind, const std::string& help,
               std::function<void(const std::string&)> store) {
  return keys_->emplace_back(
      Key{.names = names, .kind = kind, .help = help, .group = group_, .type = "TEXT", .store = std::move(store)});
}

template <class Value>
void Keys::option(const std::string& names, Value& value, const std::string& help) {
  using Type = typename Plain<Value>::Type;
  Key& key = add(names, Key::Kind::value, help, [&value](const std::string& word) { value = parsed<Type>(word); });
  key.type = kTypeName<Type>;
  if constexpr (std::is_same_v<Value, Type>) key.default_value = text("{}", value);
}

void Keys::required(const std::string& names, std::string& value, const std::string& help) {
  option(names, value, help);
  keys_->back().required = true;
}

void Keys::required(const std::string& names, std::vector<std::string>& values, const std::string& help) {
  list(names, values, help);
  keys_->back().required = true;
}

void Keys::count(const std::string& names, int& value, int lowest, int highest, const std::string& help) {
  option(names, value, help);
  keys_->back().store = [&value, lowest, highest](const std::string& word) {
    value = parsed<int>(word);
    if (value < lowest || value > highest) throw UsageError(text("it must lie between {} and {}", lowest, highest));
  };
}

void Keys::choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
                  const std::string& help) {
  option(names, value, help);
  keys_->back().type = text("{{{}}}", joined(choices, ","));
  keys_->back().store = [&value, choices](const std::string& word) {
    if (std::ranges::count(choices, word) == 0) throw UsageError("it must be one of " + joined(choices, ", "));
    value = word;
  };
}

template <class Value>
void Keys::list(const std::string& names, std::vector<Value>& values, const std::string& help, bool words) {
  const bool splits = words || std::is_arithmetic_v<Value>;
  Key& key = add(names, Key::Kind::list, help, [&values, splits, first = true](const std::string& word) mutable {
    // What is given replaces the default.
    if (std::exchange(first, false)) values.clear();
    if (!splits) return values.push_back(parsed<Value>(word));
    for (const auto part : std::views::split(word, ',')) {
      if (!part.empty()) values.push_back(parsed<Value>({part.begin(), part.end()}));
    }
  });
  key.type = text("{} ...", kTypeName<Value>);
  key.default_value = joined(values, ",");
}

void Keys::pairs(const std::string& names, std::map<std::string, std::string>& values, const std::string& help) {
  add(names, Key::Kind::list, help, [&values](const std::string& pair) {
    const std::size_t at = pair.find('=');
    if (at == std::string::npos) throw UsageError("it needs NAME=VALUE");
    values[pair.substr(0, at)] = pair.substr(at + 1);
  });
}

template <class Value>
void Keys::flag(const std::string& names, Value& value, const std::string& help) {
  add(names, Key::Kind::flag, help, [&value](const std::string& word) { value = parsed<bool>(word); });
}

template void Keys::flag(const std::string&, bool&, const std::string&);
template void Keys::flag(const std::string&, std::optional<bool>&, const std::string&);
template void Keys::option(const std::string&, double&, const std::string&);
template void Keys::option(const std::string&, std::uint64_t&, const std::string&);
template void Keys::option(const std::string&, std::string&, const std::string&);
template void Keys::option(const std::string&, std::optional<int>&, const std::string&);
template void Keys::option(const std::string&, std::optional<double>&, const std::string&);
template void Keys::option(const std::string&, std::optional<std::string>&, const std::string&);
template void Keys::list(const std::string&, std::vector<int>&, const std::string&, bool);
template void Keys::list(const std::string&, std::vector<std::string>&, const std::string&, bool);

void Keys::apply(const std::string& input, std::span<const std::string> settings) {
  std::ranges::find_if(*keys_, [](const Key& key) { return !key.names.starts_with('-'); })->set(input);
  for (const std::string& setting : settings) {
    const std::size_t at = setting.find('=');
    const std::string name = "--" + setting.substr(0, at),
                      word = at == std::string::npos ? "" : setting.substr(at + 1);
    const auto key = std::ranges::find(*keys_, name, &Key::name);
    if (key == keys_->end()) {
      std::vector<std::string> known;
      for (const Key& other : *keys_) known.push_back(other.name());
      throw UsageError(no_such_setting(command_, name, known));
    }
    const bool bare_flag = key->kind == Key::Kind::flag && at == std::string::npos;
    if (word.empty() && !bare_flag) throw UsageError(text("the setting {} has no value", name));
    key->set(bare_flag ? "true" : word);
  }
  for (const Key& key : *keys_) {
    if (key.required && key.given.empty()) throw UsageError(text("{} is required", key.name()));
  }
}

std::string no_such_setting(const std::string& command, const std::string& name,
                            const std::vector<std::string>& known) {
  return text("`{}` has no setting {}.{}", command, name, io::did_you_mean(name, known));
}

std::function<std::string()> Keys::recorder() const {
  return [keys = keys_, command = command_] {
    std::string line = "neckline " + command;
    for (const Key& key : *keys) {
      const std::string name = key.name();
      if (name == "--output" || name == "--threads" || name == "--quiet") continue;
      for (const std::string& word : key.given) {
        if (name.starts_with('-')) line += ' ' + name;
        if (key.kind != Key::Kind::flag) {
          line += ' ' + shell_word(word);
        } else if (word != "true") {
          line += '=' + shell_word(word);
        }
      }
    }
    return line;
  };
}

}  // namespace neckline::job
