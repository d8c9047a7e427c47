#include "lsp/server.h"

#include <soroprof_version.h>

#include <thread>

#include "lsp/open_files.h"

namespace soroprof::lsp {
namespace {

// Null if it is not there.
Json at(const Json& json, const char* pointer) {
  const Json::json_pointer place(pointer);
  return json.contains(place) ? json[place] : Json();
}

std::string document_uri(const Json& params) {
  return string_of(field(field(params, "textDocument"), "uri"));
}

std::size_t line_in(const Json& params, const char* pointer) {
  return to_unsigned(at(params, pointer));
}

Json server_capabilities() {
  constexpr int whole_text = 1;
  return {
      {"textDocumentSync",
       {{"openClose", true}, {"change", whole_text}, {"save", {{"includeText", false}}}}},
      {"inlayHintProvider", true},
      {"hoverProvider", true},
      {"codeLensProvider", {{"resolveProvider", false}}},
      {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}},
      {"executeCommandProvider", {{"commands", Json::array({flamegraph_command, stack_command})}}}};
}

class Server {
 public:
  explicit Server(const Settings& defaults) : defaults_(defaults), settings_(defaults) {}

  // The host needs a large stack, which only the first thread has on every system.
  bool run() {
    std::thread reader([this] {
      for (std::optional<Json> message;
           (message = connection_.read()) && at(*message, "/method") != "exit";)
        handle(*message);
      measuring_.stop();
    });
    measuring_.work();
    reader.join();
    return is_shut_down_;
  }

 private:
  void handle(const Json& message) {
    const std::scoped_lock lock(mutex_);
    const Json& id = optional_field(message, "id");
    const auto refuse = [&](ErrorCode code, const std::string& reason) {
      if (!id.is_null()) return connection_.fail(id, code, reason);
      connection_.notify(
          "window/logMessage",
          {{"type", Shown::warning}, {"message", "A notification is ignored: " + reason}});
    };
    if (message.contains("result") || message.contains("error")) return;
    const Json& method = optional_field(message, "method");
    if (!method.is_string() || is_shut_down_)
      return refuse(ErrorCode::invalid_request,
                    is_shut_down_ ? "the server is shut down" : "it has no method");
    if (client_.is_null() && method != "initialize")
      return refuse(ErrorCode::not_initialized, "initialize must come first");
    try {
      const Json& params = optional_field(message, "params");
      id.is_null() ? take_notice(string_of(method), params) : answer(id, string_of(method), params);
    } catch (const Error& error) {
      refuse(ErrorCode::request_failed, printable(error.what() + (". " + error.remedy)));
    } catch (const std::exception& error) {
      refuse(ErrorCode::invalid_params, printable(error.what()));
    }
  }

  void answer(const Json& id, const std::string& method, const Json& params) {
    if (method == "initialize") return connection_.respond(id, initialize(params));
    if (method == "shutdown") {
      is_shut_down_ = true;
      measuring_.stop();
      return connection_.respond(id, {});
    }
    if (method == "workspace/executeCommand") return execute(id, params);
    if (method == "soroprof/locate") return connection_.respond(id, locate(params));

    const auto on_file = [&](Json otherwise, const auto& make) {
      const auto view = files_.view(path_of(document_uri(params)), *settings_.metric);
      connection_.respond(id, view ? std::invoke(make, *view) : std::move(otherwise));
    };
    const auto in_range = [&](auto make) {
      const std::size_t first = line_in(params, "/range/start/line");
      const std::size_t last = line_in(params, "/range/end/line");
      on_file(Json::array(), [&](const FileView& view) { return (view.*make)(first, last); });
    };
    if (method == "textDocument/inlayHint") {
      in_range(&FileView::hints);
      // Neovim keeps its old hints on screen if it redraws while it waits for new ones.
      if (std::exchange(hints_are_new_, false)) connection_.request("workspace/inlayHint/refresh");
      return;
    }
    if (method == "textDocument/codeAction") return in_range(&FileView::actions);
    if (method == "textDocument/codeLens") return on_file(Json::array(), &FileView::lenses);
    if (method == "soroprof/heat") return on_file({}, &FileView::heat);
    if (method != "textDocument/hover")
      return connection_.fail(id, ErrorCode::method_not_found, "there is no method " + method);
    const Json formats = at(client_, "/textDocument/hover/contentFormat");
    const std::size_t line = line_in(params, "/position/line");
    on_file({}, [&](const FileView& view) {
      return view.hover(line, std::count(formats.begin(), formats.end(), "markdown") > 0);
    });
  }

  void take_notice(const std::string& method, const Json& params) {
    if (method == "initialized") {
      is_ready_ = true;
      choose_workload();
    } else if (method == "workspace/didChangeConfiguration") {
      // Some clients send this with nothing in it.
      if (const Json given = at(params, "/settings"); given.is_object() && !given.empty())
        configure(given);
      choose_workload();
      refresh();
    } else if (method == "textDocument/didOpen") {
      files_.open(document_uri(params), string_of(field(params["textDocument"], "text")));
      find_folder_of(path_of(document_uri(params)));
    } else if (method == "textDocument/didChange") {
      for (const Json& change : field(params, "contentChanges")) {
        if (change.contains("range")) throw Malformed("the server takes only whole texts");
        files_.change(document_uri(params), string_of(field(change, "text")));
      }
    } else if (method == "textDocument/didSave") {
      files_.save(document_uri(params));
      measuring_.measure_again();
    } else if (method == "textDocument/didClose") {
      files_.close(document_uri(params));
    } else {
      return;
    }
    show_figures();
  }

