#pragma once

#include "ui/render/renderer.h"

namespace tellurion {

/// The body that a picture of a snapshot's system shows at a place, in points. Planets go before
/// small bodies. It needs no GL.
std::optional<BodyIndex> pickBody(const DrawnView &drawn, const Snapshot &snapshot,
                                  const BodyStyle &style, QPointF place);

} // namespace tellurion
