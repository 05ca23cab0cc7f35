// Finds the systems of a translation unit, and the code that they reach.

#include "analysis.hpp"

namespace oecs::lint {

using namespace clang;

namespace {

using Functions = std::vector<const FunctionDecl*>;

void add_definitions(const Decl& declaration, Functions& found) {
    if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(&declaration)) {
        for (const FunctionDecl* instance : pattern->specializations()) {
            add_definitions(*instance, found);
        }
    } else if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
        if (const FunctionDecl* defined = nullptr; function->hasBody(defined) && !defined->isDependentContext()) {
            found.push_back(defined);
        }
    }
}

/// Whether the functions that it is given run later, or on another thread.
bool defers_its_arguments(const Stmt& statement) {
    if (const auto* made = dyn_cast<CXXConstructExpr>(&statement)) {
        return is_among(std_name(made->getType()), "thread jthread");
    }
    const auto* call = dyn_cast<CallExpr>(&statement);
    const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return is_among(name_of(callee), "async subscribe subscribe_batch") && is_library(*callee);
}

bool is_unusual(const Stmt& statement) {
    const auto* declared = dyn_cast<DeclStmt>(&statement);
    const auto* variable = declared != nullptr ? dyn_cast<VarDecl>(*declared->decl_begin()) : nullptr;
    return isa<CXXThrowExpr>(statement) || (variable != nullptr && variable->isStaticLocal());
}

void gather(const Stmt* statement, bool usual_paths_only, Statements& all) {
    if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement) ||
        (usual_paths_only && is_unusual(*statement))) {
        return;
    }
    all.push_back(statement);
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
        for (const Expr* capture : lambda->capture_inits()) {
            gather(capture, usual_paths_only, all);
        }
        for (const FunctionDecl* body : methods_of(*lambda->getLambdaClass(), "")) {
            gather(body->getBody(), usual_paths_only, all);
        }
    } else if (const auto* member = dyn_cast<CXXDefaultInitExpr>(statement)) {
        gather(is_library(*member->getField()) ? nullptr : member->getExpr(), usual_paths_only, all);
    } else if (!defers_its_arguments(*statement)) {
        for (const Stmt* child : statement->children()) {
            gather(child, usual_paths_only, all);
        }
    }
}

/// The function that a statement calls or names.
const FunctionDecl* function_of(const Stmt& statement) {
    if (const auto* made = dyn_cast<CXXConstructExpr>(&statement)) {
        return made->getConstructor();
    }
    if (const auto* member = dyn_cast<MemberExpr>(&statement)) {
        return dyn_cast<FunctionDecl>(member->getMemberDecl());
    }
    const auto* named = dyn_cast<DeclRefExpr>(&statement);
    return named != nullptr ? dyn_cast<FunctionDecl>(named->getDecl()) : nullptr;
}

std::vector<Code> reach(const Functions& systems, bool usual_paths_only) {
    std::vector<Code> reached;
    std::set<const FunctionDecl*> seen;
    const auto add = [&](const FunctionDecl* function, const FunctionDecl* system) {
        if (seen.insert(function).second) {
            reached.push_back({function, system, statements_of(*function, usual_paths_only)});
        }
    };
    for (const FunctionDecl* system : systems) {
        add(system, system);
    }
    for (std::size_t i = 0; i < reached.size(); ++i) { // NOLINT(modernize-loop-convert): the list grows
        Functions called;
        for (const Stmt* statement : reached[i].statements) {
            const FunctionDecl* function = function_of(*statement);
            // A copy that the compiler wrote is judged where it is made.
            if (function != nullptr && !is_library(*function) &&
                !(function->isDefaulted() && !function->param_empty())) {
                add_definitions(*function, called);
            }
        }
        for (const FunctionDecl* function : called) {
            add(function, reached[i].system);
        }
    }
    return reached;
}

bool is_oecs(QualType type, StringRef names) {
    const CXXRecordDecl* record = record_of(type);
    return is_among(name_of(record), names) && is_within(*record, "oecs");
}

/// A system may be added in another source, so its parameters have to give it away.
bool looks_like_system(const FunctionDecl& function) {
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    const bool runs = method != nullptr && name_of(method) == "run";
    const bool is_call = function.getOverloadedOperator() == OO_Call;
    return ((runs || is_call) && role_of(*method->getParent()) == "System") ||
           llvm::any_of(function.parameters(), [&](const ParmVarDecl* parameter) {
               return is_oecs(parameter->getType(), "Tick Lookup ReadOnlyLookup Singleton Commands Emitter") ||
                      (runs && is_oecs(parameter->getType(), "World"));
           });
}

struct Search {
    void add_object(QualType type) {
        const CXXRecordDecl* record = record_of(std_name(type) == "reference_wrapper" ? type_argument(type, 0) : type);
        if (record != nullptr && record->hasDefinition() && !is_library(*record)) {
            const Functions runs = methods_of(*record, "run");
            llvm::append_range(systems, runs.empty() ? methods_of(*record, "") : runs);
        }
    }