  Json initialize(const Json& params) {
    for (const char* pointer : {"/rootUri", "/workspaceFolders/0/uri"}) {
      if (root_.empty() && at(params, pointer).is_string())
        root_ = path_of(string_of(at(params, pointer)));
    }
    client_ = at(params, "/capabilities").is_object() ? params["capabilities"] : Json::object();
    configure(at(params, "/initializationOptions"));
    if (root_.empty()) root_ = std::filesystem::current_path();
    folder_ = workload_folder(root_, root_);
    return {{"capabilities", server_capabilities()},
            {"serverInfo", {{"name", "soroprof"}, {"version", SOROPROF_VERSION}}}};
  }

  [[nodiscard]] bool client_has(const char* capability) const {
    return at(client_, capability) == true;
  }

  void configure(const Json& given) {
    if (const auto error = refusal_of([&] { settings_ = defaults_.with(given); }))
      connection_.show(Shown::error, error->what() + (". " + error->remedy));
  }

  // Contracts are often a folder of a larger repository. Nothing outside the root is ever built,
  // because the root is what the user has chosen to trust.
  void find_folder_of(const Path& file) {
    if (folder_ || file.empty() || std::ranges::mismatch(root_, file).in1 != root_.end()) return;
    folder_ = workload_folder(file, root_);
    choose_workload();
  }

  void choose_workload() {
    if (is_ready_ && (folder_ || settings_.workload.scenario))
      measuring_.choose(settings_.workload_in(root_, folder_.value_or(root_)),
                        client_has("/window/workDoneProgress"));
  }

  void execute(const Json& id, const Json& params) {
    const std::string command = string_of(field(params, "command"));
    if (command == stack_command) return measuring_.shrink_stack_for(id);
    if (command != flamegraph_command) throw Malformed("there is no command " + command);
    const Path& page = page_of(at(params, "/arguments/0")).file;
    // Our own extension opens the page itself.
    if (!client_has("/experimental/soroprof")) {
      if (client_has("/window/showDocument/support")) {
        connection_.request("window/showDocument", {{"uri", uri_of(page)}, {"external", true}});
      } else {
        connection_.show(Shown::info, "The flamegraph is " + uri_of(page));
      }
    }
    connection_.respond(id, {{"uri", uri_of(page)}});
  }

  [[nodiscard]] const CallPage& page_of(const Json& call) const {
    const auto page = files_.costs().pages.find(string_of(call));
    if (page == files_.costs().pages.end())
      throw Error("that call is no longer shown", "Open a flamegraph from a function's lens.");
    return page->second;
  }

  // Where a line that a call's page names now stands.
  Json locate(const Json& params) {
    const CallPage& page = page_of(field(params, "call"));
    const auto path = page.sources.find(string_of(field(params, "file")));
    if (path == page.sources.end()) return {};
    const Document& document = files_.view(path->second, *settings_.metric).value().document;
    const auto line = document.line_now(to_unsigned32(field(params, "line")));
    return line ? Json{{"uri", files_.uri_for(path->second)}, {"range", document.range_of(*line)}}
                : Json();
  }

  void show_figures() {
    Figures now = measuring_.figures();
    files_.show(now);
    std::map<std::string, Json> diagnostics;
    for (const auto& [path, file] : files_.costs().files) {
      if (!file.findings.empty())
        diagnostics[files_.uri_for(path)] =
            files_.view(path, *settings_.metric).value().diagnostics();
    }
    for (const auto& [uri, old] : diagnostics_) diagnostics.try_emplace(uri, Json::array());
    for (const auto& [uri, list] : diagnostics) {
      if (diagnostics_[uri] != list)
        connection_.notify("textDocument/publishDiagnostics",
                           {{"uri", uri}, {"diagnostics", list}});
    }
    diagnostics_ = std::move(diagnostics);
    now.staleness = files_.staleness();
    if (now.costs != refreshed_.costs || now.staleness != refreshed_.staleness) refresh();
    refreshed_ = now;
  }

  void refresh() {
    hints_are_new_ = client_has("/workspace/inlayHint/refreshSupport");
    if (hints_are_new_) connection_.request("workspace/inlayHint/refresh");
    if (client_has("/workspace/codeLens/refreshSupport"))
      connection_.request("workspace/codeLens/refresh");
    if (client_has("/experimental/soroprof"))
      connection_.notify("soroprof/changed", Json::object());
  }

  const Settings& defaults_;
  Connection connection_;
  Measuring measuring_{connection_, [this] {
                         const std::scoped_lock lock(mutex_);
                         show_figures();
                       }};

  std::mutex mutex_;  // For all that follows.
  Settings settings_;
  Json client_;  // Its capabilities.
  Path root_;
  std::optional<Path> folder_;
  bool is_ready_ = false;
  bool is_shut_down_ = false;
  bool hints_are_new_ = false;
  OpenFiles files_;
  std::map<std::string, Json> diagnostics_;  // Those last sent to the client, by URI.
  Figures refreshed_;                        // As they were at the last refresh.
};

}  // namespace

bool serve(const Settings& defaults) { return Server(defaults).run(); }

}  // namespace soroprof::lsp
