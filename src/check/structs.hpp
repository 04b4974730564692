#pragma once

#include <string>
#include <vector>

#include "ir/kernel_facts.hpp"

namespace defg::check {

/// Finds a struct by its name or any alias. Null if there is none.
const ir::StructLayout* find_struct(const std::vector<ir::StructLayout>& layouts,
                                    const std::string& name);

/// Whether `name` means the same bytes in both lists, the structs inside it included.
bool same_layout(const std::string& name, const std::vector<ir::StructLayout>& first,
                 const std::vector<ir::StructLayout>& second);

}  // namespace defg::check
