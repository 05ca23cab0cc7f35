// The checks as clang-tidy's oecs-ENG0001 to oecs-ENG0005.

#include "checks.hpp"

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace oecs::lint {

namespace {

using namespace clang;

/// The checks of one source share one analysis, which lasts as long as they do.
using SharedFindings = std::shared_ptr<std::optional<std::vector<Finding>>>;

class TidyCheck : public tidy::ClangTidyCheck {
public:
    TidyCheck(StringRef name, tidy::ClangTidyContext* context, Check own, SharedFindings findings)
        : ClangTidyCheck(name, context), own_(own), findings_(std::move(findings)) {}

    void registerMatchers(ast_matchers::MatchFinder* finder) override {
        finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    void check(const ast_matchers::MatchFinder::MatchResult& result) override {
        if (!*findings_) {
            *findings_ = run_checks(*result.Context);
        }
        for (const Finding& finding : **findings_) {
            if (finding.check != own_) {
                continue;
            }
            const bool is_error = finding.severity == Severity::Error;
            diag(finding.place, "%0", is_error ? DiagnosticIDs::Error : DiagnosticIDs::Warning)
                << finding.message << llvm::ArrayRef<FixItHint>{finding.fixes};
            if (finding.note_place.isValid()) {
                diag(finding.note_place, finding.note, DiagnosticIDs::Note);
            }
        }
    }

private:
    Check own_;
    SharedFindings findings_;
};

class Module : public tidy::ClangTidyModule {
public:
    void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
        const auto current = std::make_shared<SharedFindings::weak_type>();
        for (std::size_t i = 0; i < check_codes.size(); ++i) {
            factories.registerCheckFactory(
                std::string{"oecs-"} + check_codes[i], [i, current](StringRef name, tidy::ClangTidyContext* context) {
                    const SharedFindings findings =
                        current->expired() ? std::make_shared<SharedFindings::element_type>() : current->lock();
                    *current = findings;
                    return std::make_unique<TidyCheck>(name, context, static_cast<Check>(i), findings);
                });
        }
    }
};

const tidy::ClangTidyModuleRegistry::Add<Module> registration{"oecs", "Checks of gameplay code"};

} // namespace

} // namespace oecs::lint
