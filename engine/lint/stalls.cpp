// What makes a tick slow: ENG0001, heap allocation, and ENG0003, waiting.

#include "analysis.hpp"

#include <llvm/Support/Regex.h>

namespace oecs::lint {

using namespace clang;

namespace {

constexpr StringRef containers =
    "vector deque list forward_list map multimap set multiset unordered_map unordered_multimap "
    "unordered_set unordered_multiset queue stack priority_queue valarray basic_string";
constexpr StringRef string_streams = "basic_stringstream basic_ostringstream basic_istringstream";
constexpr StringRef growing_methods =
    "push_back push_front push emplace emplace_back emplace_front emplace_hint emplace_after try_emplace insert "
    "insert_after insert_or_assign resize reserve rehash shrink_to_fit assign append replace";
constexpr StringRef temp_list_methods =
    "push_back pop_back clear size capacity empty data begin end front back reserve resize";

/// Whether it is a standard type that takes memory from the heap, and not from an allocator of the user's choice.
bool uses_heap(QualType type) {
    for (unsigned i = 1; i < 5; ++i) {
        const CXXRecordDecl* argument = record_of(type_argument(type, i));
        if (argument != nullptr && name_of(argument) != "allocator" &&
            !argument->lookup(&argument->getASTContext().Idents.get("allocate")).empty()) {
            return false;
        }
    }
    const StringRef name = std_name(type);
    return is_among(name, containers) || is_among(name, string_streams) || is_among(name, "function any basic_regex");
}

bool holds_heap(QualType type) {
    const CXXRecordDecl* record = record_of(type);
    return uses_heap(type) || (record != nullptr && record->hasDefinition() && !is_library(*record) &&
                               llvm::any_of(record->fields(), [](const FieldDecl* field) {
                                   return !field->getType()->isReferenceType() && holds_heap(field->getType());
                               }));
}

std::string title_of(QualType type) {
    StringRef name = std_name(type);
    name.consume_front("basic_");
    return name.empty() ? '\'' + name_of(record_of(type)).str() + '\'' : "std::" + name.str();
}

/// Whether it gives an object a value without allocating: by moving, or from nothing.
bool takes_nothing_new(const CXXMethodDecl& method) {
    if (method.param_empty()) {
        return true;
    }
    const QualType given = method.getParamDecl(0)->getType();
    return given->isNullPtrType() || std_name(given) == "allocator" ||
           (given->isRValueReferenceType() && record_of(given) == method.getParent());
}

std::string allocation_by(const CXXConstructExpr& made) {
    const CXXConstructorDecl& constructor = *made.getConstructor();
    const bool always = is_among(std_name(made.getType()), string_streams);
    if (uses_heap(made.getType()) && (always || !takes_nothing_new(constructor))) {
        return "making a " + title_of(made.getType());
    }
    return constructor.isCopyConstructor() && constructor.isDefaulted() && holds_heap(made.getType())
               ? "copying a " + title_of(made.getType())
               : "";
}

std::string allocation_by(const CallExpr& call, const FunctionDecl& callee) {
    const StringRef name = name_of(&callee);
    const OverloadedOperatorKind sign = callee.getOverloadedOperator();
    if (const Expr* object = object_of(call)) {
        const QualType type =
            object->getType()->isPointerType() ? object->getType()->getPointeeType() : object->getType();
        if (sign == OO_Equal && (is_library(callee) || callee.isDefaulted()) && holds_heap(type) &&
            !takes_nothing_new(cast<CXXMethodDecl>(callee))) {
            return "assigning to a " + title_of(type);
        }
        if (uses_heap(type) &&
            (is_among(name, growing_methods) || (sign == OO_PlusEqual && std_name(type) == "basic_string") ||
             (sign == OO_Subscript && std_name(type).endswith("map")))) {
            return "growing a " + title_of(type);
        }
    }
    if (!is_library(callee) && callee.getBuiltinID() == 0) {
        return "";
    }
    if (call.isPRValue() && uses_heap(call.getType()) && name != "exchange") {
        return "building a " + title_of(call.getType());
    }
    if (is_among(name, "back_inserter front_inserter inserter") && uses_heap(call.getArg(0)->getType())) {
        return "growing a " + title_of(call.getArg(0)->getType());
    }
    const bool allocates =
        is_among(name, "malloc calloc realloc aligned_alloc posix_memalign strdup strndup make_unique "
                       "make_shared make_unique_for_overwrite make_shared_for_overwrite") ||
        ((sign == OO_New || sign == OO_Array_New) && callee.isReplaceableGlobalAllocationFunction());
    return allocates ? '\'' + callee.getNameAsString() + '\'' : "";
}

/// What allocates, as the subject of a sentence; empty if nothing does.
std::string allocation_by(const Stmt& statement) {
    if (const auto* made = dyn_cast<CXXNewExpr>(&statement)) {
        const FunctionDecl* allocator = made->getOperatorNew();
        return allocator != nullptr && allocator->isReplaceableGlobalAllocationFunction() ? "'new'" : "";
    }
    if (const auto* made = dyn_cast<CXXConstructExpr>(&statement)) {
        return allocation_by(*made);
    }
    const auto* call = dyn_cast<CallExpr>(&statement);
    return call != nullptr && call->getDirectCallee() != nullptr ? allocation_by(*call, *call->getDirectCallee()) : "";
}

/// The variable that a statement makes or grows, or null.
const VarDecl* variable_in(const Stmt& allocation, const Code& code) {
    if (const auto* call = dyn_cast<CallExpr>(&allocation)) {
        return dyn_cast_or_null<VarDecl>(variable_of(object_of(*call)));
    }
    for (const Stmt* statement : code.statements) {
        const auto* declared = dyn_cast<DeclStmt>(statement);
        const auto* variable = declared != nullptr ? dyn_cast<VarDecl>(*declared->decl_begin()) : nullptr;
        if (variable != nullptr && variable->hasInit() && variable->getInit()->IgnoreImplicit() == &allocation) {
            return variable;
        }
    }
    return nullptr;
}

unsigned written_arguments(llvm::ArrayRef<const Expr*> arguments) {
    return static_cast<unsigned>(
        llvm::count_if(arguments, [](const Expr* given) { return !isa<CXXDefaultArgExpr>(given); }));
}

/// Whether all that the function does with its vector would compile, and mean the same, with a TempList.
bool suits_temp_list(const VarDecl& list, const FunctionDecl& function) {
    const auto* made = list.hasInit() ? dyn_cast<CXXConstructExpr>(list.getInit()->IgnoreImplicit()) : nullptr;
    const QualType element = type_argument(list.getType(), 0);
    if (made == nullptr || !list.hasLocalStorage() || std_name(list.getType()) != "vector" ||
        element->isBooleanType() || !element.isTriviallyCopyableType(list.getASTContext()) ||
        function.isTemplateInstantiation()) {
        return false;
    }
    const unsigned given = written_arguments({made->getArgs(), made->getNumArgs()});
    if (given > 1 || (given == 1 && !made->getArg(0)->getType()->isIntegerType())) {
        return false;
    }
    int other_uses = 0;
    bool declared_alone = false;
    for (const Stmt* statement : statements_of(function)) {
        if (const auto* named = dyn_cast<DeclRefExpr>(statement)) {
            other_uses += named->getDecl() == &list ? 1 : 0;
        } else if (const auto* call = dyn_cast<CallExpr>(statement);
                   call != nullptr && variable_of(object_of(*call)) == &list) {
            const FunctionDecl* method = call->getDirectCallee();
            const bool has_it = is_among(name_of(method), temp_list_methods) && call->getNumArgs() <= 1;
            other_uses -= has_it || (method != nullptr && method->getOverloadedOperator() == OO_Subscript) ? 1 : 0;
        } else if (const auto* loop = dyn_cast<CXXForRangeStmt>(statement)) {
            other_uses -= variable_of(loop->getRangeInit()) == &list ? 1 : 0;
        } else if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
            other_uses -= static_cast<int>(llvm::count_if(
                lambda->capture_inits(), [&](const Expr* capture) { return variable_of(capture) == &list; }));
        } else if (const auto* declared = dyn_cast<DeclStmt>(statement)) {
            declared_alone = declared_alone || (declared->isSingleDecl() && declared->getSingleDecl() == &list);
            // A TempList's iterators are pointers, so one whose type is written out would no longer compile.
            const auto* other = dyn_cast<VarDecl>(*declared->decl_begin());
            other_uses += other != nullptr && other->getType()->getContainedAutoType() == nullptr &&
                                  name_of(record_of(other->getType())).contains("iterator")
                              ? 1
                              : 0;
        }
    }
    return declared_alone && other_uses == 0;
}

StringRef text_of(SourceRange range, const ASTContext& context) {
    return Lexer::getSourceText(CharSourceRange::getTokenRange(range), context.getSourceManager(),
                                context.getLangOpts());
}

bool knows_temp_list(ASTContext& context) {
    return llvm::any_of(context.getTranslationUnitDecl()->lookup(&context.Idents.get("oecs")),
                        [&](const NamedDecl* found) {
                            const auto* space = dyn_cast<NamespaceDecl>(found);
                            return space != nullptr && !space->lookup(&context.Idents.get("TempList")).empty();
                        });
}

std::vector<FixItHint> temp_list_fix(const VarDecl& list, std::set<FileID>& given_header) {
    ASTContext& context = list.getASTContext();
    const SourceManager& sources = context.getSourceManager();
    const SourceLocation start = list.getTypeSpecStartLoc();
    const StringRef name = text_of({start, list.getTypeSpecEndLoc()}, context).split('<').first;
    const auto written = list.getTypeSourceInfo()->getTypeLoc().getAsAdjusted<TemplateSpecializationTypeLoc>();
    if (start.isMacroID() || !written || written.getNumArgs() != 1 ||
        !is_among(name.trim(), "std::vector ::std::vector vector")) {
        return {};
    }
    std::vector fixes{FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(start, start.getLocWithOffset(static_cast<int>(name.size()))), "oecs::TempList")};
    if (const FileID file = sources.getFileID(start); !knows_temp_list(context) && given_header.insert(file).second) {
        const std::size_t first_include = sources.getBufferData(file).find("\n#include") + 1;
        fixes.push_back(FixItHint::CreateInsertion(sources.getComposedLoc(file, static_cast<unsigned>(first_include)),
                                                   "#include <oecs/types/temp_list.hpp>\n"));
    }
    return fixes;
}

