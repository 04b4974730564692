include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(PkgConfig)
pkg_check_modules(DEFG_IMAGE QUIET REQUIRED IMPORTED_TARGET GLOBAL spng libturbojpeg stb)

include("${CMAKE_CURRENT_LIST_DIR}/DEFGTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddDefgProgram.cmake")
