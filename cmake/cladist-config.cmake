# find_package(cladist) gives the targets cladist::cladist and cladist::clProbDist.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include("${CMAKE_CURRENT_LIST_DIR}/cladist-targets.cmake")
