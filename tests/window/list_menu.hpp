#pragma once

#include "fixtures.hpp"

namespace sample {

/// Opens the context menu of a list on the item of that name.
inline void openMenuOn(WindowDriver& ui, const QString& name) {
    QTest::mouseClick(&ui.view(), Qt::RightButton, {}, centreOf(ui.item(name)));
    ui.settle();
}

} // namespace sample