/// Whether it is a timed wait that is given no time, and so only asks.
bool is_poll(const Stmt* statement) {
    const auto* call = dyn_cast<CallExpr>(statement);
    if (call == nullptr || name_of(call->getDirectCallee()) != "wait_for" || call->getNumArgs() != 1) {
        return false;
    }
    const StringRef time = text_of(call->getArg(0)->getSourceRange(), call->getDirectCallee()->getASTContext());
    return llvm::Regex{"^0[a-z]+$|^[a-z_:]+([({]0?[)}]|::zero\\(\\))$"}.match(time);
}

bool blocks(const CallExpr& call, const FunctionDecl& callee, const Code& code) {
    const StringRef name = name_of(&callee);
    const auto* method = dyn_cast<CXXMethodDecl>(&callee);
    if (is_within(callee, "oecs") || (!is_library(callee) && !callee.isExternC())) {
        return false;
    }
    if (method == nullptr || method->isStatic()) {
        return is_among(
            name, "sleep_for sleep_until sleep msleep usleep nanosleep clock_nanosleep thrd_sleep Sleep SDL_Delay "
                  "atomic_wait pthread_join pthread_cond_wait pthread_cond_timedwait pthread_barrier_wait "
                  "sem_wait sem_timedwait waitpid pause system getchar scanf");
    }
    if (name == "get") {
        return name_of(method->getParent()).endswith("future") && llvm::none_of(code.statements, is_poll);
    }
    return is_among(name, "wait wait_for wait_until join arrive_and_wait acquire try_acquire_for try_acquire_until "
                          "try_lock_for try_lock_until") &&
           !is_poll(&call);
}

} // namespace

