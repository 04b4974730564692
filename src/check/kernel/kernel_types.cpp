#include "check/kernel/kernel_types.hpp"

#include <algorithm>
#include <map>

#include "ir/literals.hpp"

namespace defg::check {
namespace {

using Base = ir::Type::Base;

std::size_t size_of(CXType type) {
  return static_cast<std::size_t>(std::max(clang_Type_getSizeOf(type), 0LL));
}

std::size_t alignment_of(CXType type) {
  return static_cast<std::size_t>(std::max(clang_Type_getAlignOf(type), 1LL));
}

CXType aliased_type(const Node& alias) {
  return clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(alias.cursor));
}

bool same_struct(CXCursor declaration, CXType type) {
  return clang_equalCursors(declaration, clang_getTypeDeclaration(type)) != 0;
}

std::vector<CXCursor> fields_of(CXType type) {
  std::vector<CXCursor> fields;
  clang_Type_visitFields(
      type,
      [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
      },
      &fields);
  return fields;
}

}  // namespace

KernelTypes::KernelTypes(const SyntaxTree& tree) : tree_(tree) {
  for (const Node* node : tree.declarations()) {
    const bool is_record =
        node->kind() == CXCursor_StructDecl || node->kind() == CXCursor_UnionDecl;
    if (is_record && clang_isCursorDefinition(node->cursor) != 0) add_struct(node->type(), "");
  }
}

std::optional<ir::Type> KernelTypes::translate(CXType type) const {
  static const std::map<CXTypeKind, Base> bases{
      {CXType_Bool, Base::Bool},   {CXType_Char_S, Base::Char},  {CXType_SChar, Base::Char},
      {CXType_UChar, Base::UChar}, {CXType_Short, Base::Short},  {CXType_UShort, Base::UShort},
      {CXType_Int, Base::Int},     {CXType_UInt, Base::UInt},    {CXType_Enum, Base::Int},
      {CXType_Long, Base::Long},   {CXType_ULong, Base::ULong},  {CXType_Half, Base::Half},
      {CXType_Float, Base::Float}, {CXType_Double, Base::Double}};
  type = clang_getCanonicalType(type);
  if (const auto base = bases.find(type.kind); base != bases.end()) return ir::Type{base->second};
  if (type.kind == CXType_ExtVector) {
    std::optional<ir::Type> vector = translate(clang_getElementType(type));
    if (vector) vector->width = static_cast<int>(clang_getNumElements(type));
    return vector;
  }
  if (const auto index = index_of(type)) return ir::Type{Base::Struct, 1, structs_[*index].name};
  return std::nullopt;
}

std::optional<std::size_t> KernelTypes::index_of(CXType type) const {
  for (std::size_t index = 0; index < declarations_.size(); ++index) {
    if (same_struct(declarations_[index], type)) return index;
  }
  return std::nullopt;
}

void KernelTypes::add_struct(CXType type, const std::string& name_if_anonymous) {
  if (index_of(type)) return;
  const CXCursor declaration = clang_getTypeDeclaration(type);
  std::vector<std::string> names;
  for (const Node* node : tree_.declarations()) {
    if (node->kind() == CXCursor_TypedefDecl && same_struct(declaration, aliased_type(*node))) {
      names.push_back(node->name());
    }
  }
  const std::string tag = to_string(clang_getCursorSpelling(declaration));
  if (ir::is_identifier(tag) && std::ranges::count(names, tag) == 0) names.push_back(tag);
  if (names.empty()) names.push_back(name_if_anonymous);
  if (names.front().empty()) return;

  ir::StructLayout layout{.name = names.front(),
                          .aliases = {names.begin() + 1, names.end()},
                          .size = size_of(type),
                          .alignment = alignment_of(type),
                          .where = location_of(declaration)};
  if (declaration.kind == CXCursor_UnionDecl) {
    layout.fields = {{"bytes", {Base::UChar}, {layout.size}, 0, layout.size}};
  } else {
    for (const CXCursor field : fields_of(type)) {
      layout.fields.push_back(describe_field(field, layout.name));
    }
  }
  structs_.push_back(std::move(layout));
  declarations_.push_back(declaration);
}

ir::StructLayout::Field KernelTypes::describe_field(CXCursor field, const std::string& owner) {
  CXType type = clang_getCanonicalType(clang_getCursorType(field));
  ir::StructLayout::Field described{
      .name = to_string(clang_getCursorSpelling(field)),
      .offset = static_cast<std::size_t>(clang_Cursor_getOffsetOfField(field) / 8),
      .size = size_of(type),
      .alignment = alignment_of(type)};
  if (!ir::is_identifier(described.name)) described.name = "at_" + std::to_string(described.offset);
  for (; type.kind == CXType_ConstantArray; type = clang_getArrayElementType(type)) {
    described.extents.push_back(static_cast<std::size_t>(clang_getArraySize(type)));
  }
  if (type.kind == CXType_Record) add_struct(type, owner + "_" + described.name);
  if (const std::optional<ir::Type> element = translate(type)) {
    described.type = *element;
  } else {
    // A device's pointer means nothing to the host, which only has to leave room for it.
    described = {described.name, {Base::UChar}, {described.size}, described.offset, described.size};
  }
  return described;
}

}  // namespace defg::check
