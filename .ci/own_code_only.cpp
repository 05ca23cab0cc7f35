// A clang plugin that keeps clang-tidy out of system headers. It reports nothing there anyway, but would spend most of
// its time parsing their function bodies and walking them.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class Narrower : public clang::ASTConsumer {
public:
    explicit Narrower(const clang::SourceManager& sources) : sources_(sources) {}

    bool shouldSkipFunctionBody(clang::Decl* function) override { return is_foreign(*function); }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        std::vector<clang::Decl*> own;
        for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            if (!is_foreign(*declaration)) {
                own.push_back(declaration);
            }
        }
        context.setTraversalScope(own);
    }

private:
    [[nodiscard]] bool is_foreign(const clang::Decl& declaration) const {
        return sources_.isInSystemHeader(sources_.getExpansionLoc(declaration.getLocation()));
    }

    const clang::SourceManager& sources_;
};

class OwnCodeOnly : public clang::PluginASTAction {
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef /*file*/) override {
        compiler.getFrontendOpts().SkipFunctionBodies = true;
        return std::make_unique<Narrower>(compiler.getSourceManager());
    }
    bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& /*words*/) override {
        return true;
    }
    ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<OwnCodeOnly> registration{"own-code-only", "skips system headers"};

} // namespace
