#include <cstdint>
#include <limits>

#include "compiler_test.hpp"
#include "ir/literals.hpp"
#include "ir/source_file.hpp"
#include "ir/suggestion.hpp"
#include "ir/xml.hpp"
#include "support/files.hpp"

namespace ir = defg::ir;
using test::contains;

namespace {

std::string fixture(const std::string& name) {
  return test::read_file(FIXTURE_DIR "/" + name);
}

/// The frozen tree, with the first `before` turned into `after`.
std::string damaged_tree(const std::string& before, const std::string& after) {
  std::string xml = fixture("format_1.xml");
  const std::size_t at = xml.find(before);
  REQUIRE(at != std::string::npos);
  return xml.replace(at, before.size(), after);
}

}  // namespace

TEST_CASE("escaping keeps every byte, whatever follows it") {
  for (int code = 1; code < 256; ++code) {
    const std::string text = static_cast<char>(code) + std::string("7f");
    CAPTURE(code);
    CHECK(ir::unescape(ir::escape(text)) == text);
  }
}

TEST_CASE("a quoted string is safe in C++") {
  CHECK(ir::quote("a\"b\\c\n") == "\"a\\\"b\\\\c\\n\"");
  CHECK(ir::escape("?\?/ ?\?\?=").find("??") == std::string::npos);
  CHECK(ir::escape("\xC3\xA9") == "\xC3\xA9");
  CHECK(ir::escape("\xFF") == "\\377");
}

TEST_CASE("C's escapes are read, and malformed ones refused") {
  CHECK(ir::unescape("\\x41\\102\\u00e9\\U0001F600") == "AB\xC3\xA9\xF0\x9F\x98\x80");
  for (const char* const text :
       {"\\", "\\q", "\\x", "\\x100", "\\400", "\\0", "\\u12", "\\uD800"}) {
    CAPTURE(text);
    CHECK_FALSE(ir::unescape(text));
  }
}

TEST_CASE("a real's literal is a real of the same value") {
  CHECK(ir::real_literal(3) == "3.0");
  using Limits = std::numeric_limits<double>;
  for (const double value : {0.1, 1.0 / 3, 1e22, Limits::max(), Limits::min()}) {
    CHECK(ir::parse_number<double>(ir::real_literal(value)) == value);
  }
}

TEST_CASE("a number must be the whole text and fit its type") {
  CHECK(ir::parse_number<std::int64_t>("9223372036854775807") == INT64_MAX);
  CHECK(ir::parse_number<int>("ff", 16) == 255);
  CHECK_FALSE(ir::parse_number<std::int64_t>("9223372036854775808"));
  CHECK_FALSE(ir::parse_number<int>("12x"));
  CHECK_FALSE(ir::parse_number<int>(""));
  CHECK_FALSE(ir::parse_number<double>("1e999"));
  CHECK_FALSE(ir::parse_number<double>("nan"));
}

TEST_CASE("only a likely slip gets a suggestion") {
  const std::vector<std::string> names{"x", "widths", "width", "height"};
  CHECK(ir::closest_word("widht", names) == "width");
  CHECK(ir::closest_word("HEIGHT", names) == "height");
  CHECK(ir::closest_word("X", names) == "x");
  CHECK(ir::similar_words("Width", names) == std::vector<std::string>{"width", "widths"});
  CHECK_FALSE(ir::closest_word("y", names));
  CHECK_FALSE(ir::closest_word("colour", names));
  CHECK_FALSE(ir::closest_word("height", names));
}

TEST_CASE("diagnostics come in source order, with a caret that counts characters and keeps tabs") {
  ir::Diagnostics diagnostics;
  diagnostics.set_file("a.defg");
  diagnostics.set_text("a.defg", "one\n\t\xC3\xA9 two\n");
  diagnostics.error({2, 4}, "second").suggest("too");
  diagnostics.warning({1, 1}, "first");
  CHECK(diagnostics.render() ==
        "a.defg:1:1: warning: first\n"
        "    1 | one\n"
        "      | ^\n"
        "a.defg:2:4: error: second; did you mean 'too'?\n"
        "    2 | \t\xC3\xA9 two\n"
        "      | \t  ^\n");
}

TEST_CASE("the XML form loses nothing") {
  const ir::Program program = test::parse(fixture("format_1.defg"));
  const std::string xml = ir::to_xml(program);
  const ir::Program again = ir::from_xml(xml, "");
  CHECK(test::outline(again.body) == test::outline(program.body));
  CHECK(ir::to_xml(again) == xml);
}

TEST_CASE("XML keeps the bytes that XML itself would change") {
  const std::string text = GENERATE(" \t\n  ", "\r\n", "\x01\x7F", "\xFF", "&amp; ]]> \\n \"'");
  ir::Program program = test::parse(test::program_of("code ( ) %{ %}"));
  program.body.at(0).as<ir::Code>()->text = text;
  CHECK(ir::from_xml(ir::to_xml(program), "").body.at(0).as<ir::Code>()->text == text);
}

// Users keep such files, so the fixture must never be written afresh.
TEST_CASE("a tree saved in format 1 still loads") {
  const ir::Program loaded = ir::from_xml(fixture("format_1.xml"), "format_1.xml");
  ir::Program parsed = test::parse(fixture("format_1.defg"));
  parsed.file = "format_1.defg";
  CHECK(ir::to_xml(loaded) == ir::to_xml(parsed));
  CHECK(loaded.variables.at(0).help == "Its \"width\" <&>");
  CHECK(loaded.variables.at(1).resident);
  CHECK(loaded.devices.at(0).choices.at(1).name_part == "name part");
  CHECK(loaded.kernels.at(0).options == "-w");
  CHECK(loaded.body.back().at == ir::Location{27, 1});
}

TEST_CASE("malformed XML is refused with the file's name and the reason") {
  const auto refuses = [](const std::string& xml, const std::string& reason) {
    CHECK_THROWS_WITH(ir::from_xml(xml, "tree.xml"), contains("tree.xml:") && contains(reason));
  };
  refuses("", "not well-formed");
  refuses("<other/>", "<defg>");
  refuses(fixture("format_1.xml").substr(0, 2000), "not well-formed");
  refuses(test::repeated("<defg>", 100'000), "not well-formed");
  refuses(damaged_tree("format=\"1\"", "format=\"999\""), "format 999");
  refuses(damaged_tree("<swap ", "<swap colour=\"red\" "), "no attribute 'colour'");
  refuses(damaged_tree("<swap ", "<jump/><swap "), "<jump> is not a statement");
  refuses(damaged_tree("<swap ", "<swap/><swap "), "<swap> needs");
  refuses(damaged_tree("\"uchar\"", "\"uchar5\""), "'uchar5'");
  refuses(damaged_tree("\"everything\"", "\"two words\""), "valid name");
  refuses(damaged_tree("text=\"+\"", "text=\"=\""), "valid text");
  refuses(damaged_tree("<integer text=\"2\"", "<integer text=\"2x\""), "valid text");
  refuses(damaged_tree("<integer text=\"2\"", "<unary text=\"-\""), "operands");
  refuses(damaged_tree("<binary text=\"*\"", "<integer text=\"1\""), "exactly one expression");
}
