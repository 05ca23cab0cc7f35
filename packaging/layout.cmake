# Where things lie in an installation. The build tree is laid out alike, and every path from one part to another is
# relative, so both work wherever they are. oecs::installation() follows these paths at run time.
include(GNUInstallDirs)

file(RELATIVE_PATH oecs_to_programs "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
file(RELATIVE_PATH oecs_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

macro(oecs_lay_out_build_tree)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    if(CMAKE_HOST_UNIX)
        file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/engine/oecs ${PROJECT_BINARY_DIR}/include/oecs SYMBOLIC)
    endif()
endmacro()

# oecs_install_binary(TARGET FOLDER [option...]) installs a program or library so that it finds our other libraries.
function(oecs_install_binary target folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE from)
    file(RELATIVE_PATH to_libraries "${from}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}/oecs/games")
    endif()
    # For a Qt that is not the system's.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    # CMake would pad the build tree's search path with empty entries, which the loader takes for the working folder.
    if("${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${CMAKE_INSTALL_BINDIR}" STREQUAL "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR} bin")
        set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
    endif()
    install(TARGETS ${target} ${ARGN} DESTINATION "${folder}")
endfunction()

# oecs_install_plugin(TARGET [FOLDER]) builds a library into lib/oecs, or a folder in there, and installs it likewise.
function(oecs_install_plugin target)
    string(JOIN / folder oecs ${ARGN})
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder})
    if(OECS_INSTALL)
        oecs_install_binary(${target} "${CMAKE_INSTALL_LIBDIR}/${folder}")
    endif()
endfunction()
