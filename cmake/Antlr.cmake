# Finds the ANTLR tool and its C++ runtime, and makes sure that they belong together.

find_package(antlr4-runtime REQUIRED)
find_program(ANTLR_EXECUTABLE NAMES antlr4 antlr REQUIRED DOC "The ANTLR 4 tool")

execute_process(COMMAND "${ANTLR_EXECUTABLE}" OUTPUT_VARIABLE banner ERROR_VARIABLE banner)
if(NOT banner MATCHES "Version (4\\.[0-9]+)")
  message(FATAL_ERROR "${ANTLR_EXECUTABLE} does not run as ANTLR 4. Is Java installed?\n${banner}")
endif()
set(antlr_tool "${CMAKE_MATCH_1}")
string(REGEX MATCH "^[0-9]+\\.[0-9]+" antlr_runtime "${antlr4-runtime_VERSION}")

# Up to 4.9 the generated code and its tables kept one form. Since then each release has its own.
if(NOT antlr_tool VERSION_EQUAL antlr_runtime AND NOT
   (antlr_tool VERSION_GREATER_EQUAL 4.7 AND antlr_tool VERSION_LESS_EQUAL antlr_runtime AND
    antlr_runtime VERSION_LESS_EQUAL 4.9))
  message(FATAL_ERROR
    "The ANTLR tool and runtime do not match: ${ANTLR_EXECUTABLE} is ${antlr_tool}, but the C++ "
    "runtime in ${ANTLR4_INCLUDE_DIR} is ${antlr_runtime}.\n"
    "Name a ${antlr_runtime} tool with -DANTLR_EXECUTABLE=PATH, or install conda-forge's "
    "antlr=4.13.1 and antlr-cpp-runtime=4.13.1 and configure a new build folder with "
    "-DCMAKE_PREFIX_PATH=THEIR_PREFIX.")
endif()

# add_antlr_parser(TARGET GRAMMAR NAMESPACE): a library of the generated lexer and parser.
function(add_antlr_parser target grammar namespace)
  get_filename_component(name "${grammar}" NAME_WE)
  get_filename_component(grammar_dir "${grammar}" DIRECTORY)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  set(outputs ${name}Lexer.cpp ${name}Lexer.h ${name}Parser.cpp ${name}Parser.h)
  list(TRANSFORM outputs PREPEND "${folder}/")
  add_custom_command(OUTPUT ${outputs}
    COMMAND "${ANTLR_EXECUTABLE}" -Dlanguage=Cpp -no-listener -Werror -package ${namespace}
            -o "${folder}" ${name}.g4
    WORKING_DIRECTORY "${grammar_dir}"
    DEPENDS "${grammar}"
    COMMENT "Generating the ${name} parser"
    VERBATIM)
  # Clang rejects one header of the 4.9 runtime. No parser needs it, so this list leaves it out.
  file(READ "${ANTLR4_INCLUDE_DIR}/antlr4-runtime.h" headers)
  string(REGEX REPLACE "#include \"misc/InterpreterDataReader.h\"" "" headers "${headers}")
  file(GENERATE OUTPUT "${folder}/antlr4-runtime.h" CONTENT "${headers}")

  add_library(${target} STATIC ${outputs})
  target_include_directories(${target} SYSTEM PUBLIC "${folder}" "${ANTLR4_INCLUDE_DIR}")
  # Old tools write u8"" literals where C++20 wants plain ones.
  target_compile_options(${target} PRIVATE -w -fno-char8_t)
  target_link_libraries(${target} PUBLIC antlr4_shared)
endfunction()
