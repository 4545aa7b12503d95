// A box that was cut into hulls is drawn as that box for as long as they lie together, since their
// rounded corners and poses would leave hairlines, and glass would show its inner faces.
#pragma once

#include "client/session/view.h"

/// How many of the `shard_count` of the view's body at `first` lie as they were cut, up to the
/// first that does not, as far as can be told from `eye`. If that is all of them, `box` is what
/// they make.
size_t shards_join(const View *view, size_t first, Vec3 eye, ViewBody *box);