void check_allocations(const Program& program, Report& report) {
    std::set<const VarDecl*> fixed;
    std::set<FileID> given_header;
    for (const Code& code : program.ticks) {
        for (const Stmt* statement : code.statements) {
            const std::string subject = allocation_by(*statement);
            if (subject.empty()) {
                continue;
            }
            const char* const remedy = StringRef{subject}.contains("string") ? "use FixedString64"
                                       : StringRef{subject}.endswith("function")
                                           ? "use the lambda itself, or a function pointer"
                                           : "use a TempList, a local variable or a field";
            Finding* finding = report.add(Check::Allocation, cast<Expr>(statement)->getExprLoc(),
                                          subject + " in a tick allocates on the heap; " + remedy, &code);
            const VarDecl* list = finding != nullptr ? variable_in(*statement, code) : nullptr;
            if (list != nullptr && suits_temp_list(*list, *code.function) && fixed.insert(list).second) {
                finding->fixes = temp_list_fix(*list, given_header);
            }
        }
    }
}

void check_blocking(const Program& program, Report& report) {
    for (const Code& code : program.systems) {
        for (const Stmt* statement : code.statements) {
            const auto* call = dyn_cast<CallExpr>(statement);
            const auto* named = dyn_cast<DeclRefExpr>(statement);
            const NamedDecl* waiter = nullptr;
            if (call != nullptr && call->getDirectCallee() != nullptr &&
                blocks(*call, *call->getDirectCallee(), code)) {
                waiter = call->getDirectCallee();
            } else if (named != nullptr && name_of(named->getDecl()) == "cin" && is_within(*named->getDecl(), "std")) {
                waiter = named->getDecl();
            }
            if (waiter != nullptr) {
                report.add(Check::Blocking, cast<Expr>(statement)->getExprLoc(),
                           '\'' + waiter->getNameAsString() +
                               "' in a system holds up the whole tick; keep a timer or a flag in a component, and look "
                               "again next tick",
                           &code);
            }
        }
    }
}

} // namespace oecs::lint
