#include "plot_series.hpp"

std::optional<double> PlotSeries::numberIn(oecs::ValueView field) {
    if (field && field.kind() == oecs::Kind::Optional) {
        field = field.size() == 0 ? oecs::ValueView{} : field.element(0);
    }
    return field && oecs::is_number(field.kind()) ? std::optional(field.as_double()) : std::nullopt;
}
