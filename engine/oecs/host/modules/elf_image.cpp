#include <oecs/host/modules/detail/elf_image.hpp>

#include <oecs/types/error.hpp>
#include <oecs/types/internal/registration.hpp>

#include <algorithm>
#include <cstring>

#include <dlfcn.h>
#include <link.h>

namespace oecs::detail {

namespace {

using Header = ElfW(Ehdr);
using Section = ElfW(Shdr);

[[noreturn]] void refuse_incomplete() {
    throw Error{"it is cut short or damaged; if it is being built, wait for the linker to finish"};
}

std::string_view part(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        refuse_incomplete();
    }
    return bytes.substr(offset, size);
}

template <class T> T read(std::string_view bytes, std::uint64_t offset) {
    T value;
    std::memcpy(&value, part(bytes, offset, sizeof value).data(), sizeof value);
    return value;
}

std::string_view content(std::string_view bytes, const Section& section) {
    return part(bytes, section.sh_offset, section.sh_type == SHT_NOBITS ? 0 : section.sh_size);
}

Header own_header() {
    Dl_info own{};
    dladdr(reinterpret_cast<const void*>(&own_header), &own);
    return *static_cast<const Header*>(own.dli_fbase);
}

Header read_header(std::string_view bytes) {
    // A linker makes its output empty, or full of zeros, before it fills it in.
    if (bytes.substr(0, SELFMAG).find_first_not_of('\0') == std::string_view::npos) {
        refuse_incomplete();
    }
    if (!is_elf(bytes)) {
        throw Error{"it is not a shared library"};
    }
    const auto header = read<Header>(bytes, 0);
    const Header own = own_header();
    if (header.e_ident[EI_CLASS] != own.e_ident[EI_CLASS] || header.e_ident[EI_DATA] != own.e_ident[EI_DATA] ||
        header.e_machine != own.e_machine) {
        throw Error{"it was built for another kind of processor"};
    }
    if (header.e_type != ET_DYN) {
        throw Error{"it is a program or an object file, not a shared library"};
    }
    for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
        const auto segment = read<ElfW(Phdr)>(bytes, header.e_phoff + i * sizeof(ElfW(Phdr)));
        (void)part(bytes, segment.p_offset, segment.p_filesz);
    }
    return header;
}

std::vector<Section> read_sections(std::string_view bytes, const Header& header) {
    std::vector<Section> sections;
    for (std::uint64_t i = 0; i < header.e_shnum; ++i) {
        const auto section = sections.emplace_back(read<Section>(bytes, header.e_shoff + i * sizeof(Section)));
        const std::string_view held = content(bytes, section);
        const bool is_never_blank = (section.sh_flags & SHF_EXECINSTR) != 0 || section.sh_type == SHT_RELA ||
                                    section.sh_type == SHT_DYNAMIC || section.sh_type == SHT_NOTE;
        if (is_never_blank && !held.empty() && held.find_first_not_of('\0') == std::string_view::npos) {
            refuse_incomplete();
        }
    }
    return sections;
}

ElfFacts take_dynamic(std::string& bytes, const Section& dynamic, std::string_view names) {
    const std::string_view entries = content(bytes, dynamic);
    ElfFacts facts;
    for (std::size_t at = 0; at < entries.size(); at += sizeof(ElfW(Dyn))) {
        const auto entry = read<ElfW(Dyn)>(entries, at);
        if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0) {
            throw Error{"it is a program, not a shared library; open the game's module, or run the program and attach"};
        }
        if (entry.d_tag == DT_INIT_ARRAY) {
            facts.initialisers_at = entry.d_un.d_ptr;
        } else if (entry.d_tag == DT_INIT_ARRAYSZ) {
            facts.initialisers_size = entry.d_un.d_val;
            const ElfW(Dyn) emptied{entry.d_tag, {0}};
            std::memcpy(bytes.data() + dynamic.sh_offset + at, &emptied, sizeof emptied);
        }
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH) {
            continue;
        }
        std::string_view text = names.substr(std::min<std::size_t>(entry.d_un.d_val, names.size()));
        text = text.substr(0, text.find('\0'));
        if (entry.d_tag == DT_NEEDED) {
            facts.needed.emplace_back(text);
            continue;
        }
        // CMake pads this list with empty entries, each of which the loader would take for the working folder.
        std::string kept;
        for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
            end = std::min(text.find(':', start), text.size());
            if (text[start] == '/' || text[start] == '$') {
                kept += (kept.empty() ? "" : ":") + facts.search_path.emplace_back(text.substr(start, end - start));
            }
        }
        if (kept.size() < text.size()) {
            std::memcpy(bytes.data() + (text.data() - bytes.data()), kept.c_str(), kept.size() + 1);
        }
    }
    return facts;
}

