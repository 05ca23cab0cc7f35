// Managed components in systems: ENG0004, changing one in place, and ENG0005, using one at all.

#include "analysis.hpp"

#include <map>

namespace oecs::lint {

using namespace clang;

namespace {

constexpr StringRef accessors = "begin end rbegin rend before_begin at front back top data get value find lower_bound "
                                "upper_bound equal_range";
constexpr StringRef changes_first =
    "sort stable_sort partial_sort nth_element fill fill_n generate generate_n iota reverse rotate "
    "shuffle remove remove_if unique replace replace_if partition stable_partition erase erase_if "
    "exchange push_heap pop_heap make_heap sort_heap back_inserter front_inserter inserter "
    "memset memcpy memmove strcpy strncpy snprintf";

bool is_managed(QualType type) {
    const CXXRecordDecl* record = record_of(type);
    return record != nullptr && description_of(*record, "oecs_managed") != nullptr;
}

bool is_managed_pointer(QualType type) {
    return std_name(type) == "shared_ptr" && is_managed(type_argument(type, 0));
}

/// Whether a value of this type stands for something that is elsewhere.
bool is_handle_type(QualType type) {
    const StringRef name = name_of(record_of(type));
    return type.getNonReferenceType()->isPointerType() || name.contains("iterator") || name.endswith("_view") ||
           is_among(name, "span Span subrange reference_wrapper shared_ptr unique_ptr");
}

bool is_assigning(OverloadedOperatorKind sign) {
    return CXXOperatorCallExpr::isAssignmentOp(sign) || sign == OO_PlusPlus || sign == OO_MinusMinus;
}

/// Without parentheses, temporaries and casts, apart from the one that makes a pointer of an array.
const Expr* bare(const Expr* expression) {
    for (const Expr* before = nullptr; expression != before;) {
        before = expression;
        expression = expression->IgnoreParens();
        if (const auto* cast = dyn_cast<CastExpr>(expression)) {
            expression = cast->getCastKind() == CK_ArrayToPointerDecay ? cast : cast->getSubExpr();
        } else if (isa<FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(expression)) {
            expression = llvm::cast<Expr>(*expression->child_begin());
        }
    }
    return expression;
}

/// The target and the value, if it is a plain assignment.
std::pair<const Expr*, const Expr*> assignment_in(const Stmt& statement) {
    if (const auto* built_in = dyn_cast<BinaryOperator>(&statement);
        built_in != nullptr && built_in->getOpcode() == BO_Assign) {
        return {built_in->getLHS(), built_in->getRHS()};
    }
    if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
        call != nullptr && call->getOperator() == OO_Equal) {
        return {call->getArg(0), call->getArg(1)};
    }
    return {};
}

/// Whether a function changes what it is given as a parameter or, for null, as `this`.
using Verdicts = std::map<std::pair<const FunctionDecl*, const ParmVarDecl*>, bool>;

/// Follows references, pointers and iterators into a watched object through one function, in no order of statements.
class Aliases {
public:
    /// Watches every managed object that the world may hold.
    Aliases(const Statements& statements, Verdicts& verdicts) : verdicts_(verdicts), watches_world_(true) {
        spread(statements);
    }

    /// Watches a parameter or, for null, `this`.
    Aliases(const Statements& statements, Verdicts& verdicts, const ParmVarDecl* given)
        : verdicts_(verdicts), watches_this_(given == nullptr) {
        if (given != nullptr) {
            (is_handle_type(given->getType()) ? handles_ : places_).insert(given);
        }
        spread(statements);
    }

