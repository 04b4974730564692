// Blocks, operators and calls.
#include "formula/printer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/join.hpp"
#include "support/literals.hpp"
#include "support/spelling.hpp"

namespace defg::formula {
namespace {

using Base = ir::Type::Base;
constexpr int unary_precedence = 12;

std::string number_text(const ir::Value& value, Base base) {
  if (const auto* real = std::get_if<double>(&value)) {
    if (base == Base::Double)
      return std::isfinite(*real) ? real_literal(*real) : "(double)" + real_literal(*real);
    if (!std::isfinite(*real)) return real_literal(*real);
    const std::string digits = fmt::format("{}", static_cast<float>(*real));
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
  }
  if (const auto* large = std::get_if<std::uint64_t>(&value)) return fmt::format("{}UL", *large);
  const std::int64_t integer = std::get<std::int64_t>(value);
  if (integer == INT64_MIN) return "LONG_MIN";
  if (integer == INT32_MIN && base == Base::Int) return "INT_MIN";
  if (base < Base::Int) return fmt::format("({}){}", ir::Type{base}.name(), integer);
  return fmt::format("{}{}{}", integer, ir::Type{base}.is_unsigned() ? "U" : "",
                     base >= Base::Long ? "L" : "");
}

}  // namespace

void Printer::line(const std::string& text) {
  text_ += std::string(2 * scopes_.size(), ' ') + text + "\n";
}

std::string Printer::declare_local(const std::string& name, const ir::Type& type, int count) {
  std::string array = signature_.fresh(name);
  // OpenCL allows these only in a kernel's outermost block.
  declarations_ += fmt::format("  local {} {}[{}];\n", type.name(), array, count);
  local_bytes_ += type.size() * static_cast<std::size_t>(count);
  return array;
}

std::string Printer::declare_private(const std::string& name, const ir::Type& type, int count) {
  std::string array = signature_.fresh(name);
  line(fmt::format("{} {}[{}];", type.name(), array, count));
  return array;
}

void Printer::block(const std::string& head, const std::function<void()>& body) {
  if (head.starts_with("else")) text_.erase(text_.rfind('\n', text_.size() - 2) + 1);
  line((head.starts_with("else") ? "} " : "") + head + " {");
  scopes_.emplace_back();
  body();
  scopes_.pop_back();
  line("}");
}

void Printer::branch(const Term& condition, const std::function<void()>& then,
                     const std::function<void()>& otherwise) {
  if (condition.integer().value_or(0) != 0) return then();
  if (condition.integer()) return otherwise ? otherwise() : void();
  prepare({condition});
  block(fmt::format("if ({})", print(condition).text), then);
  if (otherwise) block("else", otherwise);
}

void Printer::loop(const ir::IndexRange& range, const Term& step, const std::function<void()>& body,
                   int unrolling) {
  const std::string& index = signature_.name_of(range.index);
  const std::string from = print(range.from).text;
  const std::string to = print(settle(range.to)).text;
  const std::string advance =
      step.integer() == 1 ? "++" + index : index + " += " + print(step).text;
  if (unrolling > 1) line(fmt::format("#pragma unroll {}", unrolling));
  block(fmt::format("for (long {0} = {1}; {0} <= {2}; {3})", index, from, to, advance), body);
}

void Printer::define(const Term& index, const Term& value) {
  line(fmt::format("const long {} = {};", signature_.name_of(index), print(value).text));
}

std::string Printer::type_text(const Term& term) const {
  return varies(term) ? ir::Type{term.type().base, lanes->width}.name() : term.type().name();
}

void Printer::prepare(const std::vector<Term>& roots) {
  std::unordered_set<Term> needed;
  const auto need = [&](const Term& term) {
    const bool is_offset = term.is(ir::Op::Add) && term[0].operands().empty() && term[1].integer();
    if (!needed.insert(term).second && !is_offset) shared_.insert(term);
  };
  std::ranges::for_each(roots, need);
  ir::for_each_term(roots, [&](const Term& term) { std::ranges::for_each(term.operands(), need); });
}

Printer::Code Printer::print(const Term& term) {
  for (const auto& scope : scopes_) {
    if (const auto known = scope.find(term); known != scope.end()) return known->second;
  }
  Code code = print_node(term);
  constexpr std::size_t longest = 90;
  if (term.operands().empty() || term.as<Term::Local>() != nullptr) return code;
  return shared_.contains(term) || code.text.size() > longest ? bind(term, code) : code;
}

Printer::Code Printer::bind(const Term& term, const Code& code) {
  if (is_identifier(code.text)) return scopes_.back()[term] = code;
  const std::string name = signature_.fresh("t");
  line(fmt::format("const {} {} = {};", type_text(term), name, code.text));
  return scopes_.back()[term] = {name};
}

Term Printer::settle(const Term& term) {
  if (term.operands().empty()) return term;
  const Code code = bind(term, print(term));
  return {Term::Local{code.text}, term.type(),
          varies(term) ? std::vector{lanes->index} : std::vector<Term>()};
}

Printer::Code Printer::spread(const Term& term) {
  Code code = print(term);
  if (varies(term)) return code;
  return {fmt::format("({})({})", ir::Type{term.type().base, lanes->width}.name(), code.text),
          unary_precedence};
}

Printer::Code Printer::print_for(const Term& user, const Term& term) {
  return varies(user) ? spread(term) : print(term);
}

Term Printer::declare(const std::string& name, const Term& like, const Term& initial) {
  Term local(Term::Local{signature_.fresh(name)}, initial.type(),
             varies(like) ? std::vector{lanes->index} : std::vector<Term>());
  line(fmt::format("{} {} = {};", type_text(local), print(local).text, print(initial).text));
  return local;
}

Term Printer::declare(const std::string& name, const ir::Type& type) {
  const std::string variable = signature_.fresh(name);
  line(fmt::format("{} {};", type.name(), variable));
  return local_term(variable, type);
}

void Printer::assign_all(const std::vector<Term>& locals, const std::vector<Term>& values) {
  compute(values);
  std::vector<Term> copies;
  copies.reserve(values.size());
  for (const Term& value : values) copies.push_back(declare("next", value, value));
  for (std::size_t place = 0; place < locals.size(); ++place) assign(locals[place], copies[place]);
}

void Printer::assign(const Term& local, const Term& value) {
  const Code code = print(value);
  line(fmt::format("{} = {};", print(local).text, code.text));
}

Term Printer::cell_of(const std::string& array, const Term& index, const ir::Type& type) {
  return local_term(fmt::format("{}[{}]", array, print(index).text), type);
}

Printer::Arm Printer::print_arm(const Term& user, const Term& term) {
  std::string outer = std::exchange(text_, "");
  scopes_.emplace_back();
  Code value = print_for(user, term);
  scopes_.pop_back();
  return {std::exchange(text_, std::move(outer)), std::move(value)};
}

Printer::Code Printer::print_node(const Term& term) {
  const ir::Type& type = term.type();
  if (const auto* literal = term.as<Term::Literal>()) {
    const std::string text = number_text(literal->value, type.base);
    if (type.is_vector()) return {fmt::format("({})({})", type.name(), text), unary_precedence};
    return {text,
            text.starts_with('-') || text.starts_with('(') ? unary_precedence : Code::primary};
  }
  if (const auto* local = term.as<Term::Local>()) return {local->name};
  if (term.as<Term::Uniform>() != nullptr || term.as<Term::Index>() != nullptr) {
    const std::string& name = signature_.name_of(term);
    if (!varies(term)) return {name};
    std::string steps = "0";
    for (int lane = 1; lane < lanes->width; ++lane) steps += fmt::format(", {}", lane);
    return bind(term, {fmt::format("{} + ({})({})", name, type_text(term), steps)});
  }
  if (const auto* fault = term.as<Term::Fault>())
    return {fmt::format("({})defg_fail(defg_fault, {})", type.name(), signature_.code_of(*fault)),
            unary_precedence};
  if (term.as<Term::Load>() != nullptr) return print_load(term);
  if (term.as<ir::Op>() != nullptr) return print_operator(term);
  if (term.as<Term::Call>() != nullptr) return print_call(term);
  if (term.as<Term::Convert>() != nullptr) return print_conversion(term);
  if (term.as<Term::Vector>() != nullptr)
    return {fmt::format("({})({})", type.name(), arguments_of(term)), unary_precedence};
  if (const auto* components = term.as<Term::Components>())
    return {print(term[0]).at_least(Code::primary) + "." + components->names};
  if (term.as<Term::Inside>() != nullptr) {
    const Term subscript = settle(term[0]);
    return print(ir::both(ir::operation(ir::Op::GreaterEqual, {subscript, ir::integer_term(0)}),
                          ir::operation(ir::Op::Less, {subscript, term[1]})));
  }
  if (const auto* edge = term.as<Term::Edge>()) {
    if (varies(term)) return print_by_lane(term);
    return {fmt::format("defg_{}({})", spelling(edge->rule), arguments_of(term))};
  }
  if (varies(term[1]) || varies(term[2])) return print_by_lane(term);
  // Not every work-item may need it.
  std::optional<WorkGroup> outer = std::exchange(group, std::nullopt);
  reduce({term});
  group = std::move(outer);
  return print(term);
}

std::string Printer::arguments_of(const Term& term) {
  return join(term.operands(), ", ",
              [&](const Term& operand) { return print_for(term, operand).text; });
}

Printer::Code Printer::print_operator(const Term& term) {
  using enum ir::Op;
  const ir::Op op = *term.as<ir::Op>();
  const auto& [symbol, count, precedence, family] = ir::traits_of(op);
  if (op == Choose) return print_choice(term);
  if (count == 1)
    return {fmt::format("{}{}", symbol, print(term[0]).at_least(Code::primary)), precedence};
  // Compilers warn of these without parentheses.
  const int least = family == ir::OpTraits::Family::Arithmetic || op == Remainder ? precedence
                    : family == ir::OpTraits::Family::Logical    ? ir::traits_of(And).precedence + 1
                    : family == ir::OpTraits::Family::Comparison ? ir::traits_of(Add).precedence
                                                                 : unary_precedence;
  if (op == And || op == Or) {
    const Code left = print(term[0]);
    const Arm right = varies(term) ? Arm{"?", {}} : print_arm(term, term[1]);
    if (right.statements.empty())
      return {fmt::format("{} {} {}", left.at_least(term[0].is(op) ? precedence : least), symbol,
                          right.value.at_least(least)),
              precedence};
    bind(term[0], left);
    const Term truth = ir::operation(NotEqual, {term[1], ir::integer_term(0, ir::truth_type)});
    const Term decided = ir::integer_term(op == Or ? 1 : 0, ir::truth_type);
    return print(op == And ? ir::choice(term[0], truth, decided)
                           : ir::choice(term[0], decided, truth));
  }
  const std::string left = print_for(term, term[0]).at_least(least);
  const std::optional<std::int64_t> constant = term[1].integer();
  std::string text;
  if (constant && term[1].type() == ir::integer_type && *constant != INT64_MIN &&
      !term[0].integer()) {
    const bool subtracts = op == Add && *constant < 0;
    text =
        fmt::format("{} {} {}", left, subtracts ? "-" : symbol, subtracts ? -*constant : *constant);
  } else {
    text = fmt::format("{} {} {}", left, symbol,
                       print_for(term, term[1]).at_least(std::max(least, precedence + 1)));
  }
  if (!varies(term) || family != ir::OpTraits::Family::Comparison) return {text, precedence};
  return {fmt::format("-convert_{}({})", type_text(term), text), unary_precedence};
}

Printer::Code Printer::print_choice(const Term& term) {
  if (varies(term[0])) return print_varying_choice(term);
  const Code condition = print(term[0]);
  const Arm first = print_arm(term, term[1]);
  const Arm second = print_arm(term, term[2]);
  const int own = ir::traits_of(ir::Op::Choose).precedence;
  if (first.statements.empty() && second.statements.empty()) {
    return {fmt::format("{} ? {} : {}", condition.at_least(own + 1), first.value.at_least(own + 1),
                        second.value.text),
            own};
  }
  const std::string name = signature_.fresh("t");
  line(fmt::format("{} {};", type_text(term), name));
  const auto finish = [&](const Arm& arm) {
    text_ += arm.statements;
    line(fmt::format("{} = {};", name, arm.value.text));
  };
  block(fmt::format("if ({})", condition.text), [&] { finish(first); });
  block("else", [&] { finish(second); });
  return {name};
}

Printer::Code Printer::print_varying_choice(const Term& term) {
  const std::string mask = print(term[0]).at_least(unary_precedence) + " != 0";
  if (term[1].is_speculable() && term[2].is_speculable()) {
    const std::string second = spread(term[2]).text;
    return {fmt::format("select({}, {}, convert_{}({}))", second, spread(term[1]).text,
                        ir::test_type({term.type().base, lanes->width}).name(), mask)};
  }
  const std::string name = signature_.fresh("t");
  line(fmt::format("{} {};", type_text(term), name));
  const auto take = [&](const Code& value) { line(fmt::format("{} = {};", name, value.text)); };
  block(fmt::format("if (all({}))", mask), [&] { take(spread(term[1])); });
  block(fmt::format("else if (!any({}))", mask), [&] { take(spread(term[2])); });
  block("else", [&] { take(print_by_lane(term)); });
  return {name};
}

Printer::Code Printer::print_call(const Term& term) {
  const Term::Call& call = *term.as<Term::Call>();
  if (varies(term) && call.kind == Term::Call::Kind::Other) return print_by_lane(term);
  if (call.name.starts_with("DEFG_") && !call.function) {
    for (const Term& operand : term.operands()) settle(operand);  // A macro repeats them.
  }
  std::string text = fmt::format("{}({})", call.name, arguments_of(term));
  if (!varies(term) || call.kind != Term::Call::Kind::Test) return {text};
  return {fmt::format("-convert_{}({})", type_text(term), text), unary_precedence};
}

Printer::Code Printer::print_conversion(const Term& term) {
  const std::string& modifiers = term.as<Term::Convert>()->modifiers;
  const Code operand = print(term[0]);
  if (modifiers.empty() && !varies(term) && !term.type().is_vector())
    return {fmt::format("({}){}", type_text(term), operand.at_least(unary_precedence)),
            unary_precedence};
  const std::string rounding = modifiers.starts_with("_sat") ? modifiers.substr(4) : "";
  if (modifiers.starts_with("_sat") && term[0].type().has_reals() && rounding.empty()) {
    // The specification gives 0 for a NaN, which not every driver does.
    const Term real = settle(term[0]);
    const Term is_number = ir::operation(ir::Op::Equal, {real, real});
    return {fmt::format("convert_{}_sat({})", type_text(term),
                        print(ir::choice(is_number, real, ir::real_term(0, real.type()))).text)};
  }
  return {fmt::format("convert_{}{}({})", type_text(term), modifiers, operand.text)};
}

Printer::Code Printer::print_by_lane(const Term& term) {
  const Lanes all = lanes.value();
  const std::string parts = declare_private("parts", term.type(), all.width);
  const Term lane = new_index("lane");
  const Term one =
      ir::substituted(term, {{all.index, local_term(signature_.name_of(all.index)) + lane}});
  lanes.reset();
  const int outer_lanes = std::exchange(reduction_lanes, 1);
  prepare({one});
  loop({lane, ir::integer_term(0), ir::integer_term(all.width - 1)}, ir::integer_term(1),
       [&] { assign(cell_of(parts, lane, term.type()), one); });
  reduction_lanes = outer_lanes;
  lanes = all;
  return {fmt::format("vload{}(0, {})", all.width, parts)};
}

}  // namespace defg::formula