// Each object file has a stamp, so one that was left over from another oecs is found too.
std::size_t check_stamps(std::string_view notes, std::uint64_t alignment) {
    constexpr std::size_t longest_shown = 80;
    const auto aligned = [&](std::uint64_t offset) { return (offset + alignment - 1) / alignment * alignment; };
    std::size_t stamps = 0;
    for (std::uint64_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes.size();) {
        const auto note = read<ElfW(Nhdr)>(notes, at);
        const std::string_view owner = part(notes, at + sizeof note, note.n_namesz);
        const std::uint64_t text_at = aligned(at + sizeof note + note.n_namesz);
        if (owner == std::string_view{"oecs", sizeof "oecs"}) {
            if (const std::string_view stamp = part(notes, text_at, note.n_descsz); stamp != OECS_DETAIL_ABI) {
                throw Error{"it was built for oecs " + std::string{stamp.substr(0, longest_shown)} +
                            ", and this is oecs " OECS_DETAIL_ABI "; rebuild it with this one"};
            }
            ++stamps;
        }
        at = aligned(text_at + note.n_descsz);
    }
    return stamps;
}

void weaken_unique_symbols(std::string& bytes, const Section& symbols) {
    for (std::uint64_t at = 0; at + sizeof(ElfW(Sym)) <= symbols.sh_size; at += sizeof(ElfW(Sym))) {
        auto symbol = read<ElfW(Sym)>(bytes, symbols.sh_offset + at);
        if (ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE) {
            symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
            std::memcpy(bytes.data() + symbols.sh_offset + at, &symbol, sizeof symbol);
        }
    }
}

bool protects_relocations(std::string_view bytes, const Header& header) {
    for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
        if (read<ElfW(Phdr)>(bytes, header.e_phoff + i * sizeof(ElfW(Phdr))).p_type == PT_GNU_RELRO) {
            return true;
        }
    }
    return false;
}

void list_imports(std::string_view relocations, std::string_view symbols, std::string_view names, ElfFacts& facts) {
    for (std::size_t at = 0; at < relocations.size(); at += sizeof(ElfW(Rela))) {
        const auto relocation = read<ElfW(Rela)>(relocations, at);
        const auto symbol = read<ElfW(Sym)>(symbols, ELF64_R_SYM(relocation.r_info) * sizeof(ElfW(Sym)));
        if (symbol.st_name != 0 && symbol.st_shndx == SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) != STT_TLS) {
            const std::string_view name = names.substr(std::min<std::size_t>(symbol.st_name, names.size()));
            facts.imports.push_back(
                {std::string{name.substr(0, name.find('\0'))}, relocation.r_offset, relocation.r_addend});
        }
    }
}

} // namespace

bool is_elf(std::string_view bytes) {
    return bytes.starts_with(ELFMAG);
}

ElfFacts prepare_image(std::string& bytes) {
    const Header header = read_header(bytes);
    const std::vector<Section> sections = read_sections(bytes, header);
    const auto dynamic = std::ranges::find(sections, ElfW(Word){SHT_DYNAMIC}, &Section::sh_type);
    if (dynamic == sections.end() || dynamic->sh_link >= sections.size()) {
        refuse_incomplete();
    }
    const std::string_view names = content(bytes, sections[dynamic->sh_link]);
    ElfFacts facts = take_dynamic(bytes, *dynamic, names);
    const bool is_script = facts.needed.empty() && !protects_relocations(bytes, header);
    std::size_t stamps = 0;
    for (const Section& section : sections) {
        if (section.sh_type == SHT_NOTE) {
            stamps += check_stamps(content(bytes, section), section.sh_addralign == 8 ? 8 : 4);
        } else if (section.sh_type == SHT_INIT_ARRAY && facts.initialisers_size == 0 &&
                   section.sh_addr == facts.initialisers_at) {
            // These are the bytes of a copy that another process has loaded, so its initialisers are hidden already.
            facts.initialisers_size = section.sh_size;
        } else if (section.sh_type == SHT_DYNSYM) {
            weaken_unique_symbols(bytes, section);
        } else if (section.sh_type == SHT_RELA && is_script && section.sh_link < sections.size()) {
            list_imports(content(bytes, section), content(bytes, sections[section.sh_link]), names, facts);
        }
    }
    if (stamps == 0) {
        throw Error{"it is a shared library, but not a game: it was not built with oecs"};
    }
    return facts;
}

} // namespace oecs::detail
