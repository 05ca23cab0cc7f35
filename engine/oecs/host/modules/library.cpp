#include <oecs/host/modules/library.hpp>

#include <oecs/host/faults/containment.hpp>
#include <oecs/host/modules/detail/elf_image.hpp>
#include <oecs/host/modules/detail/linked_libraries.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/file.hpp>
#include <oecs/schema/loaded_code.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace oecs {

namespace {

// A library's addresses must be forgotten before the next one can be given them. Its destructors may unload another.
std::recursive_mutex& loading_mutex() {
    static auto* const mutex = new std::recursive_mutex;
    return *mutex;
}

[[noreturn]] void refuse_copy() {
    throw Error{"it cannot be copied into memory: " + std::generic_category().message(errno)};
}

class MemoryCopy final : public detail::LoadedCode {
public:
    static std::shared_ptr<MemoryCopy> make(std::string name) { return {new MemoryCopy{std::move(name)}, release}; }

    ~MemoryCopy() override {
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
    }

    void write(std::string_view bytes) {
        constexpr std::size_t longest_label = 200; // the kernel takes 249
        const std::string label = std::filesystem::path{name_}.filename().string().substr(0, longest_label);
        descriptor_ = memfd_create(label.c_str(), MFD_CLOEXEC);
        if (descriptor_ < 0) {
            refuse_copy();
        }
        while (!bytes.empty()) {
            const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
            if (written < 0 && errno != EINTR) {
                refuse_copy();
            }
            bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
        }
        // A debugger opens the same path, for which "self" would be the debugger.
        std::error_code unknown;
        const std::filesystem::path process = std::filesystem::read_symlink("/proc/self", unknown);
        path_ = "/proc/" + (unknown ? "self" : process.string()) + "/fd/" + std::to_string(descriptor_);
    }

    /// Runs none of its own code.
    void open(const detail::ElfFacts& facts, const std::filesystem::path& folder) {
        handle_ = detail::open_with_linked_libraries(path_, facts, folder);
        dl_iterate_phdr(locate, this);
        // The loader gives a script the oldest version of a function such as `log`, where a built game has the newest.
        for (const auto& [symbol, at, addend] : facts.imports) {
            if (const auto* const newest = static_cast<const char*>(dlsym(RTLD_DEFAULT, symbol.c_str()))) {
                const char* const address = newest + addend;
                std::memcpy(reinterpret_cast<void*>(base_ + at), &address, sizeof address);
            }
        }
        enlist();
    }

    // The loader would run them with its lock held, and could not be left by an exception or a jump.
    void initialise(const detail::ElfFacts& facts) const {
        using Initialiser = void (*)(int, char**, char**);
        const Span<const Initialiser> initialisers{reinterpret_cast<const Initialiser*>(base_ + facts.initialisers_at),
                                                   facts.initialisers_size / sizeof(Initialiser)};
        static char* no_arguments[] = {nullptr};
        detail::run_contained({.code = somewhere()}, [&] {
            for (const Initialiser initialiser : initialisers) {
                initialiser(0, no_arguments, environ);
            }
        });
    }

    [[nodiscard]] bool contains(const void* address) const override {
        const auto number = reinterpret_cast<std::uintptr_t>(address);
        return number >= begin_ && number < end_;
    }
    [[nodiscard]] const std::string& name() const override { return name_; }

    /// An address in it.
    [[nodiscard]] const void* somewhere() const { return reinterpret_cast<const void*>(begin_); }

private:
    explicit MemoryCopy(std::string name) : name_(std::move(name)) {}

    static int locate(dl_phdr_info* info, std::size_t /*size*/, void* self) {
        auto& copy = *static_cast<MemoryCopy*>(self);
        if (copy.path_ != info->dlpi_name) {
            return 0;
        }
        copy.base_ = info->dlpi_addr;
        copy.begin_ = UINTPTR_MAX;
        for (const auto& segment : Span<const ElfW(Phdr)>{info->dlpi_phdr, info->dlpi_phnum}) {
            if (segment.p_type == PT_LOAD) {
                copy.begin_ = std::min(copy.begin_, info->dlpi_addr + segment.p_vaddr);
                copy.end_ = std::max(copy.end_, info->dlpi_addr + segment.p_vaddr + segment.p_memsz);
            }
        }
        return 1;
    }

    static void release(MemoryCopy* copy) {
        const std::scoped_lock lock{loading_mutex()};
        if (copy->handle_ != nullptr) {
            dlclose(copy->handle_);
            // A thread_local with a destructor keeps a library loaded. It must then keep its types, and also its
            // descriptor, or else the next library to get that number would be taken for this one.
            if (detail::keep_if_loaded(copy->path_)) {
                return;
            }
        }
        copy->delist();
        delete copy;
    }

    std::string name_;
    std::string path_;
    int descriptor_ = -1;
    void* handle_ = nullptr;
    std::uintptr_t base_ = 0;
    std::uintptr_t begin_ = 0;
    std::uintptr_t end_ = 0;
};

} // namespace

Library::Library(std::string name, std::string bytes, const std::filesystem::path& folder) : name_(std::move(name)) {
    const detail::ElfFacts facts = detail::prepare_image(bytes);
    const std::shared_ptr<MemoryCopy> copy = MemoryCopy::make(name_);
    code_ = copy;
    copy->write(bytes);
    {
        const std::scoped_lock lock{loading_mutex()};
        copy->open(facts, folder);
    }
    detail::with_context([] { return "a static initialiser failed"; }, [&] { copy->initialise(facts); });
    const std::vector<detail::RegisteredRow> rows = detail::rows_near(copy->somewhere());
    module_ = Module::at(rows.empty() ? copy->somewhere() : rows.front().module);
    try {
        types_ = module_.types();
    } catch (...) {
        // It may come from a type's constructor, and then cannot outlast the library.
        throw Error{detail::exception_message()};
    }
}

std::shared_ptr<const Library> Library::load(const std::filesystem::path& file) {
    std::string name = detail::path_text(file);
    return detail::with_context([&] { return "load " + name; },
                                [&] {
                                    constexpr std::uint64_t largest = std::uint64_t{4} << 30U;
                                    std::ifstream in = detail::open_file(file);
                                    std::string bytes;
                                    detail::append_from(in, sizeof(ElfW(Ehdr)), bytes);
                                    detail::append_from(in, detail::is_elf(bytes) ? largest : 0, bytes);
                                    return std::shared_ptr<const Library>{new Library{
                                        name, std::move(bytes), std::filesystem::absolute(file).parent_path()}};
                                });
}

std::shared_ptr<const Library> Library::load(std::string name, std::string bytes) {
    return detail::with_context([&] { return "load " + name; },
                                [&] {
                                    return std::shared_ptr<const Library>{new Library{name, std::move(bytes), {}}};
                                });
}

bool Library::contains(const void* address) const {
    return static_cast<const MemoryCopy*>(code_.get())->contains(address);
}

bool Library::is_binary(const std::filesystem::path& file) {
    std::error_code unreadable;
    std::string start(SELFMAG, '\0');
    return std::filesystem::is_regular_file(file, unreadable) &&
           std::ifstream{file, std::ios::binary}.read(start.data(), SELFMAG) && detail::is_elf(start);
}

std::size_t Library::count() {
    return detail::LoadedCode::count();
}

} // namespace oecs