    void visit_call(const CXXMemberCallExpr& call) {
        const CXXMethodDecl* method = call.getMethodDecl();
        const TemplateArgumentList* types = method != nullptr ? method->getTemplateSpecializationArgs() : nullptr;
        if (types == nullptr || !is_among(name_of(method), "add run") ||
            !is_oecs(call.getObjectType(), "SystemGroup")) {
            return;
        }
        add_object(types->get(0).getAsType());
        for (const Expr* argument : call.arguments()) {
            const auto* address = dyn_cast<UnaryOperator>(argument->IgnoreParenImpCasts());
            if (const ValueDecl* named = variable_of(address != nullptr ? address->getSubExpr() : argument)) {
                add_definitions(*named, systems);
            }
        }
    }

    void visit_function(const FunctionDecl& function) {
        const auto* method = dyn_cast<CXXMethodDecl>(&function);
        if (name_of(method) == "tick" && is_behaviour(*method->getParent())) {
            ticks.push_back(&function);
        } else if (looks_like_system(function)) {
            systems.push_back(&function);
        }
        for (const Stmt* statement : statements_of(function)) {
            if (const auto* call = dyn_cast<CXXMemberCallExpr>(statement)) {
                visit_call(*call);
            }
        }
    }

    void visit(const Decl& declaration) {
        if (declaration.isImplicit() || is_library(declaration)) {
            return;
        }
        Functions defined;
        add_definitions(declaration, defined);
        for (const FunctionDecl* function : defined) {
            if (!name_of(function).startswith("oecs_") && visited.insert(function).second) {
                visit_function(*function);
            }
        }
        if (const auto* pattern = dyn_cast<ClassTemplateDecl>(&declaration);
            pattern != nullptr && visited.insert(pattern->getCanonicalDecl()).second) {
            llvm::for_each(pattern->specializations(), [&](const Decl* instance) { visit(*instance); });
        }
        if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration);
            record != nullptr && record->isThisDeclarationADefinition()) {
            records.push_back(record);
        }
        if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
            llvm::for_each(cast<DeclContext>(declaration).decls(), [&](const Decl* inner) { visit(*inner); });
        }
    }

    std::vector<const CXXRecordDecl*> records;
    Functions ticks;
    Functions systems;
    std::set<const Decl*> visited;
};

} // namespace

Program::Program(const ASTContext& context) {
    Search search;
    // In an editor, this leaves out the headers that it has compiled beforehand.
    const auto own = context.getTranslationUnitDecl()->noload_decls();
    for (const Decl* declaration : std::vector<const Decl*>{own.begin(), own.end()}) {
        search.visit(*declaration);
    }
    records = std::move(search.records);
    ticks = reach(search.ticks, true);
    llvm::append_range(search.systems, search.ticks);
    systems = reach(search.systems, false);
}

Statements statements_of(const FunctionDecl& function, bool usual_paths_only) {
    Statements all;
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
        for (const CXXCtorInitializer* member : constructor->inits()) {
            gather(member->getInit(), usual_paths_only, all);
        }
    }
    gather(function.getBody(), usual_paths_only, all);
    return all;
}

Functions methods_of(const CXXRecordDecl& record, StringRef name) {
    ASTContext& context = record.getASTContext();
    const DeclarationName wanted = name.empty() ? context.DeclarationNames.getCXXOperatorName(OO_Call)
                                                : DeclarationName{&context.Idents.get(name)};
    Functions found;
    for (const NamedDecl* member : record.lookup(wanted)) {
        add_definitions(*member, found);
    }
    if (found.empty() && record.hasDefinition()) {
        for (const CXXBaseSpecifier& base : record.bases()) {
            if (const CXXRecordDecl* inherited = record_of(base.getType())) {
                llvm::append_range(found, methods_of(*inherited, name));
            }
        }
    }
    return found;
}

bool is_library(const Decl& declaration) {
    return is_within(declaration, "oecs") || is_within(declaration, "std") ||
           declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

bool is_within(const Decl& declaration, StringRef space) {
    const auto* outermost = dyn_cast<NamespaceDecl>(&declaration);
    for (const DeclContext* around = declaration.getDeclContext(); around != nullptr; around = around->getParent()) {
        outermost = isa<NamespaceDecl>(around) ? cast<NamespaceDecl>(around) : outermost;
    }
    return name_of(outermost) == space;
}

StringRef name_of(const NamedDecl* declaration) {
    return declaration != nullptr && declaration->getIdentifier() != nullptr ? declaration->getName() : "";
}

bool is_among(StringRef name, StringRef names) {
    return !name.empty() && llvm::is_contained(llvm::split(names, ' '), name);
}

const CXXRecordDecl* record_of(QualType type) {
    return type.isNull() ? nullptr : type.getNonReferenceType()->getAsCXXRecordDecl();
}

StringRef std_name(QualType type) {
    const CXXRecordDecl* record = record_of(type);
    return record != nullptr && is_within(*record, "std") ? name_of(record) : "";
}

QualType type_argument(QualType type, unsigned index) {
    const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record_of(type));
    const bool has_it = instance != nullptr && index < instance->getTemplateArgs().size() &&
                        instance->getTemplateArgs()[index].getKind() == TemplateArgument::Type;
    return has_it ? instance->getTemplateArgs()[index].getAsType() : QualType{};
}

const Expr* object_of(const CallExpr& call) {
    if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call)) {
        return member->getImplicitObjectArgument();
    }
    return isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee()) ? call.getArg(0)
                                                                                                    : nullptr;
}

const ValueDecl* variable_of(const Expr* expression) {
    const auto* named = expression != nullptr ? dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts()) : nullptr;
    return named != nullptr ? named->getDecl() : nullptr;
}

} // namespace oecs::lint
