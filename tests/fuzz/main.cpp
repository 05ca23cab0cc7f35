// libFuzzer's entry points. `oecs-fuzz --reader=NAME [--seeds=FOLDER] [LIBFUZZER'S ARGUMENT...]` runs one reader, after
// writing its seeds into that folder. `oecs-fuzz --list` names them all.
#include <fuzz/mutation.hpp>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <span>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

const fuzz::Reader* reader = nullptr;

std::optional<std::string_view> option(std::span<char*> arguments, std::string_view prefix) {
    for (const std::string_view argument : arguments) {
        if (argument.starts_with(prefix)) {
            return argument.substr(prefix.size());
        }
    }
    return std::nullopt;
}

void mutate_bytes(std::string& bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + 64);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

} // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** values) {
    const std::span<char*> arguments{*values, static_cast<std::size_t>(*count)};
    if (option(arguments, "--list")) {
        std::ranges::for_each(fuzz::readers, [](const fuzz::Reader* each) { std::cout << each->name << '\n'; });
        std::exit(0);
    }
    const auto found = std::ranges::find(fuzz::readers, option(arguments, "--reader="), &fuzz::Reader::name);
    if (found == fuzz::readers.end()) {
        std::cerr << "oecs-fuzz: there is no such reader; give --reader=NAME, with a name from --list\n";
        std::exit(2);
    }
    reader = *found;
    if (const auto folder = option(arguments, "--seeds=")) {
        std::filesystem::create_directories(*folder);
        std::size_t number = 0;
        for (const std::string& seed : reader->seeds()) {
            fuzz::write_file(std::filesystem::path{*folder} / ("seed-" + std::to_string(++number)), seed);
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::clock_t start = std::clock();
    reader->read({reinterpret_cast<const char*>(data), size});
    // A few bytes can describe sixteen million ids. Such an input is read, but its offspring would take all the time.
    return std::clock() - start > CLOCKS_PER_SEC / 4 ? -1 : 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    if (!reader->is_packed) {
        // Text is kept short, since more runs find more than longer ones.
        return LLVMFuzzerMutate(data, size, std::min(max_size, std::max<std::size_t>(size, 2048)));
    }
    oecs::Random random{seed};
    char* bytes = reinterpret_cast<char*>(data);
    return fuzz::mutated({bytes, size}, random, mutate_bytes).copy(bytes, max_size);
}
