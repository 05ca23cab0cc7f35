# What `cpack` needs to make the Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The oecs developers" CACHE STRING "The maintainer that the Debian package names")
set(CPACK_PACKAGE_DESCRIPTION
    "An entity component system for C++20, and a debugger for the games written
with it. The inspector steps a game, goes back to any step, and says who wrote
a value and why. This package has the programs, libraries and headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Not stripped: a stack trace needs the line numbers.
set(CPACK_STRIP_FILES OFF)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# dpkg-shlibdeps finds what is linked. What is loaded or started at run time is listed here.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET oecs-inspector)
    # The QML modules do not depend on each other.
    set(depends qtqml qtqml-models qtqml-workerscript
                qtquick qtquick-controls qtquick-dialogs qtquick-layouts qtquick-shapes qtquick-templates qtquick-window
                qt-labs-folderlistmodel)
    list(TRANSFORM depends PREPEND qml6-module-)
    list(APPEND depends qt6-qpa-plugins libqt6svg6 fonts-droid-fallback fonts-inter fonts-jetbrains-mono
                        fonts-material-design-icons-iconfont hicolor-icon-theme shared-mime-info)
    list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12), cmake (>= 3.25), make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-16, clangd-16, gdb, qt6-wayland, qt6-gtk-platformtheme")

include(CPack)
