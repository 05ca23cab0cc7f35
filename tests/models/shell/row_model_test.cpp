#include "../fixtures.hpp"

#include <models/shell/notices.hpp>

using namespace sample;

class RowModelTest : public QObject {
    Q_OBJECT

    class HalfReadable : public RowModel {
    public:
        HalfReadable() : RowModel({"text"}, nullptr) {}

    private:
        int bind() override { return session() ? 2 : 0; }
        void catchUp() override {}
        Row format(int row) const override {
            if (row == 0) {
                throw oecs::Error{"no such field"};
            }
            return {.key = "1", .roles = {{"text", "fine"}}};
        }
    };

private Q_SLOTS:
    void aRowThatCannotBeReadIsBlankAndANoticeSaysWhy() {
        BagTree shown;
        const Tested<HalfReadable> model{&shown.inspector};
        QCOMPARE(model.table({"text"}), "; fine");
        QTRY_COMPARE(shown.inspector.notices()->text(), "A row cannot be shown: no such field");
    }
};

OECS_TEST_CLASS(RowModelTest);
#include "row_model_test.moc"
