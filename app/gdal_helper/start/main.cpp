// Loads a GDAL, and then hands over to the module that answers requests with its C API.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <sstream>
#include <string>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;

std::string variable(const char *name)
{
    const char *value = std::getenv(name);
    return value ? value : "";
}

bool loadGdal(const std::string &file)
{
    void *library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const auto version = reinterpret_cast<const char *(*)(const char *)>(
        library ? dlsym(library, "GDALVersionInfo") : nullptr);
    return version && version("RELEASE_NAME")[0] == '3'
           && dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD);
}

bool loadSystemGdal()
{
    // The number in the name rises by one with each minor release, from that of GDAL 3.0.
    constexpr int firstNumber = 26;
    for (int number = firstNumber + 40; number >= firstNumber; --number) {
        if (loadGdal("libgdal.so." + std::to_string(number)))
            return true;
    }
    return false;
}

/// From the wheel of a Python package, in one of the folders that pytellurion names.
bool loadGdalOfPackage(const std::string &package, char **arguments)
{
    std::istringstream folders(variable("TELLURION_PYTHON_PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path home = fs::path(folder) / package;
        const std::string libraries = home.string() + ".libs";
        std::error_code absent;
        for (const fs::directory_entry &file : fs::directory_iterator(libraries, absent)) {
            if (!file.path().filename().string().starts_with("libgdal"))
                continue;
            if (variable("LD_LIBRARY_PATH") == libraries)
                return loadGdal(file.path());
            // That GDAL does not know where its libraries are, and the loader reads this only once.
            setenv("LD_LIBRARY_PATH", libraries.c_str(), 1);
            setenv("GDAL_DATA", (home / "gdal_data").c_str(), 1);
            setenv("PROJ_DATA", (home / "proj_data").c_str(), 1);
            execv(fs::read_symlink("/proc/self/exe").c_str(), arguments);
        }
    }
    return false;
}

} // namespace

int main(int count, char **arguments)
{
    const bool isForVectors = count == 2 && std::string(arguments[1]) == "--vectors";
    if (!loadSystemGdal() && !loadGdalOfPackage(isForVectors ? "pyogrio" : "rasterio", arguments)) {
        std::fputs("tellurion-gdal: no GDAL of version 3 is installed.\n", stderr);
        return 1;
    }
    const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
    void *module = dlopen((prefix / "lib/tellurion/gdal_requests.so").c_str(), RTLD_LAZY);
    if (!module) {
        std::fprintf(stderr, "tellurion-gdal: %s\n", dlerror());
        return 1;
    }
    const auto serve = reinterpret_cast<int (*)(int, char **)>(dlsym(module, "main"));
    return serve(isForVectors ? 1 : count, arguments);
}
