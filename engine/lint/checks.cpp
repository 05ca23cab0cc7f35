// Settings, suppression, what the describing macros say, and ENG0002.

#include "analysis.hpp"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace oecs::lint {

using namespace clang;

namespace {

/// Reads `NOLINT`, `NOLINT(ENG0001)` and `NOLINT(oecs-*, other)`, as clang-tidy does.
bool suppresses(StringRef line, StringRef word, StringRef code) {
    for (std::size_t at = 0; (at = line.find(word, at)) != StringRef::npos;) {
        StringRef rest = line.substr(at += word.size());
        if (!rest.consume_front("(")) {
            if (rest.empty() || !llvm::isAlnum(rest.front())) {
                return true;
            }
            continue;
        }
        for (const StringRef listed : llvm::split(rest.split(')').first, ',')) {
            auto pattern = llvm::GlobPattern::create(listed.trim());
            if (!pattern) {
                llvm::consumeError(pattern.takeError());
            } else if (pattern->match(code) || pattern->match(("oecs-" + code).str())) {
                return true;
            }
        }
    }
    return false;
}

bool is_suppressed(StringRef text, unsigned offset, StringRef code) {
    const std::size_t start = text.rfind('\n', offset) + 1;
    const StringRef before = start > 0 ? text.slice(text.rfind('\n', start - 1) + 1, start - 1) : "";
    return suppresses(text.substr(start).split('\n').first, "NOLINT", code) ||
           suppresses(before, "NOLINTNEXTLINE", code);
}

bool includes_script_header(const SourceManager& sources, FileID file) {
    const llvm::Regex include{"^[ \t]*#[ \t]*include[ \t]*[<\"]oecs/script\\.hpp[>\"]", llvm::Regex::Newline};
    return include.match(sources.getBufferData(file));
}

/// A script's own components are in it or in a header beside it. Those of the game that it only uses are not.
bool belongs_to_script(const CXXRecordDecl& record) {
    const SourceManager& sources = record.getASTContext().getSourceManager();
    const FileID file = sources.getFileID(sources.getFileLoc(record.getLocation()));
    const FileEntry* own = sources.getFileEntryForID(file);
    const FileEntry* main = sources.getFileEntryForID(sources.getMainFileID());
    return includes_script_header(sources, file) ||
           (own != nullptr && main != nullptr && own->getDir() == main->getDir() &&
            includes_script_header(sources, sources.getMainFileID()));
}

void check_fields(const CXXRecordDecl& record, const std::string& owner, Report& report) {
    for (const CXXBaseSpecifier& base : record.bases()) {
        if (const CXXRecordDecl* inherited = record_of(base.getType());
            inherited != nullptr && !is_library(*inherited)) {
            check_fields(*inherited, owner, report);
        }
    }
    for (const FieldDecl* field : record.fields()) {
        if (!field->isInvalidDecl() && !field->getType().isTriviallyCopyableType(record.getASTContext())) {
            report.add(Check::PlainField, field->getLocation(),
                       "the field '" + field->getNameAsString() + "' of the " + owner +
                           " is not trivially copyable; use FixedString64, an array or a managed component");
        }
    }
}

void check_plain_fields(const Program& program, Report& report) {
    for (const CXXRecordDecl* record : program.records) {
        const bool is_value =
            is_among(role_of(*record), "Component Relationship") && description_of(*record, "oecs_managed") == nullptr;
        if (is_value && (is_behaviour(*record) || belongs_to_script(*record))) {
            check_fields(*record,
                         (is_behaviour(*record) ? "behaviour '" : "script component '") + record->getNameAsString() +
                             '\'',
                         report);
        }
    }
}

} // namespace

const FunctionDecl* description_of(const CXXRecordDecl& record, StringRef name) {
    const DeclarationName wanted{&record.getASTContext().Idents.get(name)};
    for (const NamedDecl* candidate : record.getDeclContext()->getEnclosingNamespaceContext()->lookup(wanted)) {
        const auto* function = dyn_cast<FunctionDecl>(candidate);
        if (function == nullptr || function->getNumParams() != 1) {
            continue;
        }
        const CXXRecordDecl* described = record_of(type_argument(function->getParamDecl(0)->getType(), 0));
        if (described != nullptr && described->getCanonicalDecl() == record.getCanonicalDecl()) {
            return function;
        }
    }
    return nullptr;
}