    [[nodiscard]] bool changes(const Stmt& statement) const {
        if (const auto* binary = dyn_cast<BinaryOperator>(&statement)) {
            return binary->isAssignmentOp() && is_place(binary->getLHS());
        }
        if (const auto* unary = dyn_cast<UnaryOperator>(&statement)) {
            return unary->isIncrementDecrementOp() && is_place(unary->getSubExpr());
        }
        const auto* call = dyn_cast<CallExpr>(&statement);
        return call != nullptr && call->getDirectCallee() != nullptr &&
               (changes_object(*call, *call->getDirectCallee()) || changes_argument(*call, *call->getDirectCallee()));
    }

private:
    void spread(const Statements& statements) {
        for (std::size_t known = ~std::size_t{0};
             std::exchange(known, places_.size() + handles_.size()) != places_.size() + handles_.size();) {
            for (const Stmt* statement : statements) {
                if (const auto* declared = dyn_cast<DeclStmt>(statement)) {
                    llvm::for_each(declared->decls(), [&](const Decl* one) { bind(dyn_cast<VarDecl>(one)); });
                } else if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
                    for (const LambdaCapture& capture : lambda->captures()) {
                        bind(lambda->isInitCapture(&capture) ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr);
                    }
                } else if (const auto [target, value] = assignment_in(*statement);
                           variable_of(target) != nullptr && is_handle(value)) {
                    handles_.insert(variable_of(target));
                }
            }
        }
    }

    void bind(const VarDecl* variable) {
        if (variable == nullptr || !variable->hasInit()) {
            return;
        }
        if (variable->getType()->isReferenceType() && is_place(variable->getInit())) {
            places_.insert(variable);
        } else if (is_handle_type(variable->getType()) && is_handle(variable->getInit())) {
            handles_.insert(variable);
        }
    }

    [[nodiscard]] bool leads_inside(const Expr* expression) const {
        return is_place(expression) || is_handle(expression);
    }

    /// What a call's result may refer into: its object, or a function's first argument.
    [[nodiscard]] bool is_derived(const CallExpr& call) const {
        const Expr* source = object_of(call) != nullptr ? object_of(call)
                             : call.getNumArgs() > 0    ? call.getArg(0)
                                                        : nullptr;
        return source != nullptr && leads_inside(source);
    }

