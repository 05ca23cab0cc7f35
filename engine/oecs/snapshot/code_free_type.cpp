#include <oecs/snapshot/code_free_type.hpp>

#include <oecs/schema/convert.hpp>
#include <oecs/snapshot/type_table.hpp>
#include <oecs/snapshot/world_reader.hpp>

namespace oecs::detail {

TypeRef code_free_type(const Type& type) {
    TypeTableWriter table;
    const std::size_t number = table.add(type);
    std::string bytes;
    PackWriter out{bytes};
    out.map(2).text("type").unsigned_integer(number).text("types");
    table.write(out);

    const PackDocument document{bytes};
    const TypeTable read{document.root().at("types")};
    Value defaults{read.at(document.root().at("type"))};
    Converter{}.convert(defaults.ref(), Value{type});
    return with_defaults(defaults);
}

} // namespace oecs::detail