StringRef role_of(const CXXRecordDecl& record) {
    const FunctionDecl* role = description_of(record, "oecs_role");
    for (const Stmt* statement : role != nullptr ? statements_of(*role) : Statements{}) {
        if (const auto* named = dyn_cast<DeclRefExpr>(statement)) {
            return name_of(named->getDecl());
        }
    }
    return "";
}

bool is_behaviour(const CXXRecordDecl& record) {
    const FunctionDecl* describe = description_of(record, "oecs_describe");
    for (const Stmt* statement : describe != nullptr ? statements_of(*describe) : Statements{}) {
        const auto* declared = dyn_cast<DeclStmt>(statement);
        const auto* variable = declared != nullptr ? dyn_cast<VarDecl>(*declared->decl_begin()) : nullptr;
        if (name_of(variable) == "oecs_plain_only") {
            const auto* value = dyn_cast_or_null<CXXBoolLiteralExpr>(variable->getInit());
            return value != nullptr && value->getValue();
        }
    }
    // An editor skips the bodies of functions in headers.
    return role_of(record) == "Component" && !record.lookup(&record.getASTContext().Idents.get("tick")).empty();
}

Report::Report(ASTContext& context) : context_(context) {
    const SourceManager& sources = context.getSourceManager();
    llvm::SmallString<256> source{sources.getFilename(sources.getLocForStartOfFile(sources.getMainFileID()))};
    sources.getFileManager().makeAbsolutePath(source);
    llvm::sys::path::remove_dots(source, true);
    for (StringRef folder = source; !(folder = llvm::sys::path::parent_path(folder)).empty();) {
        const std::string file = (folder + "/.oecs-lint").str();
        if (const auto settings = llvm::MemoryBuffer::getFile(file)) {
            read_settings(file, (*settings)->getBuffer());
            break;
        }
    }
}

void Report::read_settings(const std::string& file, StringRef text) {
    constexpr std::array levels{"off", "warning", "error"};
    text.consume_front("\xEF\xBB\xBF");
    unsigned number = 0;
    for (const StringRef line : llvm::split(text, '\n')) {
        ++number;
        const StringRef setting = line.split('#').first.trim();
        const auto [code, level] = setting.split('=');
        const auto* const check = llvm::find(check_codes, code.trim());
        const auto* const severity = llvm::find(levels, level.trim());
        if (check != check_codes.end() && severity != levels.end()) {
            severities_[static_cast<std::size_t>(check - check_codes.begin())] =
                static_cast<Severity>(severity - levels.begin());
        } else if (!setting.empty()) {
            DiagnosticsEngine& diagnostics = context_.getDiagnostics();
            const SourceManager& sources = context_.getSourceManager();
            diagnostics.Report(sources.getLocForStartOfFile(sources.getMainFileID()),
                               diagnostics.getCustomDiagID(
                                   DiagnosticsEngine::Error,
                                   "%0, line %1: expected one of ENG0001 to ENG0005, then = and off, warning or error"))
                << file << number;
        }
    }
}

bool Report::wants(Check check) const {
    return severities_[static_cast<std::size_t>(check)] != Severity::Off;
}

Finding* Report::add(Check check, SourceLocation place, std::string message, const Code* within) {
    const SourceManager& sources = context_.getSourceManager();
    if (!wants(check) || place.isInvalid()) {
        return nullptr;
    }
    place = sources.getFileLoc(place);
    const auto [file, offset] = sources.getDecomposedLoc(place);
    const auto index = static_cast<std::size_t>(check);
    if (!lines_.emplace(check, file, sources.getLineNumber(file, offset)).second ||
        is_suppressed(sources.getBufferData(file), offset, check_codes[index])) {
        return nullptr;
    }
    Finding& finding = findings.emplace_back(Finding{check, severities_[index], place, std::move(message)});
    if (within != nullptr && within->function != within->system) {
        finding.note_place = sources.getFileLoc(within->system->getLocation());
        finding.note = "reached from here";
    }
    return &finding;
}

std::vector<Finding> run_checks(ASTContext& context) {
    Report report{context};
    const Program program{context};
    check_allocations(program, report);
    check_plain_fields(program, report);
    check_blocking(program, report);
    check_managed(program, report);
    return std::move(report.findings);
}

} // namespace oecs::lint
