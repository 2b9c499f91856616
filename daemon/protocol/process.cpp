#include "protocol/process.h"
#include "protocol/declare.h"

namespace irnav::wire {

namespace {

std::vector<Value> colouredSpans(const Page::Line& line) {
  std::vector<Value> spans;
  size_t offset = 0;
  for (const auto& [text, kind] : line.spans()) {
    const size_t start = std::exchange(offset, offset + text.size());
    if (kind != TokenKind::Plain) spans.push_back(Value::list({start, offset, nameOf(kind)}));
  }
  return spans;
}

std::vector<std::string_view> baseNames(const Record& record) {
  std::vector<std::string_view> names(record.bases.size());
  std::ranges::transform(record.bases, names.begin(),
                         [](const Record::Base& base) { return base.record->name; });
  return names;
}

std::string keyType(const Key& key) {
  Records unused;
  return key.type(unused);
}

}  // namespace

template <>
Record fields<Greeting>() {
  return record<Greeting>("greeting", "What this program is",
                          {{"version", &Greeting::version, "Its version", kAlways},
                           {"protocol", &Greeting::protocol,
                            "It goes up when a client may need to tell it from an older daemon", kAlways},
                           {"methods", &Greeting::methods, "The names of its methods", kAlways}});
}

template <>
Record fields<Argument>() {
  return record<Argument>("argument", "An argument of a method",
                          {{"name", &Argument::name, "Its name", kAlways},
                           {"type", &Argument::type, "Its type, as the conventions above list them", kAlways},
                           {"required", &Argument::isRequired, "Whether it must be given", kAlways},
                           {"help", &Argument::help, "What it means", kAlways}});
}

template <>
Record fields<Key>() {
  return record<Key>("key", "A key of a result",
                     {{"name", &Key::name, "Its name", kAlways},
                      {"type", keyType, "Its type", kAlways},
                      {"always", [](auto& it) { return it.presence == kAlways; },
                       "Whether it is there even when it is false, empty or null", kAlways},
                      {"help", &Key::help, "What it means", kAlways}});
}

template <>
Record fields<Record>() {
  return record<Record>("record", "A kind of map in a result",
                        {{"name", &Record::name, "Its name", kAlways},
                         {"help", &Record::help, "What it stands for", kAlways},
                         {"extends", baseNames, "The records whose keys it has too", kAlways},
                         {"keys", &Record::keys, "Its own keys", kAlways}});
}

template <>
Record fields<MethodInfo>() {
  return record<MethodInfo>(
      "method", "A method",
      {{"name", [](auto& it) { return it.method->name; }, "Its name", kAlways},
       {"summary", [](auto& it) { return it.method->summary; }, "What it answers", kAlways},
       {"arguments", [](auto& it) { return it.method->arguments; }, "Its arguments", kAlways},
       {"result", &MethodInfo::type, "The type of its result", kAlways},
       {"remark", [](auto& it) { return it.method->remark; }, "What else there is to say about the result"},
       {"records", &MethodInfo::records, "With `keys`, the records that the result is made of"}});
}

template <>
Record fields<Workspace::FolderUsage>() {
  return record<Workspace::FolderUsage>(
      "open folder", "A folder that the daemon has read from",
      {{"path", &Workspace::FolderUsage::path, "The folder", kAlways},
       {"files", &Workspace::FolderUsage::files, "How many of its files are indexed", kAlways},
       {"memory", &Workspace::FolderUsage::memoryBytes, "The bytes that they take", kAlways}});
}

template <>
Record fields<Status>() {
  return record<Status>(
      "status", "The state of the daemon",
      {{"version", &Status::version, "Its version", kAlways},
       {"pid", &Status::pid, "Its process", kAlways},
       {"memory", &Status::memoryBytes, "The bytes that its indexes take", kAlways},
       {"memory_limit", &Status::memoryLimit, "The most that they may take", kAlways},
       {"resident", &Status::residentBytes, "The bytes that the process takes", kAlways},
       {"scans", &Status::scans, "How often it has indexed a stage", kAlways},
       {"folders", &Status::folders, "The open folders, most recently used first", kAlways}});
}

template <>
Record fields<Page::Line>() {
  return record<Page::Line>(
      "line", "A line of text for people",
      {{"text", &Page::Line::text, "The text", kAlways},
       {"spans", colouredSpans, "Its coloured parts, each as `[start, end, kind]` in bytes from 0", kAlways},
       {"location", [](auto& it) { return it.target.path.empty() ? nullptr : &it.target; },
        "Where the line leads"}});
}

template <>
Record fields<Rendering>() {
  return record<Rendering>(
      "rendering", "An answer as people read it",
      {{"lines", &Rendering::lines, "The lines", kAlways},
       {"warnings", &Rendering::warnings, "What a person should know besides", kAlways}});
}

std::vector<Method> processMethods() {
  return {
      method("render", render, "Another method's answer as coloured lines, for editors",
             {{"method", &RenderArguments::method, "the method to call", Argument::Need::Positional},
              {"arguments", &RenderArguments::arguments, "its arguments"},
              {{"base", Argument::Type::Path, "show paths relative to this folder"}, &RenderArguments::base},
              {"width", &RenderArguments::width,
               "fit the lines into this many columns, cutting no word or shape"}}),
      method("commands", commands, "The arguments of every method, for completion in editors",
             {{"keys", &CommandsArguments::keys, "also the keys of every result"}}),
      method("status", status, "The open folders and the memory that they take", {}),
      method("hello", hello, "The version and the methods that it has", {}),
  };
}

}  // namespace irnav::wire

namespace irnav {

Answer statusAnswer(const Value& result) {
  const auto count = [](const Value& number) { return static_cast<size_t>(number.integer()); };
  wire::Status status = {{{}, count(result["memory"]), count(result["memory_limit"]), count(result["scans"])},
                         result["version"].string(),
                         result["pid"].integer(),
                         count(result["resident"])};
  for (const Value& folder : result["folders"].items())
    status.folders.push_back({folder["path"].string(), count(folder["files"]), count(folder["memory"])});
  return wire::answerOf(status, NoArguments());
}

}  // namespace irnav