    /// Whether the expression is the watched object or a part of it.
    [[nodiscard]] bool is_place(const Expr* expression) const {
        expression = bare(expression);
        if (const auto* named = dyn_cast<DeclRefExpr>(expression)) {
            const auto* part = dyn_cast<BindingDecl>(named->getDecl());
            return places_.contains(part != nullptr ? part->getDecomposedDecl() : named->getDecl());
        }
        if (const auto* member = dyn_cast<MemberExpr>(expression)) {
            return member->isArrow() ? is_handle(member->getBase()) : is_place(member->getBase());
        }
        if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
            return unary->getOpcode() == UO_Deref && is_handle(unary->getSubExpr());
        }
        if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression)) {
            return is_handle(element->getBase());
        }
        if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
            return choice->isGLValue() && (is_place(choice->getTrueExpr()) || is_place(choice->getFalseExpr()));
        }
        const auto* call = dyn_cast<CallExpr>(expression);
        if (const auto* sign = dyn_cast<CXXOperatorCallExpr>(expression);
            sign != nullptr && is_assigning(sign->getOperator())) {
            return is_place(sign->getArg(0));
        }
        return call != nullptr && (call->isGLValue() || std_name(call->getType()) == "_Bit_reference") &&
               !is_managed_pointer(call->getType()) && is_derived(*call);
    }

    /// Whether the expression's value points into the watched object.
    [[nodiscard]] bool is_handle(const Expr* expression) const {
        expression = bare(expression);
        const QualType type = expression->getType();
        if (const auto* decay = dyn_cast<CastExpr>(expression)) {
            return is_place(decay->getSubExpr());
        }
        if (!is_handle_type(type)) {
            return false;
        }
        if (watches_world_ && is_managed_pointer(type) && !isa<CXXConstructExpr, ConditionalOperator>(expression)) {
            return is_the_worlds(*expression);
        }
        if (const auto* unary = dyn_cast<UnaryOperator>(expression);
            unary != nullptr && unary->getOpcode() != UO_Deref) {
            return unary->getOpcode() == UO_AddrOf ? is_place(unary->getSubExpr()) : is_handle(unary->getSubExpr());
        }
        if (const auto* call = dyn_cast<CallExpr>(expression); call != nullptr && call->isPRValue()) {
            return is_derived(*call) && !is_among(name_of(call->getDirectCallee()), "make_shared make_unique clone");
        }
        if (const auto* made = dyn_cast<CXXConstructExpr>(expression)) {
            return made->getNumArgs() > 0 && leads_inside(made->getArg(0));
        }
        if (isa<BinaryOperator, ConditionalOperator, InitListExpr>(expression)) {
            return llvm::any_of(expression->children(),
                                [&](const Stmt* part) { return part != nullptr && is_handle(cast<Expr>(part)); });
        }
        // The object owns what its smart pointers point to, but not what its plain ones do.
        return (isa<CXXThisExpr>(expression) && watches_this_) || handles_.contains(variable_of(expression)) ||
               (!type->isPointerType() && is_place(expression));
    }

    /// Whether a pointer to a managed object may be one that the world held before this function made it.
    [[nodiscard]] bool is_the_worlds(const Expr& pointer) const {
        if (const auto* call = dyn_cast<CallExpr>(&pointer)) {
            const StringRef name = name_of(call->getDirectCallee());
            return name == "move" ? is_handle(call->getArg(0)) : !is_among(name, "make_shared clone add");
        }
        const auto* variable = dyn_cast_or_null<VarDecl>(variable_of(&pointer));
        return variable == nullptr || !variable->isLocalVarDecl() || handles_.contains(variable) ||
               places_.contains(variable);
    }

    [[nodiscard]] bool body_changes(const FunctionDecl& function, const ParmVarDecl* given) const {
        const auto [verdict, is_new] = verdicts_.try_emplace({&function, given}, false);
        if (is_new) {
            const Statements statements = statements_of(function);
            const Aliases inner{statements, verdicts_, given};
            verdict->second =
                llvm::any_of(statements, [&](const Stmt* statement) { return inner.changes(*statement); });
        }
        return verdict->second;
    }

    [[nodiscard]] bool changes_object(const CallExpr& call, const FunctionDecl& callee) const {
        const Expr* object = object_of(call);
        if (object == nullptr || cast<CXXMethodDecl>(callee).isConst() ||
            !(object->getType()->isPointerType() ? is_handle(object) : is_place(object))) {
            return false;
        }
        const auto& method = cast<CXXMethodDecl>(callee);
        if (const FunctionDecl* defined = nullptr;
            !is_library(method) && !method.isDefaulted() && !method.isVirtual() && method.hasBody(defined)) {
            return body_changes(*defined, nullptr);
        }
        const OverloadedOperatorKind sign = method.getOverloadedOperator();
        // A map's index adds the key that it does not find.
        const bool looks = sign == OO_Star || sign == OO_Arrow || isa<CXXConversionDecl>(method) ||
                           (sign == OO_Subscript && !name_of(method.getParent()).endswith("map"));
        return !looks && !is_among(name_of(&method), accessors);
    }

    [[nodiscard]] bool changes_argument(const CallExpr& call, const FunctionDecl& callee) const {
        const unsigned first = isa<CXXOperatorCallExpr>(call) && object_of(call) != nullptr ? 1 : 0;
        const llvm::ArrayRef<const Expr*> arguments{call.getArgs() + first, call.getNumArgs() - first};
        if (is_library(callee)) {
            // The algorithms of std::ranges are objects.
            const bool is_method = isa<CXXMemberCallExpr>(call);
            return !arguments.empty() &&
                   library_changes(first == 1 ? name_of(variable_of(call.getArg(0))) : name_of(&callee), is_method,
                                   arguments);
        }
        const FunctionDecl* defined = nullptr;
        const bool has_body = callee.hasBody(defined);
        for (unsigned i = 0; i < std::min<std::size_t>(arguments.size(), callee.getNumParams()); ++i) {
            const QualType type = callee.getParamDecl(i)->getType();
            const bool gives =
                is_handle_type(type) ? is_handle(arguments[i]) : type->isReferenceType() && is_place(arguments[i]);
            const bool may_write = !type->getPointeeType().isNull() && !type->getPointeeType().isConstQualified();
            // A function that is given the shared pointer itself is judged by its own statements.
            if (gives && !is_managed_pointer(type) &&
                (has_body ? body_changes(*defined, defined->getParamDecl(i)) : may_write)) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool library_changes(StringRef name, bool is_method, llvm::ArrayRef<const Expr*> arguments) const {
        if (is_among(name, "swap iter_swap")) {
            return llvm::any_of(arguments,
                                [&](const Expr* one) { return name == "swap" ? is_place(one) : is_handle(one); });
        }
        if (is_method) {
            return false;
        }
        if (is_among(name, "copy copy_n copy_if copy_backward transform")) {
            const std::size_t from_end = is_among(name, "copy_if transform") ? 2 : 1;
            return arguments.size() > from_end && is_handle(arguments[arguments.size() - from_end]);
        }
        const CXXRecordDecl* action = name == "for_each" ? record_of(arguments.back()->getType()) : nullptr;
        return leads_inside(arguments.front()) &&
               (is_among(name, changes_first) ||
                (action != nullptr && llvm::any_of(methods_of(*action, ""), [&](const FunctionDecl* body) {
                     return body->getNumParams() == 1 && body->getParamDecl(0)->getType()->isReferenceType() &&
                            body_changes(*body, body->getParamDecl(0));
                 })));
    }

    Verdicts& verdicts_;
    bool watches_world_ = false;
    bool watches_this_ = false;
    std::set<const ValueDecl*> places_;
    std::set<const ValueDecl*> handles_;
};

const CXXRecordDecl* managed_in(llvm::ArrayRef<TemplateArgument> arguments);

/// The managed type that this one is, points to or is made from; or null.
const CXXRecordDecl* managed_in(QualType type) {
    type = type->getPointeeType().isNull() ? type : type->getPointeeType();
    if (is_managed(type)) {
        return record_of(type);
    }
    const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record_of(type));
    return instance != nullptr ? managed_in(instance->getTemplateArgs().asArray()) : nullptr;
}

