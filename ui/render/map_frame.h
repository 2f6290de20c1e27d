#pragma once

#include "ui/render/frame.h"

/// A map's page: the data in a frame of coordinates, a title above, and the legends beside it.
namespace tellurion {

class Overlay;

/// The room for the data on a page, in points. Empty if the page is too small for a frame.
std::optional<QRectF> mapRoomOn(QSizeF page, bool hasTitle, bool hasColumn);

/// The eye that shows in `room`, of a whole page, what `eye` shows in a picture of that shape.
Eye eyeOfPage(const Eye &eye, QSizeF page, const QRectF &room);

/// Comes before all else that is painted.
void paintMapFrame(const Frame &frame, const QRectF &room, Overlay &overlay);

} // namespace tellurion
