# embed_file(TARGET FILE NAMESPACE NAME): defines `const char* const NAME` as the file's text.
function(embed_file target file namespace name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp")
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
namespace @namespace@ {
extern const char* const @name@;
const char* const @name@ = R"embedded(@text@)embedded";
}
]])
  target_sources(${target} PRIVATE "${output}")
endfunction()