const CXXRecordDecl* managed_in(llvm::ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument& argument : arguments) {
        const CXXRecordDecl* found = argument.getKind() == TemplateArgument::Type ? managed_in(argument.getAsType())
                                     : argument.getKind() == TemplateArgument::Pack
                                         ? managed_in(argument.pack_elements())
                                         : nullptr;
        if (found != nullptr) {
            return found;
        }
    }
    return nullptr;
}

const CXXRecordDecl* managed_in(const Expr& expression) {
    const auto* call = dyn_cast<CallExpr>(&expression);
    const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    const TemplateArgumentList* arguments = callee != nullptr ? callee->getTemplateSpecializationArgs() : nullptr;
    const CXXRecordDecl* named = arguments != nullptr ? managed_in(arguments->asArray()) : nullptr;
    return named == nullptr && isa<CallExpr, DeclRefExpr>(expression) ? managed_in(expression.getType()) : named;
}

void check_uses(const Code& code, Report& report) {
    const auto add = [&](const CXXRecordDecl* managed, SourceLocation place) {
        if (managed != nullptr) {
            report.add(Check::ManagedUse, place,
                       "a system uses the managed component '" + managed->getNameAsString() +
                           "', which this project rules out; keep what it needs in a plain component",
                       &code);
        }
    };
    for (const ParmVarDecl* parameter : code.function->parameters()) {
        add(managed_in(parameter->getType()), parameter->getBeginLoc());
    }
    for (const Stmt* statement : code.statements) {
        if (const auto* expression = dyn_cast<Expr>(statement)) {
            add(managed_in(*expression), expression->getExprLoc());
        }
    }
}

} // namespace

void check_managed(const Program& program, Report& report) {
    Verdicts verdicts;
    for (const Code& code : program.systems) {
        const Aliases aliases{code.statements, verdicts};
        for (const Stmt* statement : code.statements) {
            if (aliases.changes(*statement)) {
                report.add(Check::ManagedChange, cast<Expr>(statement)->getExprLoc(),
                           "a system changes a managed object in place, and so for all who share it; change a copy, "
                           "and set that",
                           &code);
            }
        }
        if (report.wants(Check::ManagedUse)) {
            check_uses(code, report);
        }
    }
}

} // namespace oecs::lint
