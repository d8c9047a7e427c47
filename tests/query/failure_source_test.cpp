// What the text of a line adds to the branch that led to a panic.
#include <gmock/gmock.h>

#include "base/text.h"
#include "query/failure_site.h"

namespace soroprof::test {
namespace {

std::vector<std::string> in_block(const std::string& code) {
  return split("const _: () = { " + code + "\n};", '\n');
}

TEST(PanicSource, GivesOnlyWhatTheTextMakesCertain) {
  using enum PanicKind;
  const struct {
    const char* source;
    std::uint32_t line;
    PanicKind kind;
    bool certain;
  } cases[] = {{"if a == b {\n  panic!(\"x + y\");\n}", 2, explicit_panic, true},
               {"if a\n  || b {\n  log(a);\n  unreachable!()\n}", 4, explicit_panic, true},
               {"if ok {\n  go();\n} else {\n  panic!();\n}", 4, explicit_panic, true},
               {"match x {\n  Some(y) => y,\n  None => panic!(),\n}", 3, explicit_panic, true},
               {"if *a < 0 { panic!() }", 1, explicit_panic, true},
               {"if a {\n  if b {\n    panic!();\n  }\n  panic!();\n}", 5, explicit_panic, true},
               {"if a + 1 > b {\n  panic!();\n}", 1, unknown, false},
               {"match x {\n  1 => panic!(),\n  2 => panic!(),\n}", 1, unknown, false},
               {"if a {\n  return;\n}\npanic!();", 1, unknown, false},
               {"let c = a / (b - 1);", 1, unknown, true},
               {"let c = a*b; // a / b", 1, overflow, true},
               {"assert!(a % 2 == 0);", 1, assertion, true},
               {"let c = items[i];", 1, index, true},
               {"let c = [a, b];", 1, unknown, true},
               {R"(let c = f(-1, '/', r#"" + "#); /* a[i] */)", 1, unknown, true},
               {"let c: Vec<Vec<u8>> = <<A as B>::C>::new(*a, x >> 3);", 1, unknown, true},
               {"let c = a>>b;", 1, overflow, true},
               {"let c = a / b + m![x; y];", 1, unknown, true},
               {"let c = a / f(m![x + y; 2]);", 1, unknown, true},
               {"if c == '{' {\n  panic!();\n}", 2, explicit_panic, true},
               {"if ok { a + b } else { panic!() }", 1, unknown, false},
               {"match x {\n  1 => panic!(),\n  2 => {\n    panic!()\n  }\n}", 1, unknown, false},
               {"match x {\n  1 => {\n    panic!()\n  }\n  _ => 0,\n}", 3, explicit_panic, true},
               {"let Some(S { a }) = x else {\n  panic!();\n};", 2, explicit_panic, true},
               {"if a {\n  panic!()\n} else if b {\n  panic!()\n}", 1, unknown, false},
               {"get(k)\n  .unwrap_or_else(|| {\n    panic!()\n  });", 3, explicit_panic, true},
               {"if a {\n  panic!(", 1, unknown, true}};
  for (const auto& [source, line, kind, certain] : cases) {
    const FailureSite site = read_in_source({.at = {.line = 1}, .certain = true, .is_branch = true},
                                            in_block(source), true);
    EXPECT_EQ(std::tuple(site.at.line, site.panic, site.certain), std::tuple(line, kind, certain))
        << source;
  }
}

TEST(PanicSource, MovesFromALibrarysBranchToTheUnwrapAfterIt) {
  const auto site_in = [](const char* source, std::uint32_t line) {
    const FailureSite site = read_in_source(
        {.at = {.line = line}, .certain = true, .is_branch = true, .is_in_library = true},
        in_block(source), true);
    return std::pair(site.at.line, site.certain);
  };
  EXPECT_EQ(site_in("get(\";\")\n  .map(|a| a)\n  .unwrap();", 1), std::pair(3U, true));
  EXPECT_EQ(site_in("let a = get(k);\na.expect(\"\");", 1), std::pair(2U, false));
  EXPECT_EQ(site_in("get(k);\n// .unwrap()", 1), std::pair(1U, true));
  EXPECT_EQ(site_in("x.map(|a| {\n  get(a)\n})\n.unwrap_or_else(|| panic!());", 2),
            std::pair(2U, true));
}

TEST(PanicSite, IsInTheAuthorsClosureThoughALibraryThatSoundsLikeAPanicCalledIt) {
  Profile profile;
  CallTree& tree = profile.tree;
  const SourceFile file{"src/lib.rs"};
  const NodeId library = tree.enter(
      NodeId::root, {.name = "retry::until_fail", .kind = FrameKind::wasm, .library = true});
  const NodeId closure =
      tree.enter({.parent = library,
                  .frame = tree.intern({.name = "closure", .kind = FrameKind::wasm, .file = file}),
                  .at = {tree.intern_file(file), 7}});
  profile.failure = {.position = {closure},
                     .kind = FailureKind::trap,
                     .detail = "unreachable",
                     .branch = PanicBranch{{closure}, {closure}}};
  locate_failure(profile);
  EXPECT_EQ(profile.failure.value().position.node, closure);
  EXPECT_EQ(profile.site.value().at.line, 7);
}

}  // namespace
}  // namespace soroprof::test
